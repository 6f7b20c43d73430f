import type { ModeName } from '../../control/inputs.js';
import { toDeg, wrapAngle } from '../../control/math/scalar.js';
import { distance, type Vec2 } from '../../control/math/vector.js';
import type { Status } from '../../control/outputs.js';
import type { Curve } from '../../control/paths/curve.js';
import { outsideFencesM, type Fences } from '../../control/paths/fence.js';
import type { MarkerTruth, Truth } from '../world/truth.js';
import { AlongRoute } from './along-route.js';

/** One look at a run. */
export interface Sample {
  /** Since the check's `from_s`. */
  readonly timeS: number;
  readonly truth: Truth;
  readonly marker: MarkerTruth | undefined;
}

export interface Context {
  readonly standoffM: number;
  readonly startM: Vec2;
  readonly path: Curve | null;
  readonly routeM: readonly Vec2[];
  readonly fences: Fences;
  /** The check's own upper limit, in metres if it is a distance. */
  readonly atMost: number;
  readonly mode: ModeName | undefined;
  /** For what exists only in the controller: its mode, fuel and health. Never for where anything is. */
  status(): Status;
  pointsToFly(): number;
}

/** Takes each sample in turn, and returns the value so far: null while there is none. */
export type Meter = (sample: Sample) => number | null;

export interface Measure {
  readonly unit: 'distance' | 's' | 'deg' | 'm/s' | '';
  readonly start: (context: Context) => Meter;
}

/** Within this share of the standoff, the craft is on station. */
const ON_STATION = 0.1;
// A craft at speed covers far less of a path than this between two samples.
const PATH_WINDOW_M = 0.5;

function fold(combine: (a: number, b: number) => number, meter: Meter): Meter {
  let result: number | null = null;
  return (sample) => {
    const value = meter(sample);
    if (value !== null) result = result === null ? value : combine(result, value);
    return result;
  };
}

function mean(meter: Meter): Meter {
  let sum = 0;
  let count = 0;
  return (sample) => {
    const value = meter(sample);
    if (value !== null) {
      sum += value;
      count++;
    }
    return count > 0 ? sum / count : null;
  };
}

const mapped =
  (meter: Meter, change: (value: number) => number): Meter =>
  (sample) => {
    const value = meter(sample);
    return value === null ? null : change(value);
  };

const rms = (meter: Meter): Meter => mapped(mean(mapped(meter, (value) => value * value)), Math.sqrt);

/** When something became true for good; null if it is not true now. */
function trueSince(holds: (sample: Sample) => boolean): Meter {
  let sinceS: number | null = null;
  return (sample) => (sinceS = holds(sample) ? (sinceS ?? sample.timeS) : null);
}

function timeWhile(holds: (sample: Sample) => boolean): Meter {
  let totalS = 0;
  let lastS = 0;
  return (sample) => {
    if (holds(sample)) totalS += sample.timeS - lastS;
    lastS = sample.timeS;
    return totalS;
  };
}

const range: Meter = ({ marker }) => marker?.rangeM ?? null;

function inViewOnceFound(): Meter {
  let found = false;
  return mean(({ marker }) => {
    found ||= marker?.inView ?? false;
    return found ? Number(marker?.inView) : null;
  });
}

/** How far the craft has gone round the marker, either way. */
function circled(): Meter {
  let lastRad: number | null = null;
  let sweptRad = 0;
  return fold(Math.max, ({ marker, truth }) => {
    if (!marker) return null;
    const directionRad = truth.headingRad + marker.bearingRad;
    sweptRad += wrapAngle(directionRad - (lastRad ?? directionRad));
    lastRad = directionRad;
    return toDeg(Math.abs(sweptRad));
  });
}

/** Follows the craft along the path, from when it first comes within `joinM` of it. */
function alongPath(path: Curve | null, joinM: number, read: (offM: number, goneM: number) => number): Meter {
  let joinedAtM: number | null = null;
  let alongM = 0;
  return ({ truth: { positionM } }) => {
    if (!path) return null;
    const window = { fromM: alongM - PATH_WINDOW_M, toM: alongM + PATH_WINDOW_M };
    alongM = path.nearestAlongM(positionM, joinedAtM === null ? undefined : window);
    const offM = distance(positionM, path.at(alongM).positionM);
    if (offM <= joinM) joinedAtM ??= alongM;
    return joinedAtM === null ? null : read(offM, alongM - joinedAtM);
  };
}

function offRoute({ routeM, standoffM }: Context): Meter {
  const route = new AlongRoute(routeM, standoffM);
  return ({ truth }) => route.look(truth.positionM);
}

