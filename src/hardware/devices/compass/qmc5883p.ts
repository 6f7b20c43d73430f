// QST's QMC5883P, which has taken the QMC5883L's place on newer boards and shares no register with it.
import { type CompassChip, registerIs, unlessBeyond, vectorLE } from './chip.js';

const REGISTER = { identity: 0x00, data: 0x01, control: 0x0a, range: 0x0b, signs: 0x29 };
const IDENTITY = 0x80;
const RESET = 0x80;
const RANGE_8_GAUSS = 0x08;
const CONTINUOUS_100_HZ = 0x0b;
// Drivers disagree on this register. If an axis then reads backwards, `calibrate compass` finds it.
const USUAL_SIGNS = 0x06;
const UT_PER_STEP = 100 / 3750;
const RANGE_UT = 800;

export const qmc5883p: CompassChip = {
  name: 'QMC5883P',
  addresses: [0x2c],
  isThere: (device) => registerIs(device, REGISTER.identity, IDENTITY),
  *setUp(device) {
    yield* device.writeRegister(REGISTER.range, RESET);
    yield* device.sleep(0.05);
    yield* device.writeRegister(REGISTER.signs, USUAL_SIGNS);
    yield* device.writeRegister(REGISTER.range, RANGE_8_GAUSS);
    yield* device.writeRegister(REGISTER.control, CONTINUOUS_100_HZ);
    yield* device.sleep(0.02);
    return {
      register: REGISTER.data,
      length: 6,
      ageS: 0.005,
      setting: [REGISTER.control, CONTINUOUS_100_HZ],
      decode: (bytes) => unlessBeyond(RANGE_UT, vectorLE(bytes, UT_PER_STEP)),
    };
  },
};
