import type { ControlConfig, GainScales, PathShape } from '../config.js';
import type { StateEstimate } from '../estimation/estimator.js';
import type { Fault } from '../faults/fault.js';
import type { ModeName } from '../modes/index.js';
import type { ControlEvent, ModeChangeCode } from '../outputs.js';
import type { Controls } from '../sensing/controls.js';
import type { Sensed } from '../sensing/sense.js';
import type { ActiveMode, FailsafeContext } from './failsafe.js';

/** What the operator and the faults have settled so far. */
export interface ModeState {
  readonly mode: ModeName;
  /** True until the mode has had its first tick. */
  readonly entered: boolean;
  /** Why the mode changed, unless the operator simply chose it. */
  readonly cause: Cause | null;
  /** The last request that was turned down. */
  readonly refusal: { readonly text: string; readonly atS: number } | null;
  /** Replaces the rig file's path. */
  readonly path: PathShape | null;
  readonly gains: GainScales;
}

/** Programs go by the code, and people read the sentence. */
export interface Cause {
  readonly code: ModeChangeCode;
  readonly text: string;
}

/** What one tick's decisions are made from, and where they are reported. */
export interface DecisionContext extends FailsafeContext {
  readonly timeS: number;
  readonly controls: Controls;
  readonly faults: readonly Fault[];
  readonly events: ControlEvent[];
}

export const decisionContext = (
  config: ControlConfig,
  active: ActiveMode,
  { timeS, controls }: Sensed,
  estimate: StateEstimate,
  faults: readonly Fault[],
): DecisionContext => ({ config, active, timeS, controls, estimate, faults, events: [] });

export const initialModeState = (config: ControlConfig): ModeState => ({
  mode: 'disarmed',
  entered: true,
  cause: null,
  refusal: null,
  path: null,
  gains: config.gains,
});

/** Every change of mode is made here. `cause` is null when the operator asked for the mode. */
export function changeMode(
  context: DecisionContext,
  from: ModeState,
  mode: ModeName,
  cause: Cause | null,
  level: ControlEvent['level'] = 'info',
): ModeState {
  const what =
    mode === 'disarmed' ? 'Disarmed' : from.mode === 'disarmed' ? 'Armed, in manual' : `Now in ${mode}`;
  const event = { timeS: context.timeS, level, kind: 'mode', mode };
  context.events.push(
    cause
      ? { ...event, text: `${what}. ${cause.text}`, code: cause.code, reason: cause.text }
      : { ...event, text: `${what}.`, code: 'chosen' },
  );
  return { ...from, mode, entered: true, cause, refusal: null };
}
