import { GRAVITY_MPS2, toDeg } from '../../control/math/scalar.js';
import type { ImuConfig } from '../../hardware/config.js';
import type { SimBmm150 } from './compass/bmm150.js';
import { InertialElements } from './inertial.js';
import type { SimSensorParts } from './parts.js';
import { RegisterChip, toInt16 } from './register-chip.js';

const PAGE_ID = 0x07;
const ACCEL_DATA = 0x08;
const MAG_DATA = 0x0e;
const GYRO_DATA = 0x14;
const LAST_DATA = 0x19;
const UNIT_SEL = 0x3b;
const OPR_MODE = 0x3d;
const SYS_TRIGGER = 0x3f;
const RESET = 0x20;
// On page 1.
const ACC_CONFIG = 0x08;
const MAG_CONFIG = 0x09;
const GYR_CONFIG_0 = 0x0a;

const MODES_WITH_ACCEL = [1, 4, 5, 7, 8, 9, 10, 11, 12];
const MODES_WITH_MAG = [2, 4, 6, 7, 9, 10, 11, 12];
const MODES_WITH_GYRO = [3, 5, 6, 7, 8, 11, 12];
const FIRST_FUSION_MODE = 8;
const GYRO_BANDWIDTH_HZ = [523, 230, 116, 47, 23, 12, 64, 32];
const POWER_ON_S = 0.4;
const RESET_S = 0.65;
const INTO_CONFIG_S = 0.019;
const OUT_OF_CONFIG_S = 0.007;

/** A BNO055. Its own fusion reads zero, and so does its magnetometer unless the rig uses it. */
export class SimBno055 extends RegisterChip {
  magnetometer: SimBmm150 | null = null;
  private readonly elements: InertialElements;
  private accelConfig = 0;
  private magConfig = 0;
  private gyroConfig = 0;
  private switchingUntilS = 0;
  private bootS = POWER_ON_S;

  constructor(
    private readonly parts: SimSensorParts,
    config: Pick<ImuConfig, 'forward' | 'up'>,
    address: number,
  ) {
    super(parts.clock, address);
    this.elements = new InertialElements(parts, config);
    this.restart();
  }

  protected powerOn(): number {
    this.registers.set([0xa0, 0xfb, 0x32, 0x0f, 0x11, 0x03, 0x15, 0x00]);
    this.registers[UNIT_SEL] = 0x80;
    this.registers[OPR_MODE] = 0;
    // 4 g at 62.5 Hz, and 2000 degrees a second at 32 Hz.
    this.accelConfig = 0x0d;
    this.gyroConfig = 0x38;
    this.magConfig = 0x6d;
    const { bootS } = this;
    this.bootS = POWER_ON_S;
    return bootS;
  }

  protected writeRegister(register: number, value: number): void {
    const { registers } = this;
    const nowS = this.clock.nowS();
    const configuring = registers[OPR_MODE] === 0 && nowS >= this.switchingUntilS;
    if (register === PAGE_ID) registers[PAGE_ID] = value & 1;
    else if (registers[PAGE_ID] === 1) {
      if (configuring && register === ACC_CONFIG) this.accelConfig = value;
      if (configuring && register === MAG_CONFIG) this.magConfig = value;
      if (configuring && register === GYR_CONFIG_0) this.gyroConfig = value;
    } else if (register === OPR_MODE) {
      registers[OPR_MODE] = value & 0x0f;
      this.switchingUntilS = nowS + (registers[OPR_MODE] === 0 ? INTO_CONFIG_S : OUT_OF_CONFIG_S);
    } else if (register === SYS_TRIGGER && value & RESET) {
      this.bootS = RESET_S;
      this.restart();
    } else if (configuring && register >= UNIT_SEL) registers[register] = value;
  }

  protected latch(register: number): void {
    const { registers, elements } = this;
    if (register < ACCEL_DATA || register > LAST_DATA) return;
    registers.fill(0, ACCEL_DATA, LAST_DATA + 1);
    if (registers[PAGE_ID] === 1) {
      registers[ACC_CONFIG] = this.accelConfig;
      registers[GYR_CONFIG_0] = this.gyroConfig;
      return;
    }
    const mode = this.clock.nowS() < this.switchingUntilS ? 0 : (registers[OPR_MODE] ?? 0);
    const field = MODES_WITH_MAG.includes(mode) ? this.magnetometer?.read(this.magConfig) : undefined;
    field?.forEach((steps, axis) => this.setWord(MAG_DATA + 2 * axis, steps));
    // Bosch gives no delay. This is the MPU-6050's at the same bandwidth.
    elements.measure(0.27 / (GYRO_BANDWIDTH_HZ[(this.gyroConfig >> 3) & 7] ?? 32));
    const units = registers[UNIT_SEL] ?? 0;
    const stepsPerMps2 = !MODES_WITH_ACCEL.includes(mode) ? 0 : units & 1 ? 1000 / GRAVITY_MPS2 : 100;
    const stepsPerRadps = MODES_WITH_GYRO.includes(mode) ? this.gyroStepsPerRadps(mode, units) : 0;
    const maxMps2 = (2 << (this.accelConfig & 3)) * GRAVITY_MPS2;
    for (let axis = 0; axis < 3; axis++) {
      const accelMps2 = Math.max(-maxMps2, Math.min(maxMps2, elements.reading[axis] ?? 0));
      // The last bit flickers, even where a test has taken all other noise away.
      const flicker = stepsPerMps2 > 0 ? this.parts.random.between(-1, 1) : 0;
      this.setWord(ACCEL_DATA + 2 * axis, accelMps2 * stepsPerMps2 + flicker);
      this.setWord(GYRO_DATA + 2 * axis, (elements.reading[3 + axis] ?? 0) * stepsPerRadps);
    }
  }

  /** Only fusion applies the datasheet's units. Without it the gyro's own 16 bits come through, and span its range. */
  private gyroStepsPerRadps(mode: number, units: number): number {
    if (mode >= FIRST_FUSION_MODE) return units & 2 ? 900 : toDeg(16);
    return toDeg(32768 / (2000 >> (this.gyroConfig & 7)));
  }

  private setWord(register: number, value: number): void {
    const word = toInt16(value);
    this.registers[register] = word;
    this.registers[register + 1] = word >> 8;
  }
}
