import type { ControlConfig, Drag } from '../config.js';
import { toRad } from '../math/scalar.js';

/** How hard the bow is turned. */
export interface Steering {
  readonly headingGainPerS: number;
  readonly yawAccelRadps2: number;
  /** How quickly a sideways error of velocity is closed. It has to wait for the hull to turn. */
  readonly sidewaysGainPerS: number;
}

/** What follows from the rig's physical figures. Every gain comes from here, and none from the rig's name. */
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
  /** How far the bow may turn from a marker before the turret nears its stop. */
  readonly viewRad: number;
}

// The gyro's filter, the serial link both ways and half a tick, rounded up.
const LOOP_DELAY_S = 0.01;
// Braking is planned on this share of the reverse thrust, which leaves room for a heavy craft with weak motors.
const BRAKE_SHARE = 0.4;
// With no drag at all a drift never dies. This is as good as never, and keeps the figures finite.
const LONGEST_GLIDE_S = 600;

/** A hull that slides for much longer than this has, in effect, no grip at all. */
export const GLIDE_S = 10;
const VIEW_MARGIN_RAD = toRad(15);

export const dragOf = ({ linear, quadratic }: Drag, speed: number): number =>
  (linear + quadratic * Math.abs(speed)) * speed;

const cache = new WeakMap<ControlConfig, DerivedGains>();

export function derivedGainsOf(config: ControlConfig): DerivedGains {
  let hull = cache.get(config);
  if (!hull) cache.set(config, (hull = derive(config)));
  return hull;
}

function derive({ craft, thrusters, turret }: ControlConfig): DerivedGains {
  const armM = thrusters.separationM / 2;
  const weaker = 1 - Math.abs(thrusters.balance);
  const reverseN = Math.min(thrusters.maxReverseN, thrusters.maxForwardN);
  const maxTorqueNm = armM * weaker * (reverseN > 0 ? 2 * reverseN : thrusters.maxForwardN);
  const brakes = thrusters.kind === 'reversible' && reverseN > 0;
  // A slow slew acts as more lag: this is the time it takes over a typical correction, a tenth of the throttle.
  const lagS = thrusters.spinUpS + 0.5 / thrusters.pulseHz + LOOP_DELAY_S + 0.1 / thrusters.slewPerS;

  const slowMps = 0.1 * craft.maxSpeedMps;
  const surgeNsPerM = dragOf(craft.surgeDrag, slowMps) / slowMps;
  const swayNsPerM = dragOf(craft.swayDrag, slowMps) / slowMps;
  const glideS = (dragNsPerM: number) => Math.min(craft.massKg / dragNsPerM, LONGEST_GLIDE_S);

  const yawRateGainPerS = Math.min(0.8 / lagS, 10);
  const steeringAt = (gainShare: number, torqueShare: number): Steering => ({
    headingGainPerS: gainShare * yawRateGainPerS,
    yawAccelRadps2: Math.min((torqueShare * maxTorqueNm) / craft.inertiaKgm2, thrusters.slewPerS),
    sidewaysGainPerS: 0.3 * gainShare * yawRateGainPerS,
  });
  const steering = steeringAt(0.33, 0.35);
  // Without reverse every turn is also a push: starting one may cost a fifth of the top speed.
  const cheapTurnRadps = (0.2 * craft.maxSpeedMps * craft.massKg * armM) / craft.inertiaKgm2;
  return {
    armM,
    maxTorqueNm,
    brakes,
    lagS,
    coastS: glideS(surgeNsPerM),
    slideS: glideS(swayNsPerM),
    keelNsPerM: Math.max(swayNsPerM - surgeNsPerM, 0),
    maxAccelMps2: (2 * thrusters.maxForwardN) / craft.massKg,
    brakeMps2: (BRAKE_SHARE * 2 * thrusters.maxReverseN) / craft.massKg,
    // The turret must be able to undo the hull's turn, with speed to spare.
    maxYawRateRadps: Math.min(0.3 * turret.pan.speedRadps, 2, brakes ? Infinity : cheapTurnRadps),
    steering,
    closeSteering: brakes ? steering : steeringAt(0.16, 0.1),
    yawRateGainPerS,
    viewRad: Math.max(Math.min(turret.pan.maxRad, -turret.pan.minRad) - VIEW_MARGIN_RAD, VIEW_MARGIN_RAD),
    speedGainPerS: Math.min(0.35 / lagS, 2),
  };
}
