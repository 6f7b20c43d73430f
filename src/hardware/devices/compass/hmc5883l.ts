// Honeywell's HMC5883L. It is no longer made, so a newer board with this name is likely to carry a QMC5883.
import { int16BE } from '../bytes.js';
import { type CompassChip, registerIs, unlessBeyond } from './chip.js';

const REGISTER = { rate: 0x00, gain: 0x01, mode: 0x02, data: 0x03, identity: 0x0a };
const IDENTITY = [...Buffer.from('H43')];
const MEAN_OF_8_AT_75_HZ = 0x78;
// Twice the usual range, which leaves room for a hull's own field.
const RANGE_2_5_GAUSS = 0x60;
const CONTINUOUS = 0x00;
const UT_PER_STEP = 100 / 660;
// An axis that overflows reads -4096.
const MAX_STEPS = 2048;

export const hmc5883l: CompassChip = {
  name: 'HMC5883L',
  addresses: [0x1e],
  hint: 'Most boards that are sold under this name carry a different chip. Set compass.type = "auto" to detect it.',
  isThere: (device) => registerIs(device, REGISTER.identity, ...IDENTITY),
  *setUp(device) {
    yield* device.writeRegister(REGISTER.rate, MEAN_OF_8_AT_75_HZ);
    yield* device.writeRegister(REGISTER.gain, RANGE_2_5_GAUSS);
    yield* device.writeRegister(REGISTER.mode, CONTINUOUS);
    // The first measurement still has the old gain.
    yield* device.sleep(0.05);
    return {
      register: REGISTER.data,
      length: 6,
      ageS: 0.007,
      setting: [REGISTER.rate, MEAN_OF_8_AT_75_HZ],
      decode(bytes) {
        const at = (index: number): number => int16BE(bytes, index) * UT_PER_STEP;
        return unlessBeyond(MAX_STEPS * UT_PER_STEP, { x: at(0), z: at(2), y: at(4) });
      },
    };
  },
};