function waypointsMissed({ routeM, standoffM }: Context): Meter {
  const route = new AlongRoute(routeM, standoffM);
  return ({ truth }) => {
    route.look(truth.positionM);
    return routeM.length > 0 ? route.pointsLeft : null;
  };
}

const outsideFence =
  ({ fences }: Context): Meter =>
  ({ truth }) =>
    (fences.fence ?? fences.polygon) && outsideFencesM(fences, truth.positionM);

const fromStart =
  ({ startM }: Context): Meter =>
  ({ truth }) =>
    distance(truth.positionM, startM);

/** The most by which a distance has grown again after being at its least. */
function regained(meter: Meter): Meter {
  let least = Infinity;
  return fold(
    Math.max,
    mapped(meter, (value) => value - (least = Math.min(least, value))),
  );
}

/** How often the two motors, taken together, are told to turn the other way. A rest between does not hide it. */
function reversalsPerMinute(): Meter {
  const directions = { left: 0, right: 0 };
  let count = 0;
  return ({ timeS, truth }) => {
    for (const side of ['left', 'right'] as const) {
      const direction = Math.sign(truth[side].throttle);
      if (direction * directions[side] < 0) count++;
      if (direction !== 0) directions[side] = direction;
    }
    return timeS > 0 ? (60 * count) / timeS : null;
  };
}

export const MARKER_MEASURES = {
  closest: { unit: 'distance', start: () => fold(Math.min, range) },
  farthest: { unit: 'distance', start: () => fold(Math.max, range) },
  'final-range': { unit: 'distance', start: () => range },
  'range-error': {
    unit: 'distance',
    start: ({ standoffM }) => rms(mapped(range, (rangeM) => rangeM - standoffM)),
  },
  'on-station-by': {
    unit: 's',
    start: ({ standoffM }) =>
      trueSince(({ marker }) => !!marker && Math.abs(marker.rangeM - standoffM) <= ON_STATION * standoffM),
  },
  'in-view': { unit: '', start: inViewOnceFound },
  'aim-error': { unit: 'deg', start: () => rms(({ marker }) => (marker ? toDeg(marker.aimErrorRad) : null)) },
  circled: { unit: 'deg', start: circled },
} as const satisfies Record<string, Measure>;

export const MEASURES = {
  ...MARKER_MEASURES,
  'cross-track': {
    unit: 'distance',
    start: ({ path, atMost }) => rms(alongPath(path, atMost, (offM) => offM)),
  },
  'farthest-from-path': {
    unit: 'distance',
    start: ({ path }) =>
      fold(
        Math.max,
        alongPath(path, Infinity, (offM) => offM),
      ),
  },
  laps: {
    unit: '',
    start: ({ path, standoffM }) =>
      alongPath(path, standoffM / 2, (_, goneM) => Math.abs(goneM) / (path?.lengthM ?? 1)),
  },
  'route-error': { unit: 'distance', start: (context) => rms(offRoute(context)) },
  'farthest-from-route': { unit: 'distance', start: (context) => fold(Math.max, offRoute(context)) },
  'waypoints-missed': { unit: '', start: waypointsMissed },
  'outside-fence': { unit: 'distance', start: (context) => fold(Math.max, outsideFence(context)) },
  'farthest-from-start': { unit: 'distance', start: (context) => fold(Math.max, fromStart(context)) },
  'final-from-start': { unit: 'distance', start: fromStart },
  'rms-from-start': { unit: 'distance', start: (context) => rms(fromStart(context)) },
  'ground-lost': { unit: 'distance', start: (context) => regained(fromStart(context)) },
  'top-speed': { unit: 'm/s', start: () => fold(Math.max, ({ truth }) => truth.speedMps) },
  'heading-change': {
    unit: 'deg',
    start() {
      let firstRad: number | undefined;
      return fold(Math.max, ({ truth }) =>
        toDeg(Math.abs(truth.headingRad - (firstRad ??= truth.headingRad))),
      );
    },
  },
  'thrust-time': { unit: 's', start: () => timeWhile(({ truth }) => !truth.escsNeutral) },
  'stopped-by': { unit: 's', start: () => trueSince(({ truth }) => truth.escsNeutral) },
  reversals: { unit: '', start: reversalsPerMinute },
  collisions: { unit: '', start: () => (sample) => sample.truth.collisions },
  'points-missed': { unit: '', start: (context) => () => context.pointsToFly() },
  'time-in-mode': { unit: 's', start: (context) => timeWhile(() => context.status().mode === context.mode) },
  health: { unit: '', start: (context) => () => context.status().health },
  fuel: { unit: '', start: (context) => () => context.status().fuel },
} as const satisfies Record<string, Measure>;

export type MeasureName = keyof typeof MEASURES;
export const MEASURE_NAMES = Object.keys(MEASURES) as [MeasureName, ...MeasureName[]];
