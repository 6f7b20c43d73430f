import { GRAVITY_MPS2, toDeg } from '../../control/math/scalar.js';
import type { ImuConfig } from '../../hardware/config.js';
import { InertialElements } from './inertial.js';
import type { SimSensorParts } from './parts.js';
import { RegisterChip, toInt16 } from './register-chip.js';

const CONFIG = 0x1a;
const GYRO_CONFIG = 0x1b;
const ACCEL_CONFIG = 0x1c;
const INT_PIN_CFG = 0x37;
const FIRST_DATA = 0x3b;
const LAST_DATA = 0x48;
const USER_CTRL = 0x6a;
const PWR_MGMT_1 = 0x6b;
const WHO_AM_I = 0x75;
const RESET = 0x80;
const SLEEP = 0x40;

// From the register map, for each setting of the filter and of the range.
const FILTER_DELAY_S = [0.00098, 0.0019, 0.0028, 0.0048, 0.0083, 0.0134, 0.0186];
const STEPS_PER_DPS = [131, 65.5, 32.8, 16.4];
const STEPS_AT_25_C = (25 - 36.53) * 340;

/** An MPU-6050, or with another identity one of its relatives, which start awake. */
export class SimMpu6050 extends RegisterChip {
  private readonly elements: InertialElements;

  constructor(
    private readonly parts: SimSensorParts,
    config: ImuConfig,
    address: number,
  ) {
    super(parts.clock, address);
    this.elements = new InertialElements(parts, config);
    this.restart();
  }

  /** Its second I2C bus is joined to the first: the bypass is on, and its own master is off. */
  get bypassed(): boolean {
    return Boolean((this.registers[INT_PIN_CFG] ?? 0) & 0x02) && !((this.registers[USER_CTRL] ?? 0) & 0x20);
  }

  protected powerOn(): number {
    const { imuIdentity } = this.parts.flaws;
    this.registers.fill(0, 0, FIRST_DATA);
    this.registers[PWR_MGMT_1] = imuIdentity === 0x68 ? SLEEP : 0x01;
    this.registers[WHO_AM_I] = imuIdentity;
    return 0;
  }

  protected writeRegister(register: number, value: number): void {
    if (register === PWR_MGMT_1 && value & RESET) this.restart();
    else if (register < FIRST_DATA || (register > LAST_DATA && register !== WHO_AM_I))
      this.registers[register] = value;
  }

  protected latch(register: number): void {
    const { registers, elements } = this;
    if (register < FIRST_DATA || register > LAST_DATA || (registers[PWR_MGMT_1] ?? 0) & SLEEP) return;
    elements.measure(FILTER_DELAY_S[(registers[CONFIG] ?? 0) & 7] ?? 0.001);
    const stepsPerMps2 = (16384 >> (((registers[ACCEL_CONFIG] ?? 0) >> 3) & 3)) / GRAVITY_MPS2;
    const stepsPerRadps = toDeg(STEPS_PER_DPS[((registers[GYRO_CONFIG] ?? 0) >> 3) & 3] ?? 0);
    for (let axis = 0; axis < 3; axis++) {
      this.setWord(axis, (elements.reading[axis] ?? 0) * stepsPerMps2);
      this.setWord(4 + axis, (elements.reading[3 + axis] ?? 0) * stepsPerRadps);
    }
    // The thermometer's last bits flicker, even where a test has taken all other noise away.
    this.setWord(3, STEPS_AT_25_C + this.parts.random.between(-16, 16));
  }

  private setWord(index: number, value: number): void {
    const word = toInt16(value);
    this.registers[FIRST_DATA + 2 * index] = word >> 8;
    this.registers[FIRST_DATA + 2 * index + 1] = word;
  }
}
