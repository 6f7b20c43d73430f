import { CompassChip } from './compass-chip.js';

const FIRST_DATA = 0x03;
const CONTROL_1 = 0x0a;
const CONTROL_2 = 0x0b;
const MEASURE_S = 0.006;

/** An IST8310. It measures once each time that it is told to, and its axes are left-handed. */
export class SimIst8310 extends CompassChip {
  protected powerOn(): number {
    this.registers[0] = 0x10;
    this.registers.fill(0, CONTROL_1);
    return 0;
  }

  protected writeRegister(register: number, value: number): void {
    if (register === CONTROL_2 && value & 1) this.restart();
    else if (register >= CONTROL_1) this.registers[register] = value;
    if (register === CONTROL_1) this.startMeasuring();
  }

  protected latch(): void {
    if (this.register(CONTROL_1) !== 1 || !this.hasMeasured(1 / MEASURE_S)) return;
    this.registers[CONTROL_1] = 0;
    const [x = 0, y = 0, z = 0] = this.magnetometer.measure().map((ut) => ut / 0.3);
    this.setWords(FIRST_DATA, [x, y, -z]);
  }
}
