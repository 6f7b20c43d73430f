import type { SimClock } from '../../clock.js';
import { RegisterChip, toInt16 } from '../register-chip.js';
import type { Magnetometer } from './magnetometer.js';

/** A compass chip, which measures at a rate of its own and holds each result until the next. */
export abstract class CompassChip extends RegisterChip {
  private measuredAtS = 0;

  constructor(
    clock: SimClock,
    address: number,
    protected readonly magnetometer: Magnetometer,
  ) {
    super(clock, address);
    this.restart();
  }

  protected startMeasuring(): void {
    this.measuredAtS = this.clock.nowS();
  }

  /** True once for each period that has ended since it was last asked. */
  protected hasMeasured(rateHz: number): boolean {
    const periods = Math.floor((this.clock.nowS() - this.measuredAtS) * rateHz + 1e-6);
    this.measuredAtS += periods / rateHz;
    return periods > 0;
  }

  protected setWords(first: number, steps: readonly number[], littleEndian = true): void {
    const view = new DataView(this.registers.buffer);
    steps.forEach((value, index) => view.setInt16(first + 2 * index, toInt16(value), littleEndian));
  }

  protected register(register: number): number {
    return this.registers[register] ?? 0;
  }
}
