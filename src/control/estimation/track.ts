import type { ControlConfig } from '../config.js';
import { clamp } from '../math/scalar.js';
import { angleOf, cross, dot, length, limit, rotate, scale, ZERO, type Vec2 } from '../math/vector.js';
import type { Sighting } from '../sensing/samples.js';
import type { Candidate, Detections } from './detections.js';
import {
  CAMERA_LAG,
  CURRENT,
  DRAG_SCALE,
  THRUST_SCALE,
  MARKER_OFFSET,
  MARKER_VELOCITY,
  PAN_ERROR,
  restartVector,
  valueOf,
  vectorOf,
  VELOCITY,
} from './filter.js';
import { addVariance, correct, varianceOf, type Draft, type Slopes } from './kalman.js';
import {
  firstSightingNoise,
  learnNoise,
  rangeNoiseM,
  wobbles,
  bearingNoiseRad,
  BEARING_NOISE_RAD,
  type SightingNoise,
} from './sighting-noise.js';

/** The marker that is being looked for. */
export interface WantedMarker {
  readonly id: number;
  /** A marker known to stand still, as home does, shows the craft's own motion and so the current. */
  readonly still: boolean;
}

/** What is known of the marker besides its place and velocity, which are in the filter. */
export interface Track {
  readonly id: number;
  readonly sightings: number;
  /** When the last frame with its direction was exposed, and when the last with its range arrived. */
  readonly seenAtS: number;
  readonly rangedAtS: number;
  readonly last: Sighting;
  readonly heightM: number;
  readonly noise: SightingNoise;
  /** The recent mean innovation along and across the line of sight, in standard deviations. Large in a manoeuvre. */
  readonly bias: Vec2;
}

/** One or two sightings may be a glint. */
const SIGHTINGS_TO_LOCK = 3;
/** How long an unseen marker stays locked, and how long it is predicted. Spray or glare can hide it for two seconds. */
const LOCK_S = 1;
const PREDICT_S = 2.2;

const TIMING_NOISE_S = 0.008;
// Only to keep a division safe.
const MIN_RANGE_M = 0.01;

// The rest were chosen in simulation, on the three presets.
const CLIPPED_NOISE_FACTOR = 3;
// Shares of the craft's top speed, since nobody follows a marker that is much faster.
const MARKER_SPEED_DEVIATION = 0.4;
const MARKER_DRIFT_PER_ROOT_S = 0.03;
const MAX_MARKER_SPEED = 3;
// A marker in somebody's hand changes course at once, and a desk has no thrusters for its noise to shake.
const DESK_DRIFT_MPS_PER_ROOT_S = 0.8;
// A sighting is the marker if it is inside the gate, or else this near in direction, in the picture, or in range.
const GATE_DEVIATIONS = 5;
const NEAR_RAD = 0.12;
const SAME_PLACE_RAD = NEAR_RAD / 4;
const NEAR_RANGE_SHARE = 0.15;
// A track that is not yet locked is given up sooner.
const TENTATIVE_S = 0.4;
// Of the range: how unsure a first sighting is, and the place of a marker that has been lost.
const FIRST_DEVIATION_SHARE = 0.5;
const LOST_DEVIATION_SHARE = 0.3;
// A mean innovation above `fromDeviations` is a manoeuvre. The marker's drift then grows with its square.
const MANOEUVRE = { fromDeviations: 0.7, gain: 5, maxFactor: 1000 };
const WOBBLING_SCALES = { thrust: [0.65, 1.3], drag: [0.9, 1.3] } as const;
// How many frames each running mean covers. The count of sightings stops well above them all.
const MEAN_FRAMES = { height: 8, bias: 15 };
const MAX_COUNTED_SIGHTINGS = 1000;

export const isLocked = (track: Track | null, timeS: number): boolean =>
  track !== null && track.sightings >= SIGHTINGS_TO_LOCK && timeS - track.seenAtS < LOCK_S;

export const isLive = (track: Track, timeS: number): boolean =>
  timeS - track.seenAtS < (track.sightings >= SIGHTINGS_TO_LOCK ? PREDICT_S : TENTATIVE_S);

/** The variance that the marker's velocity gains each second: little while it is as predicted, much when it is not. */
export function markerDriftM2ps3(
  config: ControlConfig,
  track: Track | null,
  wanted: WantedMarker | null,
): number {
  if (!track) return 0;
  const excessDeviations = Math.max(length(track.bias) - MANOEUVRE.fromDeviations, 0);
  const manoeuvreFactor = Math.min((MANOEUVRE.gain * excessDeviations) ** 2, MANOEUVRE.maxFactor);
  const driftMpsPerRootS = config.hasThrusters
    ? MARKER_DRIFT_PER_ROOT_S * config.craft.maxSpeedMps
    : DESK_DRIFT_MPS_PER_ROOT_S;
  return driftMpsPerRootS ** 2 * (wanted?.still ? manoeuvreFactor : 1 + manoeuvreFactor);
}

