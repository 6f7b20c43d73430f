import type { ControlConfig, PositionConfig } from '../config.js';
import { toRad, wrapAngle } from '../math/scalar.js';
import {
  add,
  angleOf,
  cross,
  dot,
  length,
  rotate,
  scale,
  subtract,
  ZERO,
  type Vec2,
} from '../math/vector.js';
import { derivedGainsOf } from '../model/derived-gains.js';
import { showsTurn, type Course } from './course-fit.js';
import {
  CURRENT,
  forgetPush,
  forgetScales,
  MAP_TURN,
  POSITION,
  restartVector,
  valueOf,
  vectorOf,
  VELOCITY,
} from './filter.js';
import type { MapFix } from './fixes.js';
import { correct, restart, varianceOf, type Draft } from './kalman.js';
import { doubtYawBias } from './yaw-bias.js';

/** How the map's frame lies, as far as the position source has shown it. */
export interface MapFrame {
  readonly lastM: Vec2;
  readonly lastAtS: number;
  /** False until it is known which way the bow points on the map. A GPS shows that only once the craft moves. */
  readonly aligned: boolean;
  /** Each step on the map, turned back by the course that the model sailed. The sum's angle is the map's turn. */
  readonly stepsM: Vec2;
  /** How far the model sailed meanwhile. A current makes the two differ. */
  readonly sailedM: number;
  readonly rejected: number;
  /** When a heading that had been learnt was last found to be wrong. */
  readonly relearntAtS: number | null;
}

const GATE_DEVIATIONS = 6;
// So many wild fixes in a row mean that the craft was carried elsewhere.
const MAX_REJECTED = 5;
const HEADING_NOISE_RAD = 0.03;
// A measured velocity has none of the fixes' wander, so a shorter run will do. Chosen in simulation.
const DOPPLER_RUN_SHARE = 0.7;
const ALIGNMENT_DEVIATION_RAD = 0.3;
// A GPS measures velocity by Doppler shift, far better than its positions would give it. A guess for a cheap one.
const GPS_VELOCITY_NOISE_MPS = 0.15;
// A receiver smooths its velocity, and is often later than the rig file says. Chosen in simulation.
const GPS_AGE_DEVIATION_S = 0.3;
// Most of a GPS's error wanders slowly. This share of it is new in each fix. A guess.
const GPS_JITTER_SHARE = 0.5;
const MIN_NOISE_M = 0.005;
const LOST_HEADING_RAD = 1;
// The filter corrects a smaller error of heading by itself.
const RELEARN_BEYOND_RAD = toRad(50);
// Of the top speed: how unsure the velocity and the current are when they start afresh. A guess.
const RELEARN_SPEED_SHARE = 0.25;

export interface FixContext {
  readonly ageS: number;
  /** The gyro's heading when the fix was taken. */
  readonly headingRad: number;
  /** How the craft's velocity has been changing since. */
  readonly accelMps2: Vec2;
}

/** How far the craft must move on the map for its heading to show above the noise. */
export const headingRunM = (noiseM: number): number => Math.max(4 * noiseM, 0.3);

/** Applies one fix to the draft. */
export function applyFix(
  config: PositionConfig,
  draft: Draft,
  map: MapFrame | null,
  fix: MapFix,
  { ageS, headingRad, accelMps2 }: FixContext,
): MapFrame {
  const placeM = fix.positionM;
  const turnRad = fix.headingRad !== null ? fix.headingRad - headingRad : null;
  const noiseM = Math.max(config.noiseM, MIN_NOISE_M);
  const next = {
    lastM: placeM,
    lastAtS: fix.capturedAtS,
    aligned: true,
    stepsM: ZERO,
    sailedM: 0,
    rejected: 0,
    relearntAtS: map?.relearntAtS ?? null,
  };

  if (!map?.aligned) {
    restartVector(draft, POSITION, placeM, noiseM);
    if (turnRad !== null) {
      restart(draft, MAP_TURN, wrapAngle(turnRad), HEADING_NOISE_RAD);
      return next;
    }
    const stepsM = map ? add(map.stepsM, stepAlongCourse(draft, map, fix)) : ZERO;
    const sailedM = map
      ? map.sailedM + length(vectorOf(draft, VELOCITY)) * (fix.capturedAtS - map.lastAtS)
      : 0;
    if (length(stepsM) < (fix.velocityMps ? DOPPLER_RUN_SHARE : 1) * headingRunM(noiseM))
      return { ...next, aligned: false, stepsM, sailedM };
    restart(draft, MAP_TURN, angleOf(stepsM), ALIGNMENT_DEVIATION_RAD);
    return next;
  }

  if (!correctPosition(draft, placeM, noiseM, config.kind === 'gps' ? GPS_JITTER_SHARE : 1, ageS)) {
    if (map.rejected < MAX_REJECTED) return { ...map, rejected: map.rejected + 1 };
    restartVector(draft, POSITION, placeM, noiseM);
    restartVector(draft, VELOCITY, vectorOf(draft, VELOCITY), 0.5);
  }
  if (turnRad !== null) {
    correct(draft, [[MAP_TURN, 1]], wrapAngle(turnRad - valueOf(draft, MAP_TURN)), HEADING_NOISE_RAD ** 2);
  }
  if (fix.velocityMps) correctVelocity(draft, fix.velocityMps, ageS, accelMps2);
  // A craft that has long lain idle shows a GPS nothing of its heading, and the gyro has drifted meanwhile.
  return varianceOf(draft, [[MAP_TURN, 1]]) > LOST_HEADING_RAD ** 2 ? { ...next, aligned: false } : next;
}

