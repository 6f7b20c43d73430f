import type { BoardProfile } from '../../../hardware/profiles.js';
import type { BoardWiring } from '../wiring.js';
import { CPU_HZ, PORT_ADDRESSES } from './chips.js';
import type { CycleEvent, Core } from './core.js';

/** A pin that stays high for longer is an indicator, not a servo. An ESC pin's pulse may have any length. */
const LONGEST_SERVO_CYCLES = 0.003 * CPU_HZ;

interface Pin {
  readonly number: number;
  /** Of its PIN register. */
  readonly address: number;
  readonly mask: number;
  /** The level that a timer's compare unit gives it in place of the port's. */
  override: boolean | null;
  high: boolean;
  roseAt: number;
  lit: boolean;
}

/** The digital pins, and what the wiring sees of them. */
export class GpioPorts {
  private readonly pins: readonly Pin[];
  private readonly lightAlarm: CycleEvent;

  constructor(
    private readonly core: Core,
    readonly profile: BoardProfile,
    private readonly wiring: BoardWiring,
  ) {
    this.pins = core.layout.pins.map((place, number) => ({
      number,
      address: PORT_ADDRESSES[place.charAt(0)] ?? 0,
      mask: 1 << Number(place.charAt(1)),
      override: null,
      high: false,
      roseAt: 0,
      lit: false,
    }));
    this.lightAlarm = core.alarm((cycle) => this.noticeIndicators(cycle));
    for (const address of new Set(this.pins.map((pin) => pin.address))) {
      const pins = this.pins.filter((pin) => pin.address === address);
      core.cpu.readHooks[address] = () =>
        pins.reduce((bits, pin) => bits | (this.level(pin) ? pin.mask : 0), 0);
      const store = (register: number, value: number) => {
        core.cpu.data[register] = value;
        for (const pin of pins) this.update(pin, core.cpu.cycles);
      };
      core.onWrite(address, (toggled) => store(address + 2, core.read(address + 2) ^ toggled));
      core.onWrite(address + 1, (value) => store(address + 1, value));
      core.onWrite(address + 2, (value) => store(address + 2, value));
    }
  }

  override(number: number, high: boolean | null, cycle: number): void {
    const pin = this.pins[number];
    if (!pin) return;
    pin.override = high;
    this.update(pin, cycle);
  }

  /** At a reset every pin floats, which cuts short any pulse under way. */
  release(): void {
    for (const pin of this.pins) this.change(pin, false, this.core.cpu.cycles);
  }

  private isOutput(pin: Pin): boolean {
    return (this.core.read(pin.address + 1) & pin.mask) !== 0;
  }

  /** For an input, this is its pull-up. */
  private isSet(pin: Pin): boolean {
    return (this.core.read(pin.address + 2) & pin.mask) !== 0;
  }

  private level(pin: Pin): boolean {
    if (this.isOutput(pin)) return pin.high;
    const { sda, scl } = this.profile.i2c;
    if (pin.number === sda || pin.number === scl) return !this.wiring.i2cStuck();
    return this.wiring.inputLevel(pin.number) ?? this.isSet(pin);
  }

  private update(pin: Pin, cycle: number): void {
    this.change(pin, this.isOutput(pin) && (pin.override ?? this.isSet(pin)), cycle);
  }

  private change(pin: Pin, high: boolean, cycle: number): void {
    if (high === pin.high) return;
    pin.high = high;
    if (high) {
      pin.roseAt = cycle;
      if (this.mayBeIndicator(pin)) this.lookAgain(pin);
    } else if (pin.lit) {
      pin.lit = false;
      this.wiring.level(pin.number, false);
    } else {
      this.wiring.pulse(pin.number, ((cycle - pin.roseAt) * 1e6) / CPU_HZ);
    }
  }

  private mayBeIndicator(pin: Pin): boolean {
    return pin.high && !pin.lit && !this.profile.escPins.includes(pin.number);
  }

  private lookAgain(pin: Pin): void {
    this.core.set(this.lightAlarm, Math.min(this.lightAlarm.cycle, pin.roseAt + LONGEST_SERVO_CYCLES));
  }

  private noticeIndicators(cycle: number): void {
    for (const pin of this.pins) {
      if (!this.mayBeIndicator(pin)) continue;
      pin.lit = cycle >= pin.roseAt + LONGEST_SERVO_CYCLES;
      if (pin.lit) this.wiring.level(pin.number, true);
      else this.lookAgain(pin);
    }
  }
}
