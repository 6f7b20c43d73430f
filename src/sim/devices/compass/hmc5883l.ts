import { CompassChip } from './compass-chip.js';

const CONFIG_A = 0x00;
const CONFIG_B = 0x01;
const MODE = 0x02;
const FIRST_DATA = 0x03;
const LAST_DATA = 0x08;
const RATES_HZ = [0.75, 1.5, 3, 7.5, 15, 30, 75];
const STEPS_PER_GAUSS = [1370, 1090, 820, 660, 440, 390, 330, 230];

/** An HMC5883L. It starts idle. */
export class SimHmc5883l extends CompassChip {
  protected powerOn(): number {
    this.registers.set([0x10, 0x20, 0x03]);
    this.registers.set([0x48, 0x34, 0x33], 0x0a);
    return 0;
  }

  protected writeRegister(register: number, value: number): void {
    if (register <= MODE) this.registers[register] = value;
    if (register === MODE) this.startMeasuring();
  }

  protected latch(register: number): void {
    if (register < FIRST_DATA || register > LAST_DATA || this.register(MODE) & 3) return;
    if (!this.hasMeasured(RATES_HZ[(this.register(CONFIG_A) >> 2) & 7] ?? 75)) return;
    const stepsPerGauss = STEPS_PER_GAUSS[this.register(CONFIG_B) >> 5] ?? 0;
    const [x = 0, y = 0, z = 0] = this.magnetometer
      .measure()
      .map((ut) => (ut / 100) * stepsPerGauss)
      .map((steps) => (steps < -2048 || steps > 2047 ? -4096 : steps));
    this.setWords(FIRST_DATA, [x, z, y], false);
  }
}
