import { CompassChip } from './compass-chip.js';

const FIRST_DATA = 0x03;
const STATUS_2 = 0x09;
const CONTROL_1 = 0x0a;
const FIRST_FUSE = 0x10;
const SIXTEEN_BITS = 0x10;
// Each chip has its own. These are about what real ones hold.
const FUSES = [176, 178, 166];
const RATES_HZ = new Map([
  [2, 8],
  [6, 100],
]);
const MAX_SUM_UT = 4912;

/** An AK8963, which lies face down in an MPU-9250 and is reached through that chip's bypass. */
export class SimAk8963 extends CompassChip {
  isReachable = (): boolean => true;
  private locked = false;
  private reading = 0;

  override start(address: number, read: boolean): boolean {
    return this.isReachable() && super.start(address, read);
  }

  override read(): number {
    // From the first byte of a reading until its second status has been read, no new one is stored.
    const register = this.reading++;
    if (register >= FIRST_DATA && register <= STATUS_2) this.locked = register < STATUS_2;
    return super.read();
  }

  protected powerOn(): number {
    this.registers[0] = 0x48;
    this.registers[CONTROL_1] = 0;
    return 0;
  }

  protected writeRegister(register: number, value: number): void {
    const isOff = (mode: number): boolean => (mode & 0x0f) === 0;
    if (register !== CONTROL_1 || !(isOff(value) || isOff(this.register(CONTROL_1)))) return;
    this.registers[CONTROL_1] = value;
    this.registers.set((value & 0x0f) === 0x0f ? FUSES : [0, 0, 0], FIRST_FUSE);
    this.locked = false;
    this.startMeasuring();
  }

  protected latch(register: number): void {
    this.reading = register;
    const control = this.register(CONTROL_1);
    const rateHz = RATES_HZ.get(control & 0x0f);
    if (register > STATUS_2 || this.locked || !rateHz || !this.hasMeasured(rateHz)) return;
    const [x = 0, y = 0, z = 0] = this.magnetometer.measure();
    const utPerStep = control & SIXTEEN_BITS ? 0.15 : 0.6;
    const gain = (axis: number): number => 1 + ((FUSES[axis] ?? 0) - 128) / 256;
    this.setWords(
      FIRST_DATA,
      [y, x, -z].map((ut, axis) => ut / utPerStep / gain(axis)),
    );
    const overflows = Math.abs(x) + Math.abs(y) + Math.abs(z) >= MAX_SUM_UT;
    this.registers[STATUS_2] = (control & SIXTEEN_BITS) | (overflows ? 0x08 : 0);
  }
}
