import type { ControlConfig } from '../config.js';
import type { AttitudeHints } from '../estimation/attitude/attitude.js';
import { NO_IMPACT, stepImpact, type Impact, type ImpactState } from '../estimation/impact.js';
import { initialMotion, spanOf, stepMotion, type MotionState } from '../estimation/motion.js';
import type { CameraFrame, Inputs, PositionFix } from '../inputs.js';
import type { Motion } from '../pilot/orders.js';
import {
  CAMERA_RULES,
  IMU_RULES,
  POSITION_RULES,
  stepSensorHealth,
  UNHEARD,
  usable,
  type SensorHealth,
} from './sensors.js';

export interface SensesState {
  readonly imu: SensorHealth;
  readonly camera: SensorHealth;
  readonly position: SensorHealth;
  readonly hull: MotionState;
  readonly jolts: ImpactState;
  readonly lastFix: PositionFix | null;
}

/** One tick's worth of what the sensors say, with all that is stale or unsound left out. */
export interface Sensed {
  readonly state: SensesState;
  readonly motion: Motion | null;
  readonly frames: readonly CameraFrame[];
  readonly fixes: readonly PositionFix[];
  /** The newest, from this tick or an earlier one, while it is fresh. */
  readonly fix: PositionFix | null;
  readonly impact: Impact | null;
}

export const initialSenses = (): SensesState => ({
  imu: UNHEARD,
  camera: UNHEARD,
  position: UNHEARD,
  hull: initialMotion(),
  jolts: NO_IMPACT,
  lastFix: null,
});

export function sense(
  config: ControlConfig,
  state: SensesState,
  inputs: Inputs,
  timeS: number,
  hints: AttitudeHints,
): Sensed {
  const positionRules = POSITION_RULES[config.position?.kind ?? 'overhead'];
  const samples = usable(IMU_RULES, inputs.imu, timeS);
  const frames = usable(CAMERA_RULES, inputs.camera, timeS, config.camera?.delayS);
  const fixes = usable(positionRules, inputs.position, timeS, config.position?.delayS);

  let { hull, jolts } = state;
  let impact: Impact | null = null;
  for (const sample of samples) {
    const next = stepMotion(hull, sample, hints);
    jolts = stepImpact(config, jolts, next.motion, spanOf(hull, sample));
    impact = jolts.impact ?? impact;
    hull = next;
  }

  const imu = stepSensorHealth(IMU_RULES, state.imu, inputs.imu, samples.length > 0, timeS);
  const camera = stepSensorHealth(CAMERA_RULES, state.camera, inputs.camera, frames.length > 0, timeS);
  const position = stepSensorHealth(positionRules, state.position, inputs.position, fixes.length > 0, timeS);
  const motion = imu.freshness === 'fresh' ? hull.motion : null;
  const fix = position.freshness === 'fresh' ? (fixes.at(-1) ?? state.lastFix) : null;
  return { state: { imu, camera, position, hull, jolts, lastFix: fix }, motion, frames, fixes, fix, impact };
}
