import type { ControlConfig, Drag } from '../config.js';
import { toRad } from '../math/scalar.js';

/** How hard the bow is turned. */
export interface Steering {
  readonly headingGainPerS: number;
  readonly yawAccelRadps2: number;
  /** How quickly a sideways error of velocity is closed. It has to wait for the hull to turn. */
  readonly sidewaysGainPerS: number;
}

/** What follows from the rig's physical values. Every gain comes from here, and none from the rig's name. */
export interface DerivedGains {
  readonly armM: number;
  /** The most torque there is; where thrusters reverse, the most that adds no net force. */
  readonly maxTorqueNm: number;
  /** True where reverse thrust comes at once, so that it can steer and hold a range. */
  readonly brakes: boolean;
  /** From a command to most of its thrust. */
  readonly lagS: number;
  /** How long a slow drift takes to die away, along the bow and across it. */
  readonly coastS: number;
  readonly slideS: number;
  /** Too little drag along the bow to slow it, as on an air table. */
  readonly glides: boolean;
  /** The drag that only sideways motion meets, in N per m/s. It lets a boat go where it points. */
  readonly keelNsPerM: number;
  readonly maxAccelMps2: number;
  readonly brakeMps2: number;
  readonly maxYawRateRadps: number;
  readonly steering: Steering;
  /** For holding a range. Where each turn is a push that cannot be undone, this is gentler. */
  readonly closeSteering: Steering;
  /** How quickly each loop closes its error. */
  readonly yawRateGainPerS: number;
  readonly speedGainPerS: number;
  /** How far the bow may turn from a marker before the turret nears its stop, or the marker a fixed camera's edge. */
  readonly viewRad: number;
}

// The gyro's filter, the serial link both ways and half a tick at 200 Hz, rounded up. The gains have the margin for
// the 13 ms more that 50 Hz takes, so they stay as tuned when a slow computer lowers its rate.
const LOOP_DELAY_S = 0.01;
// Braking is planned on this share of the reverse thrust, which leaves room for a heavy craft with weak motors.
const BRAKE_SHARE = 0.4;
// With no drag at all a drift never dies. This is as good as never, and keeps the gains finite.
const LONGEST_GLIDE_S = 600;

/** A hull that slides for much longer than this has, in effect, no grip at all. */
export const GLIDE_S = 10;
/** One that slides for less than this goes where it points. */
export const GRIP_S = 1;
// Room for the hull to overshoot a turn without the turret meeting its stop. A guess.
const VIEW_MARGIN_RAD = toRad(15);

// The rest were chosen in simulation, on the three presets.
/** A slow slew acts as more lag: the time that it takes over a correction of this much throttle. */
const TYPICAL_CORRECTION = 0.1;
/** Of the top speed. Drag is measured here, at the speed of a slow drift. */
const DRIFT_SPEED_SHARE = 0.1;
/** A loop's gain times the thrusters' lag. Below 1, a loop round a first-order lag hardly overshoots. */
const YAW_RATE_GAIN_LAGS = 0.8;
const SPEED_GAIN_LAGS = 0.35;
/** However quick the thrusters, a higher gain would only pass on the sensors' noise. */
const MAX_YAW_RATE_GAIN_PER_S = 10;
const MAX_SPEED_GAIN_PER_S = 2;
/** Each outer loop is about a third as quick as the one inside it, so that the two do not fight. */
const BRISK = { gainShare: 0.33, torqueShare: 0.35 };
const GENTLE = { gainShare: 0.16, torqueShare: 0.1 };
const SIDEWAYS_GAIN_SHARE = 0.3;
/** Without reverse every turn is also a push. Starting one may cost this share of the top speed. */
const TURN_COST_SHARE = 0.2;
/** Of the pan servo's speed. The turret must be able to undo the hull's turn, with speed to spare. */
const PAN_SPEED_SHARE = 0.3;
/** Of a fixed camera's whole width. The rest of each half is for the marker's own width, and for overshoot. */
const FIXED_VIEW_SHARE = 0.3;
const MAX_YAW_RATE_RADPS = 2;

export const dragOf = ({ linear, quadratic }: Drag, speed: number): number =>
  (linear + quadratic * Math.abs(speed)) * speed;

const cache = new WeakMap<ControlConfig, DerivedGains>();

export function derivedGainsOf(config: ControlConfig): DerivedGains {
  let hull = cache.get(config);
  if (!hull) cache.set(config, (hull = derive(config)));
  return hull;
}

function derive({ craft, thrusters, turret, hasTurret, camera }: ControlConfig): DerivedGains {
  const armM = thrusters.separationM / 2;
  const weaker = 1 - Math.abs(thrusters.balance);
  const reverseN = Math.min(thrusters.maxReverseN, thrusters.maxForwardN);
  const maxTorqueNm = armM * weaker * (reverseN > 0 ? 2 * reverseN : thrusters.maxForwardN);
  const brakes = thrusters.kind === 'reversible' && reverseN > 0;
  // A new pulse width waits half a period, on average.
  const lagS =
    thrusters.spinUpS + 0.5 / thrusters.pulseHz + LOOP_DELAY_S + TYPICAL_CORRECTION / thrusters.slewPerS;

  const slowMps = DRIFT_SPEED_SHARE * craft.maxSpeedMps;
  const surgeNsPerM = dragOf(craft.surgeDrag, slowMps) / slowMps;
  const swayNsPerM = dragOf(craft.swayDrag, slowMps) / slowMps;
  const glideS = (dragNsPerM: number) => Math.min(craft.massKg / dragNsPerM, LONGEST_GLIDE_S);

  const yawRateGainPerS = Math.min(YAW_RATE_GAIN_LAGS / lagS, MAX_YAW_RATE_GAIN_PER_S);
  const steeringAt = ({ gainShare, torqueShare }: typeof BRISK): Steering => ({
    headingGainPerS: gainShare * yawRateGainPerS,
    yawAccelRadps2: Math.min((torqueShare * maxTorqueNm) / craft.inertiaKgm2, thrusters.slewPerS),
    sidewaysGainPerS: SIDEWAYS_GAIN_SHARE * gainShare * yawRateGainPerS,
  });
  const steering = steeringAt(BRISK);
  const cheapTurnRadps = (TURN_COST_SHARE * craft.maxSpeedMps * craft.massKg * armM) / craft.inertiaKgm2;
  return {
    armM,
    maxTorqueNm,
    brakes,
    lagS,
    coastS: glideS(surgeNsPerM),
    slideS: glideS(swayNsPerM),
    glides: glideS(surgeNsPerM) > GLIDE_S,
    keelNsPerM: Math.max(swayNsPerM - surgeNsPerM, 0),
    maxAccelMps2: (2 * thrusters.maxForwardN) / craft.massKg,
    brakeMps2: (BRAKE_SHARE * 2 * thrusters.maxReverseN) / craft.massKg,
    maxYawRateRadps: Math.min(
      hasTurret ? PAN_SPEED_SHARE * turret.pan.speedRadps : Infinity,
      MAX_YAW_RATE_RADPS,
      brakes ? Infinity : cheapTurnRadps,
    ),
    steering,
    closeSteering: brakes ? steering : steeringAt(GENTLE),
    yawRateGainPerS,
    viewRad: hasTurret
      ? Math.max(Math.min(turret.pan.maxRad, -turret.pan.minRad) - VIEW_MARGIN_RAD, VIEW_MARGIN_RAD)
      : FIXED_VIEW_SHARE * (camera?.horizontalFovRad ?? 0),
    speedGainPerS: Math.min(SPEED_GAIN_LAGS / lagS, MAX_SPEED_GAIN_PER_S),
  };
}
