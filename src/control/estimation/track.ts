import type { ControlConfig } from '../config.js';
import { clamp } from '../math/scalar.js';
import { cross, dot, length, limit, scale, ZERO, type Vec2 } from '../math/vector.js';
import type { Sighting } from '../sensing/samples.js';
import type { Candidate, Detections } from './detections.js';
import { CURRENT, MARKER_OFFSET, MARKER_VELOCITY, restartVector, vectorOf, VELOCITY } from './filter.js';
import { addVariance, correct, varianceOf, type Draft, type Slopes } from './kalman.js';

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
  /** The noise of one over the range, which is the blob's size in other units, and so the same at any distance. */
  readonly noisePerM: number;
  /** The recent mean innovation along and across the line of sight, in standard deviations. Large in a manoeuvre. */
  readonly bias: Vec2;
}

/** One or two sightings may be a glint. */
const SIGHTINGS_TO_LOCK = 3;
/** How long an unseen marker is predicted before it counts as lost. */
const PREDICT_S = 1;

// Mostly the servo's dead band; a pixel is less.
const BEARING_NOISE_RAD = 0.008;
const TIMING_NOISE_S = 0.008;
// A marker some 45 pixels wide at the standoff, measured to a pixel. The true value is learnt from there.
const RANGE_NOISE_AT_STANDOFF = 0.02;
// The mean size of the difference of two normal values, in their deviations: 2 over the root of pi.
const MEAN_DIFFERENCE_DEVIATIONS = 1.13;
// Only to keep a division safe.
const MIN_RANGE_M = 0.01;

// The rest were chosen in simulation, on the three presets.
const CLIPPED_NOISE_FACTOR = 3;
// Shares of the craft's top speed, since nobody follows a marker that is much faster.
const MARKER_SPEED_DEVIATION = 0.4;
const MARKER_DRIFT_PER_ROOT_S = 0.03;
const MAX_MARKER_SPEED = 3;
// A sighting is the marker if it is inside the gate, or else this near in direction, in the picture, or in range.
const GATE_DEVIATIONS = 5;
const NEAR_RAD = 0.12;
const SAME_PLACE_RAD = NEAR_RAD / 4;
const NEAR_RANGE_SHARE = 0.15;
// Of PREDICT_S: a track that is not yet locked is given up sooner.
const TENTATIVE_SHARE = 0.4;
// Of the range: how unsure a first sighting is, and the place of a marker that has been lost.
const FIRST_DEVIATION_SHARE = 0.5;
const LOST_DEVIATION_SHARE = 0.3;
// A mean innovation above `fromDeviations` is a manoeuvre. The marker's drift then grows with its square.
const MANOEUVRE = { fromDeviations: 0.7, gain: 5, maxFactor: 1000 };
// How many frames each running mean covers. The count of sightings stops well above them all.
const MEAN_FRAMES = { height: 8, bias: 15, noise: 60 };
const MAX_COUNTED_SIGHTINGS = 1000;
// One frame's noise counts as at most this many times the learnt noise, which stays above a share of the first.
const MAX_NOISE_STEP = 4;
const MIN_NOISE_SHARE = 0.4;

export const isLocked = (track: Track | null, timeS: number): boolean =>
  track !== null && track.sightings >= SIGHTINGS_TO_LOCK && timeS - track.seenAtS < PREDICT_S;

export const isLive = (track: Track, timeS: number): boolean =>
  timeS - track.seenAtS < (track.sightings >= SIGHTINGS_TO_LOCK ? PREDICT_S : TENTATIVE_SHARE * PREDICT_S);

/** The variance that the marker's velocity gains each second: little while it is as predicted, much when it is not. */
export function markerDriftM2ps3(
  config: ControlConfig,
  track: Track | null,
  wanted: WantedMarker | null,
): number {
  if (!track) return 0;
  const excessDeviations = Math.max(length(track.bias) - MANOEUVRE.fromDeviations, 0);
  const manoeuvreFactor = Math.min((MANOEUVRE.gain * excessDeviations) ** 2, MANOEUVRE.maxFactor);
  return (
    (MARKER_DRIFT_PER_ROOT_S * config.craft.maxSpeedMps) ** 2 *
    (wanted?.still ? manoeuvreFactor : 1 + manoeuvreFactor)
  );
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
  if (!live) return begin(config, draft, wanted, detections, best);

  // A blob that has kept its place in the picture is the same blob, wherever the model has the turret.
  const { sighting } = best.candidate;
  const keptPlace = Math.abs(sighting.bearingRad - track.last.bearingRad) < SAME_PLACE_RAD;
  const onBearing = Math.abs(best.turnRad) < NEAR_RAD;
  const rangeFits =
    Math.abs(best.along.deviations) < GATE_DEVIATIONS ||
    Math.abs(best.along.innovationM) < NEAR_RANGE_SHARE * best.rangeM;
  const bearingFits = onBearing || keptPlace || Math.abs(best.across.deviations) < GATE_DEVIATIONS;
  if (rangeFits ? !bearingFits : !onBearing) return track;
  // A wrong size in the right direction is a marker half hidden, unless it lasts.
  if (!rangeFits && detections.capturedAtS - track.rangedAtS > PREDICT_S) {
    return { ...begin(config, draft, wanted, detections, best), sightings: track.sightings };
  }
  return update(config, draft, track, detections, best, rangeFits);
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
  readonly turnRad: number;
  readonly along: Reading;
  readonly across: Reading;
  readonly cost: number;
}

