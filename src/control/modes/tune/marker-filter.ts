import type { ControlConfig } from '../../config.js';
import type { Motion } from '../../estimation/motion.js';
import type { Aim } from '../../estimation/pose.js';
import type { ModeInput } from '../../guidance/mode-input.js';
import { lagToward, wrapAngle } from '../../math/scalar.js';
import {
  add,
  angleOf,
  fromAngle,
  length,
  rotate,
  scale,
  subtract,
  ZERO,
  type Vec2,
} from '../../math/vector.js';
import type { Sighting } from '../../sensing/samples.js';

// The other modes navigate by the thrust model. That model is the unknown here, so this
// filter knows nothing of the craft: it carries the accelerometer forward and corrects it by the camera.

export interface MarkerFilter {
  /** From the craft to the marker, in the frame of the IMU's heading. */
  readonly toMarkerM: Vec2;
  readonly velocityMps: Vec2;
  /** Where the camera pointed when the frames now arriving were exposed. */
  readonly axisRad: number;
  readonly elevationRad: number;
  readonly frames: number;
  readonly seenAtS: number;
}

export const NOTHING_SEEN: MarkerFilter = {
  toMarkerM: ZERO,
  velocityMps: ZERO,
  axisRad: 0,
  elevationRad: 0,
  frames: 0,
  seenAtS: 0,
};

/** Quick enough to cancel the accelerometer's tilt error, slow enough to smooth a range that is 5% noise. */
const BANDWIDTH_RADPS = 1.8;
/** A typical camera's delay. Only the aim depends on it, not the fit. */
const FRAME_AGE_S = 0.04;
/** A sighting further than this share of the range from where the marker should be is something else. */
const GATE = 0.45;
/** The craft coasts on while nothing is seen, so the gate widens. Chosen in simulation. */
const GATE_GROWTH_PER_S = 0.3;
/** Longer than a few dropped frames. */
const BLIND_S = 0.25;
/** About how long a small boat coasts. */
const BLIND_COAST_S = 1;

export const isBlind = ({ seenAtS }: MarkerFilter, { timeS }: ModeInput): boolean =>
  timeS - seenAtS > BLIND_S;

export function stepMarkerFilter(
  config: ControlConfig,
  filter: MarkerFilter,
  input: ModeInput,
  motion: Motion,
  servos: Aim,
): MarkerFilter {
  const { dtS, timeS } = input;
  const lookingRad = motion.headingRad + servos.panRad;
  const axisRad = filter.frames === 0 ? lookingRad : lagToward(filter.axisRad, lookingRad, FRAME_AGE_S, dtS);
  let { toMarkerM, velocityMps, elevationRad, frames, seenAtS } = filter;
  if (frames > 0) {
    // With no camera to check it, a cheap accelerometer's offset would soon turn the turret away from the marker.
    const accelMps2 = isBlind(filter, input)
      ? scale(velocityMps, -1 / BLIND_COAST_S)
      : rotate(motion.accelMps2, motion.headingRad);
    velocityMps = add(velocityMps, scale(accelMps2, dtS));
    toMarkerM = subtract(toMarkerM, scale(velocityMps, dtS));
  }

  const place = (sighting: Sighting): Vec2 =>
    add(
      rotate(config.camera?.offsetM ?? ZERO, motion.headingRad),
      fromAngle(
        axisRad + sighting.bearingRad,
        sighting.rangeM * Math.cos(servos.tiltRad + sighting.elevationRad),
      ),
    );

  for (const frame of input.frames) {
    let best: { sighting: Sighting; errorM: Vec2 } | null = null;
    for (const sighting of frame.sightings) {
      if (sighting.id !== config.follow.markerId || sighting.clipped) continue;
      const errorM = subtract(place(sighting), toMarkerM);
      if (!best || length(errorM) < length(best.errorM)) best = { sighting, errorM };
    }
    const gate = GATE + GATE_GROWTH_PER_S * (timeS - seenAtS);
    if (!best || (frames > 0 && length(best.errorM) > gate * length(toMarkerM))) continue;
    const gapS = frames === 0 ? 0 : Math.min(timeS - seenAtS, 0.2);
    frames++;
    // The first frames are simply averaged.
    const share = Math.max(1 / frames, 1.6 * BANDWIDTH_RADPS * gapS);
    toMarkerM = add(toMarkerM, scale(best.errorM, share));
    velocityMps = subtract(velocityMps, scale(best.errorM, BANDWIDTH_RADPS ** 2 * gapS));
    const seenRad = servos.tiltRad + best.sighting.elevationRad;
    elevationRad = frames === 1 ? seenRad : lagToward(elevationRad, seenRad, 0.4, gapS);
    seenAtS = timeS;
  }
  return { toMarkerM, velocityMps, axisRad, elevationRad, frames, seenAtS };
}

/** From the bow, left positive. */
export const bearingOf = (filter: MarkerFilter, motion: Motion): number =>
  wrapAngle(angleOf(filter.toMarkerM) - motion.headingRad);
