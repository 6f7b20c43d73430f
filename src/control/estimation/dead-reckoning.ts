import type { ControlConfig, Drag } from '../config.js';
import { settle } from '../math/scalar.js';
import { add, blend, cross, dot, fromAngle, scale, subtract, ZERO, type Vec2 } from '../math/vector.js';
import { derivedGainsOf, GLIDE_S } from '../model/derived-gains.js';
import type { Pair } from '../model/thrust-curve.js';

// Where the thrust and the gyro alone say that the craft has gone, through the water and in the gyro's axes. It takes
// the rig file at its word and learns nothing, so no wrong camera or position source can spoil it.

export interface DeadReckoning {
  readonly velocityMps: Vec2;
  /** The part of that velocity which is too old to believe. Only a craft with no drag has any. */
  readonly staleMps: Vec2;
  readonly displacementM: Vec2;
  /** Smoothed over about the age of a fix. */
  readonly accelMps2: Vec2;
}

export const NOT_MOVED: DeadReckoning = {
  velocityMps: ZERO,
  staleMps: ZERO,
  displacementM: ZERO,
  accelMps2: ZERO,
};

const ACCEL_LAG_S = 0.15;

/** `touched` is true while the craft may have been caught or has hit something. */
export function stepDeadReckoning(
  config: ControlConfig,
  last: DeadReckoning,
  thrustN: Pair,
  headingRad: number,
  touched: boolean,
  dtS: number,
): DeadReckoning {
  const { massKg, surgeDrag, swayDrag } = config.craft;
  const forward = fromAngle(headingRad);
  // In this form drag can only ever slow the craft, however long the tick.
  const slowed = (speedMps: number, { linear, quadratic }: Drag) =>
    speedMps / (1 + ((linear + quadratic * Math.abs(speedMps)) * dtS) / massKg);
  const surgeMps =
    slowed(dot(forward, last.velocityMps), surgeDrag) + ((thrustN.left + thrustN.right) * dtS) / massKg;
  const swayMps = slowed(cross(forward, last.velocityMps), swayDrag);
  const velocityMps = {
    x: settle(surgeMps * forward.x - swayMps * forward.y),
    y: settle(surgeMps * forward.y + swayMps * forward.x),
  };
  // With no drag to forget it by, a steady push against a slope would add up to a speed that the craft does not have.
  const staleShare = !derivedGainsOf(config).glides ? 0 : touched ? 1 : dtS / (GLIDE_S + dtS);
  const changeMps = subtract(subtract(velocityMps, last.velocityMps), scale(last.accelMps2, dtS));
  const { x, y } = add(last.accelMps2, scale(changeMps, 1 / (ACCEL_LAG_S + dtS)));
  return {
    accelMps2: { x: settle(x), y: settle(y) },
    velocityMps,
    staleMps: blend(last.staleMps, velocityMps, staleShare),
    displacementM: add(last.displacementM, scale(velocityMps, dtS)),
  };
}

/** The velocity that recent thrust has given the craft. */
export const drivenVelocityMps = ({ velocityMps, staleMps }: DeadReckoning): Vec2 =>
  subtract(velocityMps, staleMps);