const firstNoisePerM = (config: ControlConfig): number => RANGE_NOISE_AT_STANDOFF / config.follow.standoffM;

function compare(
  config: ControlConfig,
  draft: Draft,
  track: Track | null,
  { ageS, sweepRadps }: Detections,
  candidate: Candidate,
): Match {
  const { offsetM, sighting } = candidate;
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

  const read = ({ x, y }: Vec2, innovationM: number, noiseM: number): Reading => {
    const slopes: Slopes = [
      [MARKER_OFFSET, x],
      [MARKER_OFFSET + 1, y],
    ];
    return {
      slopes,
      innovationM,
      noiseM,
      deviations: innovationM / Math.sqrt(varianceOf(draft, slopes) + noiseM ** 2),
    };
  };
  const noiseFactor = sighting.clipped ? CLIPPED_NOISE_FACTOR : 1;
  const toward = scale(expectedM, 1 / rangeM);
  // Noise is even in the blob's size, not in the range. Comparing sizes keeps a far marker from seeming farther.
  const sizeInnovationM = rangeM * Math.max(1 - rangeM / seenM, -1);
  const along = read(
    toward,
    sizeInnovationM,
    noiseFactor * (track?.noisePerM ?? firstNoisePerM(config)) * rangeM ** 2,
  );
  const bearingNoiseRad = noiseFactor * BEARING_NOISE_RAD + TIMING_NOISE_S * sweepRadps;
  const across = read({ x: -toward.y, y: toward.x }, turnRad * rangeM, bearingNoiseRad * rangeM);
  // With nothing to go by, the marker is the one that the turret was aimed at.
  const cost = track ? along.deviations ** 2 + across.deviations ** 2 : Math.abs(sighting.bearingRad);
  return { candidate, rangeM, turnRad, along, across, cost };
}

function begin(
  config: ControlConfig,
  draft: Draft,
  wanted: WantedMarker,
  detections: Detections,
  match: Match,
): Track {
  const { offsetM, sighting } = match.candidate;
  // Wide, so that this first sighting, often blurred or cut by the picture's edge, is soon outweighed.
  restartVector(draft, MARKER_OFFSET, offsetM, FIRST_DEVIATION_SHARE * length(offsetM) + MIN_RANGE_M);
  restartVector(
    draft,
    MARKER_VELOCITY,
    ZERO,
    wanted.still ? 0 : MARKER_SPEED_DEVIATION * config.craft.maxSpeedMps,
  );
  return {
    id: wanted.id,
    sightings: 1,
    seenAtS: detections.capturedAtS,
    rangedAtS: detections.capturedAtS + detections.ageS,
    last: sighting,
    heightM: offsetM.z,
    noisePerM: firstNoisePerM(config),
    bias: ZERO,
  };
}

function update(
  config: ControlConfig,
  draft: Draft,
  track: Track,
  { capturedAtS, ageS }: Detections,
  { candidate, along, across, rangeM }: Match,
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
    noisePerM: clean ? learnNoise(config, track, sighting) : track.noisePerM,
    bias: {
      x: rangeFits ? meanInnovation(track.bias.x, along) : track.bias.x,
      y: meanInnovation(track.bias.y, across),
    },
  };
}

const meanInnovation = (mean: number, { deviations }: Reading): number =>
  mean + (clamp(deviations, -GATE_DEVIATIONS, GATE_DEVIATIONS) - mean) / MEAN_FRAMES.bias;

/** From one frame to the next the range hardly changes, so the difference is nearly all noise. */
function learnNoise(config: ControlConfig, { noisePerM, last }: Track, sighting: Sighting): number {
  const samplePerM = Math.min(
    Math.abs(1 / sighting.rangeM - 1 / last.rangeM) / MEAN_DIFFERENCE_DEVIATIONS,
    MAX_NOISE_STEP * noisePerM,
  );
  return Math.max(
    noisePerM + (samplePerM - noisePerM) / MEAN_FRAMES.noise,
    MIN_NOISE_SHARE * firstNoisePerM(config),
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
