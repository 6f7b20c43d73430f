import type { ControlConfig, GainScales, HomingParameters, PathShape } from '../config.js';
import type { StateEstimate } from '../estimation/estimator.js';
import type { Fault, FaultCode } from '../faults/fault.js';
import type { Order, Plans } from '../guidance/mode-input.js';
import { rigParameters } from '../laws/homing-parameters.js';
import type { Vec2 } from '../math/vector.js';
import type { DrivingMode, ModeName } from '../modes/index.js';
import type { ControlEvent, ModeChangeCode } from '../outputs.js';
import { ROUTE_START, type Place, type Route, type RouteProgress } from '../paths/route.js';
import { AT_REST, type Controls } from '../sensing/controls.js';
import { quietS, type Sensed } from '../sensing/sense.js';
import { isGoodFix } from '../sensing/sensors.js';
import type { ActiveMode, FailsafeContext } from './failsafe.js';

/** What the operator and the faults have settled so far. */
export interface ModeState {
  readonly mode: ModeName;
  /** True until the mode has had its first tick. */
  readonly entered: boolean;
  /** Why the mode changed, unless the operator simply chose it. */
  readonly cause: Cause | null;
  /** The last request that was turned down. */
  readonly refusal: Refusal | null;
  /** These two replace the rig file's. */
  readonly path: PathShape | null;
  readonly route: Route | null;
  readonly progress: RouteProgress;
  readonly gains: GainScales;
  readonly homing: HomingParameters;
  /** True from the operator's request until home has been moved, later in the same tick. */
  readonly setsHome: boolean;
  /** Likewise, these two are passed on within the tick: to the estimator, and to `guided`. */
  readonly corners: readonly Place[] | null;
  readonly order: Order | null;
  /** The last goto's place, while the craft is going there or holding there. */
  readonly goalM: Vec2 | null;
  /** Null while somebody is at the controls. */
  readonly absence: Absence | null;
}

/** What can go away and leave a refusal out of date: the reason that a mode could not start, or the want of a fix. */
export type Obstacle = DrivingMode | 'fix' | 'good-fix';

export interface Refusal {
  readonly text: string;
  readonly why: string;
  readonly atS: number;
  readonly obstacle: Obstacle | null;
}

/** How an armed craft has been getting on without its operator. */
export interface Absence {
  readonly sinceS: number;
  /** How often a mode has been started in the operator's place. */
  readonly attempts: number;
  /** Since when it has been home, or waiting for a sensor to come back. */
  readonly idleSinceS: number | null;
}

/** Programs go by the code, and people read the sentence. */
export interface Cause {
  readonly code: ModeChangeCode;
  readonly text: string;
  /** For a text that tells of several things: the faults among them, and what to say once any of those is over. */
  readonly compound?: { readonly faults: readonly FaultCode[]; readonly past: string };
}

/** What one tick's decisions are made from, and where they are reported. */
export interface DecisionContext extends FailsafeContext {
  readonly timeS: number;
  readonly controls: Controls;
  /** Nothing has been heard from the operator for too long to trust a held control. */
  readonly silent: boolean;
  readonly hasGoodFix: boolean;
  readonly faults: readonly Fault[];
  readonly events: ControlEvent[];
}

export function decisionContext(
  config: ControlConfig,
  active: ActiveMode,
  sensed: Sensed,
  estimate: StateEstimate,
  faults: readonly Fault[],
): DecisionContext {
  const { operatorLost, heldSilenceS, unattendedS } = config.safety;
  // A stick that a dead radio left held must not take over from the mode that brings the craft back.
  const silent = quietS(sensed) > Math.min(heldSilenceS, unattendedS);
  const armed = active.mode !== 'disarmed';
  const controls = armed && silent && operatorLost !== 'stop' ? AT_REST : sensed.controls;
  return {
    config,
    active,
    armed,
    timeS: sensed.timeS,
    controls,
    silent,
    hasGoodFix: isGoodFix(sensed.state.fix),
    estimate,
    faults,
    events: [],
  };
}

export const initialModeState = (config: ControlConfig): ModeState => ({
  mode: 'disarmed',
  entered: true,
  cause: null,
  refusal: null,
  path: null,
  route: null,
  progress: ROUTE_START,
  gains: config.gains,
  homing: rigParameters(config.follow),
  setsHome: false,
  corners: null,
  order: null,
  goalM: null,
  absence: null,
});

export const plansOf = (config: ControlConfig, { path, route, progress }: ModeState): Plans => ({
  path: path ?? config.path.shape,
  route: route ?? config.mission.route,
  progress,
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
  return {
    ...from,
    mode,
    entered: true,
    cause,
    refusal: null,
    goalM: cause?.code === 'done' ? from.goalM : null,
  };
}
