import { type CycleEvent, type Core, interruptAt } from './core.js';
import type { GpioPorts } from './ports.js';

interface TimerLayout {
  /** TCCRnA, which TCCRnB and any TCCRnC follow. */
  readonly control: number;
  readonly count: number;
  readonly compare: readonly [number, number];
  readonly wide: boolean;
  readonly dividers: readonly number[];
}

const DIVIDERS = [0, 1, 8, 64, 256, 1024];
const TIMERS: readonly TimerLayout[] = [
  { control: 0x44, count: 0x46, compare: [0x47, 0x48], wide: false, dividers: DIVIDERS },
  { control: 0x80, count: 0x84, compare: [0x88, 0x8a], wide: true, dividers: DIVIDERS },
  {
    control: 0xb0,
    count: 0xb2,
    compare: [0xb3, 0xb4],
    wide: false,
    dividers: [0, 1, 8, 32, 64, 128, 256, 1024],
  },
];
const TIFR0 = 0x35;
const TIMSK0 = 0x6e;
/** In TIFRn and TIMSKn: compare A, compare B, overflow. */
const FLAG_MASKS = [2, 4, 1];
const OVERFLOW = 2;
const OUTPUT = { off: 0, toggle: 1, set: 3 };

/** Counts upward, in normal or clear-on-compare mode, and works out its value only when asked. No PWM. */
class Timer {
  private divider = 0;
  private period = 0;
  /** The count is the prescaler's less this. While stopped, it is minus the count. */
  private origin = 0;
  private highByte = 0;
  private readonly levels = [false, false];
  private readonly alarms: readonly CycleEvent[];

  constructor(
    private readonly core: Core,
    private readonly layout: TimerLayout,
    index: number,
    private readonly drive: (unit: number, high: boolean | null, cycle: number) => void,
  ) {
    const { cpu } = core;
    const [flags, enables] = [TIFR0 + index, TIMSK0 + index];
    const interrupts = FLAG_MASKS.map((mask, unit) =>
      interruptAt(core.layout.vectors.timers[index]?.[unit] ?? 0, [flags, mask], [enables, mask]),
    );
    this.alarms = interrupts.map((interrupt, unit) =>
      core.alarm((cycle) => {
        cpu.setInterruptFlag(interrupt);
        if (unit !== OVERFLOW) this.match(unit, cycle);
        this.plan(unit, cycle);
      }),
    );
    core.onWrite(flags, (value) => interrupts.forEach((each) => cpu.clearInterruptByFlag(each, value)));
    core.onWrite(enables, (value) => {
      cpu.data[enables] = value;
      interrupts.forEach((each) => cpu.updateInterruptEnable(each, value));
    });
    for (const address of [layout.control, layout.control + 1, ...layout.compare, layout.count]) {
      const isWord = layout.wide && address >= layout.count;
      if (isWord) core.onWrite(address + 1, (value) => (this.highByte = value));
      core.onWrite(address, (value) => this.write(address, value, isWord));
    }
    if (layout.wide) {
      core.onWrite(layout.control + 2, (forced) => {
        for (const unit of [0, 1]) if (forced & (0x80 >> unit)) this.match(unit, cpu.cycles);
      });
    }
    cpu.readHooks[layout.count] = () => {
      const count = this.countAt(cpu.cycles);
      if (layout.wide) cpu.data[layout.count + 1] = count >> 8;
      return count & 0xff;
    };
  }

  private get range(): number {
    return this.layout.wide ? 0x10000 : 0x100;
  }

  private valueOf(address: number): number {
    return this.core.read(address) + (this.layout.wide ? this.core.read(address + 1) << 8 : 0);
  }

  private stepsAt(cycle: number): number {
    return this.divider === 0 ? 0 : Math.floor(cycle / this.divider);
  }

  private countAt(cycle: number): number {
    return (this.stepsAt(cycle) - this.origin) % (this.period || this.range);
  }

  private outputMode(unit: number): number {
    return (this.core.read(this.layout.control) >> (6 - 2 * unit)) & 3;
  }

  private write(address: number, value: number, isWord: boolean): void {
    const { core, layout } = this;
    const { cycles, data } = core.cpu;
    const countBefore = this.countAt(cycles);
    data[address] = value;
    if (isWord) data[address + 1] = this.highByte;

    const [a, b] = [core.read(layout.control), core.read(layout.control + 1)];
    const clearsOnCompare = layout.wide ? (a & 3) === 0 && (b & 0x18) === 8 : (a & 3) === 2;
    this.divider = layout.dividers[b & 7] ?? 0;
    this.period = clearsOnCompare ? this.valueOf(layout.compare[0]) + 1 : this.range;
    this.origin = this.stepsAt(cycles) - (address === layout.count ? this.valueOf(address) : countBefore);
    for (let unit = 0; unit <= OVERFLOW; unit++) this.plan(unit, cycles);
    if (address !== layout.control) return;
    this.levels.forEach((high, unit) =>
      this.drive(unit, this.outputMode(unit) === OUTPUT.off ? null : high, cycles),
    );
  }

  /** A match acts as the count leaves the compare value. */
  private plan(unit: number, cycle: number): void {
    const alarm = this.alarms[unit];
    const compare = this.layout.compare[unit];
    if (!alarm || alarm.cycle <= cycle) return;
    const target = compare === undefined ? this.range - 1 : this.valueOf(compare);
    const steps = ((target - this.countAt(cycle) + this.period) % this.period) + 1;
    const never = this.divider === 0 || target >= this.period;
    this.core.set(alarm, never ? Infinity : (this.stepsAt(cycle) + steps) * this.divider);
  }

  private match(unit: number, cycle: number): void {
    const mode = this.outputMode(unit);
    if (mode === OUTPUT.off) return;
    const high = mode === OUTPUT.toggle ? !this.levels[unit] : mode === OUTPUT.set;
    this.levels[unit] = high;
    this.drive(unit, high, cycle);
  }
}

/** Timers 0, 1 and 2. Only Timer1's compare units reach their pins. */
export function attachTimers(core: Core, ports: GpioPorts): void {
  TIMERS.forEach((layout, index) => {
    const pins: readonly number[] = index === 1 ? ports.profile.escPins : [];
    new Timer(core, layout, index, (unit, high, cycle) => ports.override(pins[unit] ?? -1, high, cycle));
  });
}
