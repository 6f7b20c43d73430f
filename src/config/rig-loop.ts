import { DEVICE_NAMES, maxLoopHz, type BusDevices } from '../hardware/bus-budget.js';
import { LOOP_HZ } from '../hardware/loop-rate.js';
import type { RigFile } from './rig-schema.js';
import { type Problem, problem, type ValidPart } from './toml.js';

type File = ValidPart<RigFile>;

function busDevices(file: File): BusDevices {
  const devices: BusDevices = {};
  for (const name of DEVICE_NAMES) {
    const device: { type?: string; port?: string } = file[name] ?? {};
    const type = device.type?.toLowerCase();
    if (type && type !== 'none' && type !== 'camera' && device.port === undefined) devices[name] = type;
  }
  return devices;
}

/** A loop that is quicker than usual needs an IMU to pace it, and room on the I2C bus. */
export function* checkLoopRate(file: File): Generator<Problem> {
  const { loop_hz: hz = LOOP_HZ.usual, i2c_khz: i2cKhz } = file.board ?? {};
  if (hz <= LOOP_HZ.usual) return;
  if (!file.imu || file.imu.type?.toLowerCase() === 'none') {
    yield problem(
      'board.loop_hz',
      `is ${hz}, but with no IMU the loop runs at ${LOOP_HZ.min} Hz. Remove it.`,
    );
    return;
  }
  const devices = busDevices(file);
  const maxHz = maxLoopHz(devices, i2cKhz);
  if (!devices.imu || hz <= maxHz) return;
  yield problem(
    'board.loop_hz',
    `is ${hz}, but the I2C bus has room for only ${maxHz} with these sensors. ` +
      'Lower it, or set board.i2c_khz = 400 if every sensor on the bus can keep up with that.',
  );
}
