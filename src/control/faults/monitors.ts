import type { ControlConfig } from '../config.js';
import type { Estimated } from '../estimation/estimator.js';
import { heldThrustControl } from '../sensing/controls.js';
import { quietS, type Sensed } from '../sensing/sense.js';
import { FRESH_BATTERY, stepBattery, type BatteryMonitor } from './battery.js';
import { NO_BREACH, stepBreach, type BreachMonitor } from './breach.js';
import { COURSE_AGREES, stepCourseMonitor, type CourseMonitor } from './course.js';
import { NOTHING_FROZEN, stepFrozen, type FrozenMonitor } from './frozen.js';
import { applyDamage, burnFuel, FULL_GAUGES, type Gauges } from './gauges.js';
import { stepGlide, type GlideMonitor } from './glide.js';
import { stepLimits, WITHIN_LIMITS, type Limits } from './limits.js';
import { NO_PROGRESS_YET, stepProgress, type Objective, type ProgressMonitor } from './progress.js';
import { stepStall, type Stall } from './stall.js';
import { RESPONDING, stepThrustMonitor, type Driving, type ThrustMonitor } from './thrust-monitor.js';

/** What the monitors remember. */
export interface MonitorState {
  readonly limits: Limits;
  readonly battery: BatteryMonitor;
  readonly gauges: Gauges;
  readonly thrust: ThrustMonitor;
  readonly progress: ProgressMonitor;
  readonly breach: BreachMonitor;
  readonly glide: GlideMonitor | null;
  readonly course: CourseMonitor;
  readonly frozen: FrozenMonitor;
  readonly stall: Stall | null;
  /** Set by silence with a thrust control held, until the controls are seen at rest. */
  readonly heldSilent: boolean;
}

/** What the craft was doing as this tick began. */
export interface Activity {
  readonly armed: boolean;
  readonly automatic: boolean;
  /** These two are null unless the thrusters were allowed to turn. */
  readonly driving: Driving | null;
  readonly objective: Objective | null;
  /** The operator has asked for full fuel and health. */
  readonly refills: boolean;
}

export const INITIAL_MONITORS: MonitorState = {
  limits: WITHIN_LIMITS,
  battery: FRESH_BATTERY,
  gauges: FULL_GAUGES,
  thrust: RESPONDING,
  progress: NO_PROGRESS_YET,
  breach: NO_BREACH,
  glide: null,
  course: COURSE_AGREES,
  frozen: NOTHING_FROZEN,
  stall: null,
  heldSilent: false,
};

/** Each mode starts with a clean record. So does a craft whose home has been moved. */
export const forNewGoal = (state: MonitorState): MonitorState => ({
  ...state,
  thrust: RESPONDING,
  progress: NO_PROGRESS_YET,
});

export function stepMonitors(
  config: ControlConfig,
  last: MonitorState,
  sensed: Sensed,
  estimated: Estimated,
  activity: Activity,
): MonitorState {
  const { dtS } = sensed;
  const { estimate, inertial } = estimated;
  const { armed, automatic, driving, objective } = activity;
  const held = armed && heldThrustControl(sensed.controls) !== null;
  const fixFrozen = last.frozen.position?.frozen ?? false;
  let { gauges } = last;
  if (armed) gauges = burnFuel(config, gauges, estimate.thrustN, dtS);
  if (inertial.impact) gauges = applyDamage(config, gauges, inertial.impact);
  return {
    limits: stepLimits(config, last.limits, estimated, dtS),
    battery: stepBattery(config, last.battery, sensed.state.batteryV, estimate.thrustN, dtS),
    gauges: activity.refills ? FULL_GAUGES : gauges,
    // A pause keeps the count, or a flickering sensor would hide a snag.
    thrust: driving ? stepThrustMonitor(config, last.thrust, sensed, estimated, driving) : last.thrust,
    progress: stepProgress(config, last.progress, objective, estimate, last.course.shownShare, dtS),
    breach: stepBreach(config, last.breach, estimate, automatic),
    glide: stepGlide(config, last.glide, estimate, { automatic, struck: inertial.struck, fixFrozen }, dtS),
    course: stepCourseMonitor(last.course, estimate, dtS),
    frozen: stepFrozen(config, last.frozen, sensed, estimate, objective),
    stall: stepStall(last.stall, sensed),
    heldSilent: held && (last.heldSilent || quietS(sensed) > config.safety.heldSilenceS),
  };
}
