// Bosch's BNO055 as a plain gyro and accelerometer. Its own fusion is not used: that runs at 100 Hz, is
// limited to 4 g, and trusts a compass that sits beside two motors. Registers are from Bosch's bno055.h.
import type { ImuSample } from '../../control/inputs.js';
import type { ImuConfig } from '../config.js';
import { int16LE } from './bytes.js';
import type { I2cContext, ImuDriver, TimedBytes } from './driver.js';
import { watchForFreeze } from './freeze.js';
import { wrongIdentity } from './identity.js';
import type { Steps } from './steps.js';
import { RAD_PER_DEG } from './units.js';

type Device = I2cContext<ImuConfig, ImuSample>;

const NAME = 'BNO055';
export const REGISTER = {
  identity: 0x00,
  page: 0x07,
  data: 0x08,
  field: 0x0e,
  units: 0x3b,
  mode: 0x3d,
  power: 0x3e,
  axisMap: 0x41,
  axisSigns: 0x42,
};
export const PAGE_1 = { accel: 0x08, magnetometer: 0x09, gyro: 0x0a };
export const IDENTITY = 0xa0;
export const MODE = { config: 0, magnetometer: 2, accelAndGyro: 5, allThree: 7 };
export const UNMAPPED_AXES = 0x24;
// The magnetometer's six bytes lie between the other two's.
const DATA_BYTES = 18;
const GYRO_AT = 12;
const MPS2_PER_STEP = 1 / 100;
// The datasheet's 16 steps to a degree a second hold only with fusion. Without it the 16 bits span the range, as
// Linux's bno055.c has it. At the widest range the two differ by 2%, so either kind of firmware will do.
const RADPS_PER_STEP = (2000 * RAD_PER_DEG) / 32768;

const ACCEL_16_G_AT_62_HZ = 3 | (3 << 2);
const GYRO_2000_DPS = 0;
// What Adafruit's driver gives as the chip's own defaults: regular accuracy, with each measurement forced.
export const MAGNETOMETER_20_HZ = 0x6d;
// Gyro bandwidths of 23, 116, 47 and 32 Hz, each for polls at about twice that rate or more.
// Bosch gives no delays, so these are the MPU-6050's at such bandwidths.
const SLOWEST_FILTER = { gyroFilter: 4 << 3, delayS: 0.0117 };
const FILTERS = [
  { fromHz: 200, gyroFilter: 2 << 3, delayS: 0.0024 },
  { fromHz: 94, gyroFilter: 3 << 3, delayS: 0.0057 },
  { fromHz: 64, gyroFilter: 7 << 3, delayS: 0.0084 },
];
// Its reading is longer than the MPU's, and at 100 Hz would leave stock Firmata no room for a camera.
const SLOW_MAX_HZ = 1 / 0.014;

// Bosch asks for 19 ms to enter the mode for settings, and 7 ms to leave it. The gyro then has to start.
export const SWITCH_S = 0.03;
export const SETTLE_S = 0.1;

function* identify(device: Device): Steps {
  let [identity = 0] = yield* device.readRegisters(REGISTER.identity, 1);
  if (identity === 0) {
    // A set-up that was cut short leaves it on the other page of registers.
    yield* device.writeRegister(REGISTER.page, 0);
    [identity = 0] = yield* device.readRegisters(REGISTER.identity, 1);
  }
  if (identity === IDENTITY) return;
  throw wrongIdentity(NAME, device.address, identity);
}

function* run(device: Device): Steps {
  yield* identify(device);
  device.found(NAME);
  const maxHz = device.slow ? SLOW_MAX_HZ : Infinity;
  // If the loop slows later the filter stays, since the chip gives no readings while that is being changed.
  const pollHz = Math.min(device.loopHz(), maxHz);
  const { gyroFilter, delayS } = FILTERS.find(({ fromHz }) => pollHz >= fromHz) ?? SLOWEST_FILTER;
  const withCompass = device.config.compass === 'inside';

  // Writing every setting is quicker than a reset, after which the chip is deaf for 650 ms.
  yield* device.writeRegister(REGISTER.page, 0);
  yield* device.writeRegister(REGISTER.mode, MODE.config);
  yield* device.sleep(SWITCH_S);
  yield* device.writeRegister(REGISTER.page, 1);
  yield* device.writeRegister(PAGE_1.accel, ACCEL_16_G_AT_62_HZ);
  if (withCompass) yield* device.writeRegister(PAGE_1.magnetometer, MAGNETOMETER_20_HZ);
  yield* device.writeRegister(PAGE_1.gyro, GYRO_2000_DPS | gyroFilter);
  yield* device.writeRegister(REGISTER.page, 0);
  yield* device.writeRegister(REGISTER.power, 0);
  yield* device.writeRegister(REGISTER.units, 0);
  yield* device.writeRegister(REGISTER.axisMap, UNMAPPED_AXES);
  yield* device.writeRegister(REGISTER.axisSigns, 0);
  yield* device.writeRegister(REGISTER.mode, withCompass ? MODE.allThree : MODE.accelAndGyro);
  yield* device.sleep(SETTLE_S);

  // A chip that has restarted, or missed the last write, is in the mode for settings and reads all zeros.
  const isLive = watchForFreeze(NAME, { maxRepeats: 8 });
  isLive(yield* device.readRegisters(REGISTER.data, DATA_BYTES));
  const take = ({ bytes, atS }: TimedBytes): void => {
    if (!isLive(bytes)) return;
    device.emit({
      capturedAtS: atS - delayS,
      accelMps2: {
        x: int16LE(bytes, 0) * MPS2_PER_STEP,
        y: int16LE(bytes, 2) * MPS2_PER_STEP,
        z: int16LE(bytes, 4) * MPS2_PER_STEP,
      },
      gyroRadps: {
        x: int16LE(bytes, GYRO_AT) * RADPS_PER_STEP,
        y: int16LE(bytes, GYRO_AT + 2) * RADPS_PER_STEP,
        z: int16LE(bytes, GYRO_AT + 4) * RADPS_PER_STEP,
      },
    });
  };
  device.pollAtLoopRate({ write: [REGISTER.data], readLength: DATA_BYTES }, take, maxHz);
}

export const bno055: ImuDriver = { name: NAME, silenceS: 0.25, i2c: { addresses: [0x28, 0x29], run } };
