// The magnetometer in a BNO055, without Bosch's fusion or its self-calibration.
import {
  IDENTITY,
  MAGNETOMETER_20_HZ,
  MODE,
  PAGE_1,
  REGISTER,
  SETTLE_S,
  SWITCH_S,
  UNMAPPED_AXES,
} from '../bno055.js';
import type { Steps } from '../steps.js';
import { type CompassChip, type Device, registerIs, vectorLE } from './chip.js';

const UT_PER_STEP = 1 / 16;

function* startAlone(device: Device): Steps {
  yield* device.writeRegister(REGISTER.mode, MODE.config);
  yield* device.sleep(SWITCH_S);
  yield* device.writeRegister(REGISTER.page, 1);
  yield* device.writeRegister(PAGE_1.magnetometer, MAGNETOMETER_20_HZ);
  yield* device.writeRegister(REGISTER.page, 0);
  yield* device.writeRegister(REGISTER.power, 0);
  yield* device.writeRegister(REGISTER.axisMap, UNMAPPED_AXES);
  yield* device.writeRegister(REGISTER.axisSigns, 0);
  yield* device.writeRegister(REGISTER.mode, MODE.magnetometer);
}

export const bno055Compass: CompassChip = {
  name: 'BNO055 compass',
  addresses: [0x28, 0x29],
  *isThere(device) {
    // A set-up that was cut short leaves it on the other page of registers.
    if (!device.config.insideImu) yield* device.writeRegister(REGISTER.page, 0);
    return yield* registerIs(device, REGISTER.identity, IDENTITY);
  },
  *setUp(device) {
    // While the chip is the IMU as well, only the IMU's driver writes to it.
    if (!device.config.insideImu) yield* startAlone(device);
    yield* device.sleep(SWITCH_S + SETTLE_S);
    return {
      register: REGISTER.field,
      length: 6,
      ageS: 0.025,
      decode: (bytes) => vectorLE(bytes, UT_PER_STEP),
    };
  },
};
