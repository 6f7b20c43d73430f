import { add, type Vec2 } from '../../control/math/vector.js';
import type { Truth } from '../world/truth.js';
import { MEASURES, type Context, type Measure, type Meter } from './measures.js';
import type { CheckEntry } from './schema.js';
import type { CheckResult } from './verdict.js';

/** Measures one of a scenario's checks as the run goes by. */
export class Check {
  private readonly meter: Meter;
  private readonly perUnit: number;
  private readonly unit: string;
  private reading: number | null = null;

  constructor(
    private readonly entry: CheckEntry,
    context: Omit<Context, 'atMost' | 'mode'>,
    distances: { readonly unitM: number; readonly symbol: string },
    private readonly gpsErrorM: () => Vec2,
  ) {
    const measure: Measure = MEASURES[entry.measure];
    this.perUnit = measure.unit === 'distance' ? distances.unitM : 1;
    this.unit = measure.unit === 'distance' ? distances.symbol : measure.unit;
    const atMost = (entry.at_most ?? Infinity) * this.perUnit;
    this.meter = measure.start({ ...context, startM: this.seen(context.startM), atMost, mode: entry.mode });
  }

  /** `timeS` counts from the scenario's start. */
  sample(timeS: number, truth: Truth): void {
    const { from_s: fromS, to_s: toS = Infinity, marker } = this.entry;
    if (timeS < fromS || timeS > toS) return;
    const seen = this.entry.as_gps_sees ? { ...truth, positionM: this.seen(truth.positionM) } : truth;
    this.reading = this.meter({ timeS: timeS - fromS, truth: seen, marker: truth.markers[marker - 1] });
  }

  result(): CheckResult {
    const { name, measure, mode, at_least: atLeast = null, at_most: atMost = null } = this.entry;
    const value = this.reading === null ? null : this.reading / this.perUnit;
    return {
      name: name ?? (mode ? `time-in-${mode}` : measure),
      value,
      unit: this.unit,
      atLeast,
      atMost,
      passed: value !== null && value >= (atLeast ?? -Infinity) && value <= (atMost ?? Infinity),
    };
  }

  /** No controller can tell a GPS's slow wander from motion, so a check may leave it out. */
  private seen(positionM: Vec2): Vec2 {
    return this.entry.as_gps_sees ? add(positionM, this.gpsErrorM()) : positionM;
  }
}
