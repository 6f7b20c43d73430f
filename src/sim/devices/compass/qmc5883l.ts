import { CompassChip } from './compass-chip.js';

const STATUS = 0x06;
const CONTROL_1 = 0x09;
const CONTROL_2 = 0x0a;
const PERIOD = 0x0b;
const RATES_HZ = [10, 50, 100, 200];

/** A QMC5883L. It starts in standby, with a range of 2 gauss. */
export class SimQmc5883l extends CompassChip {
  protected powerOn(): number {
    this.registers.set([0, 0, 0, 0x01, 0xff], CONTROL_1);
    return 0;
  }

  protected writeRegister(register: number, value: number): void {
    if (register === CONTROL_2 && value & 0x80) this.restart();
    else if (register >= CONTROL_1 && register <= PERIOD) this.registers[register] = value;
    if (register === CONTROL_1) this.startMeasuring();
  }

  protected latch(register: number): void {
    const control = this.register(CONTROL_1);
    if (register > STATUS || (control & 3) !== 1) return;
    if (!this.hasMeasured(RATES_HZ[(control >> 2) & 3] ?? 10)) return;
    const stepsPerGauss = control & 0x10 ? 3000 : 12_000;
    const steps = this.magnetometer.measure().map((ut) => (ut / 100) * stepsPerGauss);
    this.setWords(0, steps);
    // Reading the field clears the ready bit, so only a read that starts at the status finds it set.
    this.registers[STATUS] =
      (register === STATUS ? 1 : 0) | (steps.some((step) => Math.abs(step) > 32767) ? 2 : 0);
  }
}
