// AKM's AK8963, inside an MPU-9250 or MPU-9255. It is on the bus only while the MPU's driver keeps the bypass open.
import type { Steps } from '../steps.js';
import { type CompassChip, type Device, registerIs, vectorLE } from './chip.js';

const REGISTER = { identity: 0x00, data: 0x03, mode: 0x0a, sensitivity: 0x10 };
const IDENTITY = 0x48;
const MODE = { off: 0x00, readFuses: 0x0f, continuous: 0x16 };
// The chip holds its reading until this status has been read too.
const STATUS_AT = 6;
const OVERFLOW = 0x08;
const UT_PER_STEP = 0.15;

/** It changes mode only by way of being off. */
function* enter(device: Device, mode: number): Steps {
  for (const value of [MODE.off, mode]) {
    yield* device.writeRegister(REGISTER.mode, value);
    yield* device.sleep(0.015);
  }
}

export const ak8963: CompassChip = {
  name: 'AK8963',
  addresses: [0x0c],
  hint: 'Many boards that are sold as an MPU-9250 carry an MPU-6500, which has no compass.',
  isThere: (device) => registerIs(device, REGISTER.identity, IDENTITY),
  *setUp(device) {
    yield* enter(device, MODE.readFuses);
    const fuses = yield* device.readRegisters(REGISTER.sensitivity, 3);
    const [gainX = 1, gainY = 1, gainZ = 1] = Array.from(fuses, (fuse) => (fuse + 128) / 256);
    yield* enter(device, MODE.continuous);
    return {
      register: REGISTER.data,
      length: STATUS_AT + 1,
      ageS: 0.005,
      setting: [REGISTER.mode, MODE.continuous],
      decode(bytes) {
        if ((bytes[STATUS_AT] ?? 0) & OVERFLOW) return null;
        const { x, y, z } = vectorLE(bytes, UT_PER_STEP);
        // It lies face down in the package. These are the gyro's axes, which are the ones printed on the board.
        return { x: y * gainY, y: x * gainX, z: -z * gainZ };
      },
    };
  },
};
