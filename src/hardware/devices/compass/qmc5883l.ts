// QST's QMC5883L, which is on most boards that are sold as an HMC5883L.
import { type CompassChip, registerIs, vectorLE } from './chip.js';

const REGISTER = { data: 0x00, control: 0x09, reset: 0x0a, setResetPeriod: 0x0b, identity: 0x0d };
const IDENTITY = 0xff;
const RESET = 0x80;
const CONTINUOUS_100_HZ_8_GAUSS = 0x19;
// The status follows the field, and one read takes both.
const STATUS_AT = 6;
const OVERFLOW = 0x02;
const UT_PER_STEP = 100 / 3000;

export const qmc5883l: CompassChip = {
  name: 'QMC5883L',
  addresses: [0x0d],
  *isThere(device) {
    // ArduPilot found that the identity reads reliably only after the first register has been read.
    yield* device.readRegisters(REGISTER.data, 1);
    return yield* registerIs(device, REGISTER.identity, IDENTITY);
  },
  *setUp(device) {
    yield* device.writeRegister(REGISTER.reset, RESET);
    yield* device.sleep(0.02);
    yield* device.writeRegister(REGISTER.setResetPeriod, 0x01);
    yield* device.writeRegister(REGISTER.control, CONTINUOUS_100_HZ_8_GAUSS);
    yield* device.sleep(0.02);
    return {
      register: REGISTER.data,
      length: STATUS_AT + 1,
      ageS: 0.005,
      setting: [REGISTER.control, CONTINUOUS_100_HZ_8_GAUSS],
      decode: (bytes) => ((bytes[STATUS_AT] ?? 0) & OVERFLOW ? null : vectorLE(bytes, UT_PER_STEP)),
    };
  },
};
