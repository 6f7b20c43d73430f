import { CompassChip } from './compass-chip.js';

const FIRST_DATA = 0x01;
const STATUS = 0x09;
const CONTROL_1 = 0x0a;
const CONTROL_2 = 0x0b;
const RATES_HZ = [10, 50, 100, 200];
const STEPS_PER_GAUSS = [1000, 2500, 3750, 15_000];

/** A QMC5883P. It starts suspended, with a range of 30 gauss. Its register of signs is taken and has no effect. */
export class SimQmc5883p extends CompassChip {
  protected powerOn(): number {
    this.registers[0] = 0x80;
    this.registers.fill(0, STATUS);
    return 0;
  }

  protected writeRegister(register: number, value: number): void {
    if (register === CONTROL_2 && value & 0x80) this.restart();
    else if (register > STATUS) this.registers[register] = value;
    if (register === CONTROL_1) this.startMeasuring();
  }

  protected latch(register: number): void {
    const control = this.register(CONTROL_1);
    // Modes 1 and 3 both keep measuring.
    if (register > STATUS || !(control & 1) || !this.hasMeasured(RATES_HZ[(control >> 2) & 3] ?? 10)) return;
    const stepsPerGauss = STEPS_PER_GAUSS[(this.register(CONTROL_2) >> 2) & 3] ?? 0;
    const steps = this.magnetometer.measure().map((ut) => (ut / 100) * stepsPerGauss);
    this.setWords(FIRST_DATA, steps);
    this.registers[STATUS] = steps.some((step) => Math.abs(step) > 30_000) ? 3 : 1;
  }
}
