import { loadRig, type ALL_PRESETS, type PRESETS } from '../../config/rig.js';
import type { Rig } from '../../runtime/types.js';
import type { CheckResult } from '../../sim/scenario/verdict.js';
import { loadScenario, type Scenario } from '../../sim/scenario/load.js';
import type { Alarm } from './alarms.js';

export type Preset = (typeof PRESETS)[number];
type AnyPreset = (typeof ALL_PRESETS)[number];

/** What one of a scenario's measurements must be. */
export interface Limit {
  /** The name of the scenario's check that measures it. */
  readonly check: string;
  readonly label: string;
  readonly atLeast?: number;
  readonly atMost?: number;
  /** The median must also be at most this. */
  readonly median?: number;
  /** Every run must meet it, where 95 in 100 would do otherwise. */
  readonly always?: boolean;
  /** Another share of the runs that must meet it. */
  readonly share?: number;
}

/** One scenario on one craft, over many seeds. */
export interface Trial {
  readonly part: string;
  readonly title: string;
  readonly craft: AnyPreset;
  readonly limits: readonly Limit[];
  /** A baseline is shown against the limits, and is not expected to meet them. */
  readonly baseline?: boolean;
  /** No run may go away, or be stopped by a failsafe. One that does either is cut short. */
  readonly outdoors?: boolean;
  /** It runs the tuning procedure, and measures what that finds. */
  readonly tunes?: boolean;
  rig(): Rig;
  scenario(seed: number): Scenario;
}

export type EarlyEnd = 'touched the marker' | 'flew away' | 'went away' | 'stopped by a failsafe' | 'refused';

/** How one seed of a trial went. */
export interface TrialOutcome {
  readonly measurements: readonly Pick<CheckResult, 'name' | 'value' | 'unit'>[];
  readonly endedEarly: EarlyEnd | null;
  readonly alarms: readonly Alarm[];
  /** Since the craft was armed. */
  readonly lastedS: number;
  /** Why a run that was not ended early did not run its course. */
  readonly problem: string | null;
}

export const NEVER_TOO_CLOSE: Limit = {
  check: 'closest',
  label: 'closest, every run',
  atLeast: 0.5,
  always: true,
};

export const meets = ({ atLeast = -Infinity, atMost = Infinity }: Limit, value: number | null): boolean =>
  value !== null && value >= atLeast && value <= atMost;

export function once<T>(make: () => T): () => T {
  let made: T | undefined;
  return () => (made ??= make());
}

export const trial = (part: string, name: string, craft: AnyPreset, limits: readonly Limit[]): Trial => ({
  part,
  title: name,
  craft,
  limits,
  rig: once(() => loadRig(craft)),
  scenario: once(() => loadScenario(name)),
});
