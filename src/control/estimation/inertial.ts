import type { ControlConfig } from '../config.js';
import type { Vec3 } from '../math/vector.js';
import type { Sensed } from '../sensing/sense.js';
import type { AttitudeHints } from './attitude/attitude.js';
import { withYawBias, type KnownBias } from './attitude/bias.js';
import { NO_IMPACT, sizeOfImpact, stepImpact, type Impact, type ImpactState } from './impact.js';
import type { LastCommand } from './last-command.js';
import { initialMotion, spanOf, stepMotion, type Motion, type MotionState } from './motion.js';

export interface InertialState {
  readonly hull: MotionState;
  readonly jolts: ImpactState;
}

/** What the IMU shows in one tick. */
export interface Inertial {
  readonly state: InertialState;
  /** Null without a working IMU. */
  readonly motion: Motion | null;
  readonly gravityMps2: Vec3 | null;
  readonly impact: Impact | null;
  /** True on the tick that an impact is measured which is hard enough to report. */
  readonly struck: boolean;
}

// A hull goes on turning for a while after its thrusters stop.
const COASTING_S = 2;
// Enough to tell a seeker that it has run into something, though too little to do damage.
const FELT_IMPACT = 0.15;

const RUNNING: AttitudeHints = { motors: 'running' };
const DISARMED: AttitudeHints = { motors: 'disarmed' };
const UNSURE: AttitudeHints = {};

export const initialInertial = (): InertialState => ({ hull: initialMotion(), jolts: NO_IMPACT });

export function withKnownYawBias({ hull, jolts }: InertialState, known: KnownBias): InertialState {
  const { orientation, levellingRadps, upwardMps2, settledS, block, bias } = hull.attitude;
  const attitude = {
    orientation,
    levellingRadps,
    upwardMps2,
    settledS,
    block,
    bias: withYawBias(bias, known),
  };
  return { hull: { ...hull, attitude }, jolts };
}

function hintsFor({ armed, thrustAtS }: LastCommand, timeS: number): AttitudeHints {
  if (thrustAtS !== null && timeS - thrustAtS < COASTING_S) return RUNNING;
  return armed ? UNSURE : DISARMED;
}

export function stepInertial(
  config: ControlConfig,
  last: InertialState,
  sensed: Sensed,
  sent: LastCommand,
): Inertial {
  const hints = hintsFor(sent, sensed.timeS);
  let { hull, jolts } = last;
  let impact: Impact | null = null;
  for (const sample of sensed.imuSamples) {
    const next = stepMotion(hull, sample, hints);
    jolts = stepImpact(config, jolts, next.motion, spanOf(hull, sample));
    // A disarmed craft is carried about and put down, and none of that is a crash.
    if (sent.armed) impact = jolts.impact ?? impact;
    hull = next;
  }
  const motion = sensed.state.health.imu.freshness === 'fresh' ? hull.motion : null;
  const feltSize = Math.min(FELT_IMPACT, config.health?.threshold ?? FELT_IMPACT);
  return {
    state: { hull, jolts },
    motion,
    gravityMps2: motion && hull.gravityMps2,
    impact,
    struck: impact !== null && sizeOfImpact(impact) >= feltSize,
  };
}
