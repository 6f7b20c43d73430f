import type { ControlConfig, ServoConfig } from '../config.js';
import { clamp, lagToward } from '../math/scalar.js';
import type { Vec3 } from '../math/vector.js';
import { maxSampleAgeS } from '../sensing/sample-age.js';
import type { Sighting } from '../sensing/samples.js';
import type { Motion } from './motion.js';

export interface Attitude {
  readonly headingRad: number;
  readonly rollRad: number;
  readonly pitchRad: number;
}

export interface Aim {
  readonly panRad: number;
  readonly tiltRad: number;
}

/** Which way the hull and the camera point. Hobby servos report nothing, so their angles come from a model. */
export interface Pose extends Attitude, Aim {
  readonly timeS: number;
  readonly yawRateRadps: number;
}

/** A command takes this long to reach a servo: the link, and on average half of its 20 ms frame. */
export const SERVO_DELAY_S = 0.012;

export function nextPose(
  servos: { readonly pan: ServoConfig; readonly tilt: ServoConfig },
  last: Pose,
  motion: Motion | null,
  sent: Aim,
  timeS: number,
  dtS: number,
): Pose {
  const ageS = motion ? clamp(timeS - motion.capturedAtS, 0, 0.05) : 0;
  return {
    timeS,
    headingRad: motion ? motion.headingRad + motion.yawRateRadps * ageS : last.headingRad,
    rollRad: motion ? motion.rollRad + motion.bodyRateRadps.x * ageS : 0,
    pitchRad: motion ? motion.pitchRad + motion.bodyRateRadps.y * ageS : 0,
    yawRateRadps: motion ? motion.yawRateRadps : 0,
    panRad: moveServo(servos.pan, last.panRad, sent.panRad, dtS),
    tiltRad: moveServo(servos.tilt, last.tiltRad, sent.tiltRad, dtS),
  };
}

function moveServo(servo: ServoConfig, angleRad: number, commandRad: number, dtS: number): number {
  if (Math.abs(commandRad - angleRad) < 1e-6) return commandRad;
  const maxStepRad = servo.speedRadps * dtS;
  return (
    angleRad + clamp(lagToward(angleRad, commandRad, servo.lagS, dtS) - angleRad, -maxStepRad, maxStepRad)
  );
}

// The hull turns smoothly, so every other tick is enough, at half the copying.
const HISTORY_STEP_S = 0.008;

/** The recent poses, newest first, back to the oldest frame or overhead fix that may yet arrive. */
export function remember(
  { camera, position }: ControlConfig,
  history: readonly Pose[],
  pose: Pose,
): readonly Pose[] {
  const sinceS = pose.timeS - (history[0]?.timeS ?? -Infinity);
  if (sinceS >= 0 && sinceS < HISTORY_STEP_S) return history;
  const fixAgeS = position?.kind === 'overhead' ? maxSampleAgeS('overhead', position.delayS) : 0;
  const keptS = Math.max(maxSampleAgeS('camera', camera?.delayS), fixAgeS) + 3 * SERVO_DELAY_S;
  const kept = [pose];
  for (const old of history) {
    const ageS = pose.timeS - old.timeS;
    if (ageS > 0 && ageS < keptS) kept.push(old);
  }
  return kept;
}

function valueAt(history: readonly Pose[], now: Pose, timeS: number): Pose {
  let later = now;
  for (const earlier of history) {
    if (earlier.timeS <= timeS && earlier.timeS < later.timeS) {
      const share = Math.min((timeS - earlier.timeS) / (later.timeS - earlier.timeS), 1);
      return {
        timeS,
        headingRad: earlier.headingRad + (later.headingRad - earlier.headingRad) * share,
        rollRad: earlier.rollRad + (later.rollRad - earlier.rollRad) * share,
        pitchRad: earlier.pitchRad + (later.pitchRad - earlier.pitchRad) * share,
        yawRateRadps: earlier.yawRateRadps,
        panRad: earlier.panRad + (later.panRad - earlier.panRad) * share,
        tiltRad: earlier.tiltRad + (later.tiltRad - earlier.tiltRad) * share,
      };
    }
    later = earlier;
  }
  return later;
}

/** Where the camera pointed when a frame was exposed. */
export interface Exposure {
  readonly hull: Attitude;
  readonly aim: Aim;
  /** How fast hull and turret were turning, which makes any error of timing an error of direction. */
  readonly sweepRadps: number;
  /** How fast the two together turned the lens. */
  readonly lensRadps: number;
}

export function exposureAt(history: readonly Pose[], now: Pose, timeS: number): Exposure {
  const hull = valueAt(history, now, timeS);
  const aim = valueAt(history, now, timeS - SERVO_DELAY_S);
  const panRadps = (hull.panRad - aim.panRad) / SERVO_DELAY_S;
  const lensRadps = panRadps + hull.yawRateRadps;
  return { hull, aim, sweepRadps: Math.abs(panRadps) + Math.abs(lensRadps), lensRadps };
}

function aboutX({ x, y, z }: Vec3, angleRad: number): Vec3 {
  const cos = Math.cos(angleRad);
  const sin = Math.sin(angleRad);
  return { x, y: y * cos - z * sin, z: y * sin + z * cos };
}

function aboutY({ x, y, z }: Vec3, angleRad: number): Vec3 {
  const cos = Math.cos(angleRad);
  const sin = Math.sin(angleRad);
  return { x: x * cos + z * sin, y, z: z * cos - x * sin };
}

function aboutZ({ x, y, z }: Vec3, angleRad: number): Vec3 {
  const cos = Math.cos(angleRad);
  const sin = Math.sin(angleRad);
  return { x: x * cos - y * sin, y: x * sin + y * cos, z };
}

/** From the hull's axes to the gyro's level ones. */
export const toLevel = (hull: Attitude, inBody: Vec3): Vec3 =>
  aboutZ(aboutY(aboutX(inBody, hull.rollRad), hull.pitchRad), hull.headingRad);

/** From the craft's centre to a sighting, in level axes. */
export function offsetOfSighting({ hull, aim }: Exposure, lensM: Vec3, sighting: Sighting): Vec3 {
  const { bearingRad, elevationRad, rangeM } = sighting;
  const flatM = rangeM * Math.cos(elevationRad);
  const fromLens = {
    x: flatM * Math.cos(bearingRad),
    y: flatM * Math.sin(bearingRad),
    z: rangeM * Math.sin(elevationRad),
  };
  const { x, y, z } = aboutZ(aboutY(fromLens, -aim.tiltRad), aim.panRad);
  return toLevel(hull, { x: x + lensM.x, y: y + lensM.y, z: z + lensM.z });
}

/** The servo angles that put the lens axis on a point, which is given from the craft's centre in level axes. */
export function aimAt(hull: Attitude, lensM: Vec3, offsetM: Vec3): Aim {
  const inBody = aboutX(aboutY(aboutZ(offsetM, -hull.headingRad), -hull.pitchRad), -hull.rollRad);
  const x = inBody.x - lensM.x;
  const y = inBody.y - lensM.y;
  return { panRad: Math.atan2(y, x), tiltRad: Math.atan2(inBody.z - lensM.z, Math.sqrt(x * x + y * y)) };
}