/** Applies one camera frame to the draft, as of the moment of its exposure. */
export function applyDetections(
  config: ControlConfig,
  draft: Draft,
  track: Track | null,
  wanted: WantedMarker,
  detections: Detections,
): Track | null {
  const live = track !== null && isLive(track, detections.capturedAtS);
  let best: Match | null = null;
  for (const candidate of detections.candidates) {
    const match = compare(config, draft, track, detections, candidate);
    if (!best || match.cost < best.cost) best = match;
  }
  if (!best) return track;
  if (!live) return begin(config, draft, track, wanted, detections, best);

  // A blob that has kept its place in the picture is the same blob, wherever the model has the turret.
  const { sighting } = best.candidate;
  const keptPlace = Math.abs(sighting.bearingRad - track.last.bearingRad) < SAME_PLACE_RAD;
  const onBearing = Math.abs(best.turnRad) < NEAR_RAD;
  const rangeFits =
    Math.abs(best.along.deviations) < GATE_DEVIATIONS ||
    Math.abs(best.along.innovationM) < NEAR_RANGE_SHARE * best.rangeM;
  const bearingFits = onBearing || keptPlace || Math.abs(best.across.deviations) < GATE_DEVIATIONS;
  // After a long gap the lock must be earned again, and the prediction is kept only if the marker is where it says.
  if (detections.capturedAtS - track.seenAtS > LOCK_S) {
    return rangeFits && bearingFits
      ? withSightings(update(config, draft, track, detections, best, true), 1)
      : begin(config, draft, track, wanted, detections, best);
  }
  if (rangeFits ? !bearingFits : !onBearing) return track;
  // A wrong size in the right direction is a marker half hidden, unless it lasts.
  if (!rangeFits && detections.capturedAtS - track.rangedAtS > LOCK_S) {
    return withSightings(begin(config, draft, track, wanted, detections, best), track.sightings);
  }
  return update(config, draft, track, detections, best, rangeFits);
}

// A spread would give the track a new shape, for which V8 would compile the whole filter again.
function withSightings(
  { id, seenAtS, rangedAtS, last, heightM, noise, bias }: Track,
  sightings: number,
): Track {
  return { id, sightings, seenAtS, rangedAtS, last, heightM, noise, bias };
}

interface Reading {
  readonly slopes: Slopes;
  readonly innovationM: number;
  readonly noiseM: number;
  readonly deviations: number;
}

interface Match {
  readonly candidate: Candidate;
  readonly rangeM: number;
  readonly directionRad: number;
  readonly turnRad: number;
  readonly along: Reading;
  readonly across: Reading;
  readonly cost: number;
}

function compare(
  config: ControlConfig,
  draft: Draft,
  track: Track | null,
  { ageS, sweepRadps, lensRadps, panRad }: Detections,
  candidate: Candidate,
): Match {
  const { sighting } = candidate;
  const offsetM = rotate(candidate.offsetM, valueOf(draft, PAN_ERROR) * panRad);
  const now = vectorOf(draft, MARKER_OFFSET);
  const marker = vectorOf(draft, MARKER_VELOCITY);
  const own = vectorOf(draft, VELOCITY);
  const current = vectorOf(draft, CURRENT);
  const then = {
    x: now.x - (marker.x - own.x - current.x) * ageS,
    y: now.y - (marker.y - own.y - current.y) * ageS,
  };
  const expectedM = track ? then : offsetM;
  const rangeM = Math.max(length(expectedM), MIN_RANGE_M);
  const seenM = Math.max(length(offsetM), MIN_RANGE_M);
  const turnRad = Math.atan2(cross(expectedM, offsetM), dot(expectedM, offsetM));

  const read = ({ x, y }: Vec2, errors: Slopes, innovationM: number, noiseM: number): Reading => {
    const slopes: Slopes = [[MARKER_OFFSET, x], [MARKER_OFFSET + 1, y], ...errors];
    return {
      slopes,
      innovationM,
      noiseM,
      deviations: innovationM / Math.sqrt(varianceOf(draft, slopes) + noiseM ** 2),
    };
  };
  const noise = track?.noise ?? firstSightingNoise(config);
  const noiseFactor = sighting.clipped ? CLIPPED_NOISE_FACTOR : 1;
  const toward = scale(expectedM, 1 / rangeM);
  // Noise is even in the blob's size, not in the range. Comparing sizes keeps a far marker from seeming farther.
  const sizeInnovationM = rangeM * Math.max(1 - rangeM / seenM, -1);
  const along = read(toward, [], sizeInnovationM, noiseFactor * rangeNoiseM(noise, rangeM));
  const noiseRad =
    (noiseFactor - 1) * BEARING_NOISE_RAD + bearingNoiseRad(noise) + TIMING_NOISE_S * sweepRadps;
  const across = read(
    { x: -toward.y, y: toward.x },
    [
      [PAN_ERROR, -panRad * rangeM],
      [CAMERA_LAG, lensRadps * rangeM],
    ],
    turnRad * rangeM,
    noiseRad * rangeM,
  );
  // With nothing to go by, the marker is the one that the turret was aimed at.
  const cost = track ? along.deviations ** 2 + across.deviations ** 2 : Math.abs(sighting.bearingRad);
  return { candidate, rangeM, directionRad: angleOf(offsetM), turnRad, along, across, cost };
}

