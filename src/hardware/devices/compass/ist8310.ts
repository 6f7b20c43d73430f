// iSentek's IST8310, which measures only when it is told to.
import { type CompassChip, registerIs, unlessBeyond, vectorLE } from './chip.js';

const REGISTER = { identity: 0x00, data: 0x03, measure: 0x0a, reset: 0x0b, averaging: 0x41, pulse: 0x42 };
const IDENTITY = 0x10;
const MEAN_OF_16 = 0x24;
const NORMAL_PULSE = 0xc0;
const MEASURE_S = 0.01;
const UT_PER_STEP = 0.3;
const RANGE_UT = 1600;

export const ist8310: CompassChip = {
  name: 'IST8310',
  addresses: [0x0e, 0x0c, 0x0d, 0x0f],
  isThere: (device) => registerIs(device, REGISTER.identity, IDENTITY),
  *setUp(device) {
    yield* device.writeRegister(REGISTER.reset, 0x01);
    yield* device.sleep(0.03);
    yield* device.writeRegister(REGISTER.averaging, MEAN_OF_16);
    yield* device.writeRegister(REGISTER.pulse, NORMAL_PULSE);
    return {
      register: REGISTER.data,
      length: 6,
      ageS: MEASURE_S,
      setting: [REGISTER.averaging, MEAN_OF_16],
      *measure() {
        yield* device.writeRegister(REGISTER.measure, 0x01);
        yield* device.sleep(MEASURE_S);
      },
      decode(bytes) {
        // Its axes are left-handed. ArduPilot turns z round, as here; Betaflight turns y.
        const { x, y, z } = vectorLE(bytes, UT_PER_STEP);
        return unlessBeyond(RANGE_UT, { x, y, z: -z });
      },
    };
  },
};
