// InvenSense's MPU-6050, its clones and its relatives. Values are from its register map, RM-MPU-6000A-00.
import type { ImuSample } from '../../control/inputs.js';
import type { ImuConfig } from '../config.js';
import { int16BE, sameBytes } from './bytes.js';
import type { I2cContext, ImuDriver } from './driver.js';
import { frozen, watchForFreeze } from './freeze.js';
import { SLOW_BUS_HZ } from './i2c-context.js';
import { wrongIdentity } from './identity.js';
import type { Steps } from './steps.js';
import { MPS2_PER_G, RAD_PER_DEG } from './units.js';

type Device = I2cContext<ImuConfig, ImuSample>;

const REGISTER = {
  rateDivider: 0x19,
  filter: 0x1a,
  gyroRange: 0x1b,
  accelRange: 0x1c,
  accelFilter: 0x1d,
  pins: 0x37,
  data: 0x3b,
  power: 0x6b,
  identity: 0x75,
};
const RESET = 0x80;
const AWAKE_ON_GYRO_CLOCK = 0x01;
const BYPASS = 0x02;
const DATA_BYTES = 14;
const ACCEL_Z_LOW_BYTE = 5;
const GYRO_AT = 8;

// Wide enough that a collision is measured and not clipped. The chip's noise still exceeds one step of either.
const GYRO_1000_DPS = 2 << 3;
const ACCEL_16_G = 3 << 3;
const RADPS_PER_STEP = RAD_PER_DEG / 32.8;
const MPS2_PER_STEP = MPS2_PER_G / 2048;

const SLOWEST_FILTER = { setting: 4, cutoffHz: 20, delayS: 0.0083 };
const FILTERS = [
  { setting: 1, cutoffHz: 188, delayS: 0.0019 },
  { setting: 2, cutoffHz: 98, delayS: 0.0028 },
  { setting: 3, cutoffHz: 42, delayS: 0.0048 },
];

const RESET_S = 0.1;
const SETTLE_S = 0.04;
const RECHECK_S = 1;
const SUSPECT_MPS2 = 4 * MPS2_PER_G;

/** The later chips filter the accelerometer by a register of its own. */
const CHIPS = new Map([
  [0x68, { name: 'MPU-6050', ownAccelFilter: false }],
  [0x70, { name: 'MPU-6500', ownAccelFilter: true }],
  [0x71, { name: 'MPU-9250', ownAccelFilter: true }],
  [0x72, { name: 'MPU-6050 clone (0x72)', ownAccelFilter: true }],
  [0x73, { name: 'MPU-9255', ownAccelFilter: true }],
  [0x74, { name: 'MPU-6515', ownAccelFilter: true }],
  [0x75, { name: 'MPU-6500 clone (0x75)', ownAccelFilter: true }],
  [0x98, { name: 'ICM-20689 or MPU-6050 clone (0x98)', ownAccelFilter: true }],
]);

function* identify(device: Device): Steps<{ name: string; ownAccelFilter: boolean }> {
  const [identity = 0] = yield* device.readRegisters(REGISTER.identity, 1);
  const chip = CHIPS.get(identity);
  if (chip) return chip;
  throw wrongIdentity('MPU-6050 or relative', device.address, identity);
}

/** The quickest that cuts off below half the polling rate, so that vibration does not alias. */
function filterFor(device: Device): typeof SLOWEST_FILTER {
  const pollHz = Math.min(device.loopHz(), device.slow ? SLOW_BUS_HZ : Infinity);
  return FILTERS.find(({ cutoffHz }) => cutoffHz < pollHz / 2) ?? SLOWEST_FILTER;
}

/** A read-back shows a write that was lost, and a chip that has started again with its narrowest ranges. */
function* checkSettings(device: Device, name: string, filter: number): Steps {
  const wanted = Uint8Array.of(filter, GYRO_1000_DPS, ACCEL_16_G);
  if (sameBytes(yield* device.readRegisters(REGISTER.filter, wanted.length), wanted)) return;
  throw new Error(`The ${name} does not keep its settings: check its power supply and wiring.`);
}

function decode(bytes: Uint8Array, capturedAtS: number): ImuSample {
  const vectorAt = (at: number, scale: number) => ({
    x: int16BE(bytes, at) * scale,
    y: int16BE(bytes, at + 2) * scale,
    z: int16BE(bytes, at + 4) * scale,
  });
  return { capturedAtS, accelMps2: vectorAt(0, MPS2_PER_STEP), gyroRadps: vectorAt(GYRO_AT, RADPS_PER_STEP) };
}

function* run(device: Device): Steps {
  const { name, ownAccelFilter } = yield* identify(device);
  device.found(name);
  let filter = filterFor(device);
  function* writeFilter(): Steps {
    yield* device.writeRegister(REGISTER.filter, filter.setting);
    if (ownAccelFilter) yield* device.writeRegister(REGISTER.accelFilter, filter.setting);
  }

  yield* device.writeRegister(REGISTER.power, RESET);
  yield* device.sleep(RESET_S);
  yield* device.writeRegister(REGISTER.power, AWAKE_ON_GYRO_CLOCK);
  // This joins the chip's second I2C bus to the first. An MPU-9250's compass is on it, and so is a GY-87 board's.
  if (device.config.compass) yield* device.writeRegister(REGISTER.pins, BYPASS);
  // Sampling at the full 1 kHz means that no poll finds a reading over 1 ms old.
  yield* device.writeRegister(REGISTER.rateDivider, 0);
  yield* writeFilter();
  yield* device.sleep(SETTLE_S);

  // Gravity reads differently in another range, unless the chip is frozen.
  const narrow = Uint8Array.from(yield* device.readRegisters(REGISTER.data, DATA_BYTES));
  yield* device.writeRegister(REGISTER.gyroRange, GYRO_1000_DPS);
  yield* device.writeRegister(REGISTER.accelRange, ACCEL_16_G);
  yield* device.sleep(SETTLE_S);
  yield* checkSettings(device, name, filter.setting);
  const isLive = watchForFreeze(name, { maxRepeats: 4, noisyAt: ACCEL_Z_LOW_BYTE });
  const wide = yield* device.readRegisters(REGISTER.data, DATA_BYTES);
  if (!isLive(wide) || sameBytes(narrow, wide)) throw frozen(name);

  // A relative of the MPU-6050 is awake when it restarts, and then reads gravity as 8 g.
  // So a reading as hard as that waits until the settings have been read back.
  const suspect: ImuSample[] = [];
  let checkNow: (() => void) | null = null;
  device.pollAtLoopRate({ write: [REGISTER.data], readLength: DATA_BYTES }, ({ bytes, atS }) => {
    if (!isLive(bytes)) return;
    const sample = decode(bytes, atS - filter.delayS);
    const { x, y, z } = sample.accelMps2;
    if (suspect.length === 0 && x * x + y * y + z * z < SUSPECT_MPS2 ** 2) device.emit(sample);
    else {
      suspect.push(sample);
      checkNow?.();
    }
  });
  for (;;) {
    yield (resume) => {
      checkNow = () => {
        cancel();
        checkNow = null;
        resume();
      };
      const cancel = device.after(RECHECK_S, checkNow);
    };
    yield* checkSettings(device, name, filter.setting);
    for (const sample of suspect.splice(0)) device.emit(sample);
    if (filter !== filterFor(device)) {
      filter = filterFor(device);
      yield* writeFilter();
    }
  }
}

export const mpu6050: ImuDriver = { name: 'MPU-6050', silenceS: 0.25, i2c: { addresses: [0x68, 0x69], run } };