function begin(
  config: ControlConfig,
  draft: Draft,
  last: Track | null,
  wanted: WantedMarker,
  detections: Detections,
  match: Match,
): Track {
  const { offsetM, sighting } = match.candidate;
  // Wide, so that this first sighting, often blurred or cut by the picture's edge, is soon outweighed.
  restartVector(draft, MARKER_OFFSET, offsetM, FIRST_DEVIATION_SHARE * length(offsetM) + MIN_RANGE_M);
  restartMotion(config, draft, wanted);
  return {
    id: wanted.id,
    sightings: 1,
    seenAtS: detections.capturedAtS,
    rangedAtS: detections.capturedAtS + detections.ageS,
    last: sighting,
    heightM: offsetM.z,
    noise: last?.noise ?? firstSightingNoise(config),
    bias: ZERO,
  };
}

function update(
  config: ControlConfig,
  draft: Draft,
  track: Track,
  { capturedAtS, ageS }: Detections,
  { candidate, along, across, rangeM, directionRad }: Match,
  rangeFits: boolean,
): Track {
  const { sighting, offsetM } = candidate;
  // An innovation beyond the gate is a jump of the marker. It must not be blamed on the thrust model.
  if (Math.abs(across.deviations) > GATE_DEVIATIONS) {
    addVariance(draft, MARKER_OFFSET, across.innovationM ** 2);
    addVariance(draft, MARKER_OFFSET + 1, across.innovationM ** 2);
  }
  correct(draft, across.slopes, across.innovationM, across.noiseM ** 2);
  if (rangeFits) correct(draft, along.slopes, along.innovationM, along.noiseM ** 2);
  // The craft answers a lasting error with thrust, which then seems to do nothing. Not much of that may be learnt.
  if (wobbles(track.noise)) {
    draft.mean[THRUST_SCALE] = clamp(valueOf(draft, THRUST_SCALE), ...WOBBLING_SCALES.thrust);
    draft.mean[DRAG_SCALE] = clamp(valueOf(draft, DRAG_SCALE), ...WOBBLING_SCALES.drag);
  }
  const velocity = limit(vectorOf(draft, MARKER_VELOCITY), MAX_MARKER_SPEED * config.craft.maxSpeedMps);
  draft.mean[MARKER_VELOCITY] = velocity.x;
  draft.mean[MARKER_VELOCITY + 1] = velocity.y;

  const sightings = Math.min(track.sightings + 1, MAX_COUNTED_SIGHTINGS);
  const blend = (old: number, value: number, count: number) =>
    old + (value - old) / Math.min(sightings, count);
  // The height goes by the elevation and the filtered range, which is far steadier than one frame's.
  const heightM = (offsetM.z * rangeM) / Math.max(length(offsetM), MIN_RANGE_M);
  const clean = rangeFits && !sighting.clipped && !track.last.clipped;
  return {
    id: track.id,
    sightings,
    seenAtS: capturedAtS,
    rangedAtS: rangeFits ? capturedAtS + ageS : track.rangedAtS,
    last: sighting,
    heightM: blend(track.heightM, heightM, MEAN_FRAMES.height),
    noise: clean
      ? learnNoise(config, track.noise, { capturedAtS, sighting, last: track.last, directionRad })
      : track.noise,
    bias: {
      x: rangeFits ? meanInnovation(track.bias.x, along) : track.bias.x,
      y: meanInnovation(track.bias.y, across),
    },
  };
}

const meanInnovation = (mean: number, { deviations }: Reading): number =>
  mean + (clamp(deviations, -GATE_DEVIATIONS, GATE_DEVIATIONS) - mean) / MEAN_FRAMES.bias;

export function restartMotion(config: ControlConfig, draft: Draft, wanted: WantedMarker | null): void {
  restartVector(
    draft,
    MARKER_VELOCITY,
    ZERO,
    wanted?.still ? 0 : MARKER_SPEED_DEVIATION * config.craft.maxSpeedMps,
  );
}

/** A lost marker is taken to stay where it was last predicted, which is where the search starts. */
export function forgetMotion(draft: Draft, rangeM: number): void {
  restartVector(draft, MARKER_VELOCITY, ZERO, 0);
  restartVector(draft, MARKER_OFFSET, vectorOf(draft, MARKER_OFFSET), LOST_DEVIATION_SHARE * rangeM);
}

/** A marker often sets off just as the craft does. That must not be taken for weak thrusters. */
export function expectMotion(config: ControlConfig, draft: Draft): void {
  const variance = (MARKER_SPEED_DEVIATION * config.craft.maxSpeedMps) ** 2;
  addVariance(draft, MARKER_VELOCITY, variance);
  addVariance(draft, MARKER_VELOCITY + 1, variance);
}