/** Starts the filter's idea of the heading afresh if the course fit is sure of another. */
export function relearnHeading(
  config: ControlConfig,
  draft: Draft,
  map: MapFrame,
  course: Course | null,
  reckonedMps: Vec2,
): MapFrame {
  if (!showsTurn(course)) return map;
  if (map.aligned && Math.abs(wrapAngle(course.turnRad - valueOf(draft, MAP_TURN))) < RELEARN_BEYOND_RAD)
    return map;
  restart(draft, MAP_TURN, course.turnRad, ALIGNMENT_DEVIATION_RAD);
  restartVector(draft, POSITION, map.lastM, Math.max(config.position?.noiseM ?? 0, MIN_NOISE_M));
  forgetWhatHeadingTaught(config, draft, reckonedMps, rotate(course.driftMps, -course.turnRad));
  if (map.aligned) doubtYawBias(draft);
  return { ...map, aligned: true, rejected: 0, relearntAtS: map.aligned ? map.lastAtS : null };
}

/** A filter with a wrong heading blames the current, the wind and the thrusters. This goes back to dead reckoning. */
export function forgetWhatHeadingTaught(
  config: ControlConfig,
  draft: Draft,
  reckonedMps: Vec2,
  driftMps: Vec2,
): void {
  const deviationMps = RELEARN_SPEED_SHARE * config.craft.maxSpeedMps;
  // Nothing carries a craft with no drag, so its drift is velocity that dead reckoning has missed.
  const { glides } = derivedGainsOf(config);
  restartVector(draft, VELOCITY, glides ? add(reckonedMps, driftMps) : reckonedMps, deviationMps);
  if (!glides) restartVector(draft, CURRENT, driftMps, deviationMps);
  forgetScales(draft);
  forgetPush(config, draft);
}

const groundVelocityOf = (draft: Draft): Vec2 => add(vectorOf(draft, VELOCITY), vectorOf(draft, CURRENT));

function stepAlongCourse(draft: Draft, map: MapFrame, fix: MapFix): Vec2 {
  const spanS = fix.capturedAtS - map.lastAtS;
  const velocity = vectorOf(draft, VELOCITY);
  // A measured velocity neither wanders nor jumps.
  const stepM = fix.velocityMps ? scale(fix.velocityMps, spanS) : subtract(fix.positionM, map.lastM);
  // Drifting, and the wander of the fixes at rest, say nothing of the heading.
  const speedMps = length(velocity);
  if (speedMps < 0.05 || spanS > 2) return ZERO;
  return { x: dot(velocity, stepM) / speedMps, y: cross(velocity, stepM) / speedMps };
}

/** False, with nothing changed, if the fix is too far off to believe. */
function correctPosition(
  draft: Draft,
  placeM: Vec2,
  noiseM: number,
  jitterShare: number,
  ageS: number,
): boolean {
  const sinceM = scale(rotate(groundVelocityOf(draft), valueOf(draft, MAP_TURN)), ageS);
  const nowM = add(placeM, sinceM);
  const varianceM2 =
    varianceOf(draft, [[POSITION, 1]]) + varianceOf(draft, [[POSITION + 1, 1]]) + noiseM ** 2;
  if (length(subtract(nowM, vectorOf(draft, POSITION))) > GATE_DEVIATIONS * Math.sqrt(varianceM2) + 0.1)
    return false;
  correct(draft, [[POSITION, 1]], nowM.x - valueOf(draft, POSITION), (jitterShare * noiseM) ** 2);
  correct(draft, [[POSITION + 1, 1]], nowM.y - valueOf(draft, POSITION + 1), (jitterShare * noiseM) ** 2);
  return true;
}

function correctVelocity(draft: Draft, measuredMps: Vec2, ageS: number, accelMps2: Vec2): void {
  const varianceM2ps2 = GPS_VELOCITY_NOISE_MPS ** 2 + (GPS_AGE_DEVIATION_S * length(accelMps2)) ** 2;
  for (const axis of [0, 1]) {
    const measured = rotate(measuredMps, -valueOf(draft, MAP_TURN));
    const expected = subtract(groundVelocityOf(draft), scale(accelMps2, ageS));
    const slopes = [
      [VELOCITY + axis, 1],
      [CURRENT + axis, 1],
      [MAP_TURN, axis === 0 ? -expected.y : expected.x],
    ] as const;
    const innovationMps = axis === 0 ? measured.x - expected.x : measured.y - expected.y;
    correct(draft, slopes, innovationMps, varianceM2ps2);
  }
}
