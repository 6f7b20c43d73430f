import type { ControlConfig } from '../config.js';
import { drivenVelocityMps } from '../estimation/dead-reckoning.js';
import type { StateEstimate } from '../estimation/estimator.js';
import { add, length, scale, ZERO, type Vec2 } from '../math/vector.js';
import { derivedGainsOf } from '../model/derived-gains.js';
import type { Sighting } from '../sensing/samples.js';
import type { Sensed } from '../sensing/sense.js';
import type { Objective } from './progress.js';

// A script that has hung may go on sending its last line. The same values are right for a still scene, so they count
// against a sensor only while the thrust and the gyro say that the scene must have changed.

/** What has happened since a sensor's values last changed. */
interface Repeat {
  readonly values: readonly number[];
  /** It fades, so that a slow drift of dead reckoning never adds up. */
  readonly travelM: Vec2;
  readonly fromHeadingRad: number;
  readonly thrustS: number;
  /** It stays set until the values change. */
  readonly frozen: boolean;
}

export interface FrozenMonitor {
  readonly sighting: Repeat | null;
  /** A tracker may go on giving a live direction with a dead range. */
  readonly range: Repeat | null;
  readonly position: Repeat | null;
  /** When the newest fix was taken. */
  readonly fixAtS: number | null;
}

// All chosen in simulation.
const TRAVEL_FADES_S = 12;
const TURNED_RAD = 1;
// Of the range. A marker that is only three pixels wide has changed its size by then.
const TRAVEL_RANGE_SHARE = 0.4;
// Of the standoff. Nearer to it than this, a steady range is what the craft is working for.
const AT_STANDOFF_SHARE = 0.15;
// Beyond this, a live marker's direction changes long before its size does.
const FAR_STANDOFFS = 4;
const TRAVEL_DEVIATIONS = 4;
const TRAVEL_STANDOFFS = 0.5;
const MAX_THRUST_S = 20;
// A craft with no drag is never quite still, and may be gliding off all the while.
const MAX_GLIDING_THRUST_S = 12;

export const NOTHING_FROZEN: FrozenMonitor = { sighting: null, range: null, position: null, fixAtS: null };

export function stepFrozen(
  config: ControlConfig,
  last: FrozenMonitor,
  sensed: Sensed,
  estimate: StateEstimate,
  objective: Objective | null,
): FrozenMonitor {
  const { position, camera, follow } = config;
  const { pose, marker, thrustN } = estimate;
  const { dtS } = sensed;
  const velocityMps = drivenVelocityMps(estimate.reckoning);

  function step(
    repeat: Repeat | null,
    values: readonly number[],
    isProof: (since: Repeat) => boolean,
  ): Repeat {
    if (!repeat || values.some((value, at) => value !== repeat.values[at])) {
      return { values, travelM: ZERO, fromHeadingRad: pose.headingRad, thrustS: 0, frozen: false };
    }
    const travelM = add(scale(repeat.travelM, 1 - dtS / TRAVEL_FADES_S), scale(velocityMps, dtS));
    const thrustS = repeat.thrustS + (objective && (thrustN.left !== 0 || thrustN.right !== 0) ? dtS : 0);
    const { fromHeadingRad, frozen } = repeat;
    const next = { values: repeat.values, travelM, fromHeadingRad, thrustS, frozen };
    return next.frozen || !isProof(next) ? next : { ...next, frozen: true };
  }
  const turned = (since: Repeat) =>
    since.thrustS > 0 && Math.abs(pose.headingRad - since.fromHeadingRad) > TURNED_RAD;

  let { sighting, range } = NOTHING_FROZEN;
  const seen = marker && newestSighting(sensed, marker.id);
  const values = seen ? [seen.rangeM, seen.bearingRad, seen.elevationRad] : last.sighting?.values;
  if (camera && values && seen !== null && sensed.state.health.camera.freshness === 'fresh') {
    const [rangeM = 0] = values;
    // Whole pixels often repeat, so a camera that vouches for each frame is given far longer.
    const minTravelM = camera.countsFrames
      ? FAR_STANDOFFS * follow.standoffM
      : TRAVEL_RANGE_SHARE * Math.min(rangeM, FAR_STANDOFFS * follow.standoffM);
    const maxThrustS = derivedGainsOf(config).glides ? MAX_GLIDING_THRUST_S : Infinity;
    sighting = step(
      last.sighting,
      values,
      (since) => length(since.travelM) > minTravelM || turned(since) || since.thrustS > maxThrustS,
    );
    const closes =
      !camera.countsFrames &&
      objective?.kind === 'marker' &&
      Math.abs(rangeM / objective.standoffM - 1) > AT_STANDOFF_SHARE;
    range = step(
      last.range,
      [rangeM],
      (since) => closes && length(since.travelM) > TRAVEL_RANGE_SHARE * rangeM,
    );
  }

  const { fix } = sensed.state;
  if (!fix || !position) return { sighting, range, position: null, fixAtS: null };
  // Waiting for the next fix is no repeat, however far a quick craft goes meanwhile.
  const isNew = fix.capturedAtS !== last.fixAtS;
  const minTravelM = Math.max(TRAVEL_DEVIATIONS * position.noiseM, TRAVEL_STANDOFFS * follow.standoffM);
  const place =
    fix.kind === 'earth' ? [fix.place.latRad, fix.place.lonRad] : [fix.positionM.x, fix.positionM.y];
  return {
    sighting,
    range,
    position: step(
      last.position,
      place,
      (since) => isNew && (length(since.travelM) > minTravelM || since.thrustS > MAX_THRUST_S),
    ),
    fixAtS: fix.capturedAtS,
  };
}

/** Null if this tick's frame lacks the marker, and undefined if there is no new frame. */
function newestSighting({ frames }: Sensed, id: number): Sighting | null | undefined {
  const frame = frames.at(-1);
  return frame && (frame.sightings.find((sighting) => sighting.id === id) ?? null);
}
