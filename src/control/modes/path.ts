import type { ControlConfig, PathShape } from '../config.js';
import type { StateEstimate } from '../estimation/estimator.js';
import { offsetTo } from '../estimation/own-motion.js';
import {
  bendSpeedMps,
  MIN_SPEED_SHARE,
  PLAN_EVERY_S,
  slowingFrom,
  trackLine,
} from '../guidance/cross-track.js';
import { findingHeading } from '../guidance/goto.js';
import type { ModeInput } from '../guidance/mode-input.js';
import { formatDistance } from '../guidance/route-check.js';
import { ended, OPERATOR_AIMS, STOP, type Stepped } from '../guidance/setpoints.js';
import { INITIAL_VELOCITY, type VelocityState } from '../guidance/velocity.js';
import { clamp } from '../math/scalar.js';
import { distance, dot, length, rotate } from '../math/vector.js';
import { stoppingProblem } from '../model/stopping.js';
import type { Curve } from '../paths/curve.js';
import { curveOnMap } from '../paths/on-map.js';
import { followMarker, type Mode } from './mode.js';

export interface PathState {
  /** The craft's place along the curve, and where its laps count from. Null until it has one. */
  readonly place: { readonly alongM: number; readonly joinedAtM: number } | null;
  /** The speed that the bends ahead allow, and when that was last worked out. */
  readonly speedMps: number;
  readonly plannedAtS: number;
  readonly velocity: VelocityState;
}

// All chosen in simulation, on the three presets.
const LOOK_AHEAD_POINTS = 8;
// The craft's place on the curve may slide at this many times its top speed, which allows for a current.
const MAX_SLIDE_TOP_SPEEDS = 3;
// The curve is joined within this many deviations of a fix, or within a second's travel.
const JOINED_DEVIATIONS = 3;

const NO_PATH = 'There is no path to follow. Give a waypoint file with --path.';

/** Joins a closed curve at its nearest point, and travels it at the set speed. */
export const path: Mode<'path', PathState> = {
  name: 'path',
  order: 6,
  description: 'Drive round the path',
  automatic: true,
  keepsStation: false,
  endless: false,
  next: null,
  responses: {},
  needs: () => ['imu', 'position'],
  refusal: ({ config, estimate }, { path: shape }) =>
    shape ? (stoppingProblem(config) ?? distanceProblem(config, estimate, shape)) : NO_PATH,
  wantedMarker: followMarker,
  start: ({ timeS }) => ({
    place: null,
    speedMps: 0,
    plannedAtS: timeS - PLAN_EVERY_S,
    velocity: INITIAL_VELOCITY,
  }),
  step(input, state) {
    const { map, places, path } = input;
    if (!path) return { state, setpoints: ended('failed', NO_PATH) };
    if (!map)
      return { state, setpoints: { drive: STOP, look: OPERATOR_AIMS, doing: 'Waiting for a position fix.' } };
    if (path.kind === 'waypoints' && path.origin && !places.origin) {
      const reason =
        'The path is in latitude and longitude, which needs a GPS. Give the waypoints in metres.';
      return { state, setpoints: ended('failed', reason) };
    }
    // A path may also be replaced while the mode runs.
    const tooFar = input.entered ? distanceProblem(input.config, input, path) : null;
    if (tooFar) return { state, setpoints: ended('failed', tooFar) };
    if (!map.aligned) return { state, setpoints: findingHeading(input) };
    return travel(input, state, curveOnMap(path, places.origin));
  },
};

function distanceProblem(
  config: ControlConfig,
  { map, own, places }: StateEstimate,
  shape: PathShape,
): string | null {
  if (!map) return null;
  const curve = curveOnMap(shape, places.origin);
  const awayM = distance(own.positionM, curve.at(curve.nearestAlongM(own.positionM)).positionM);
  if (awayM <= config.path.maxDistanceM) return null;
  return `The path is ${formatDistance(awayM)} away. Check that its latitude and longitude are not swapped. To allow this distance, raise path.max_distance_m in the rig file.`;
}

function travel(input: ModeInput, state: PathState, curve: Curve): Stepped<PathState> {
  const { config, dtS, timeS, own } = input;
  const lastM = state.place?.alongM ?? curve.nearestAlongM(own.positionM);
  const point = curve.at(lastM);
  const tangent = rotate(point.tangent, -own.mapTurnRad);
  const toCurveM = offsetTo(own, point.positionM);
  // Sliding the place along keeps to the right branch where a figure of eight crosses itself.
  const maxStepM = MAX_SLIDE_TOP_SPEEDS * config.craft.maxSpeedMps * dtS;
  const alongM = lastM + clamp(-dot(tangent, toCurveM), -maxStepM, maxStepM);

  const joinedAtM = state.place?.joinedAtM ?? lastM;
  const lapOf = (atM: number) => Math.max(Math.floor((atM - joinedAtM) / curve.lengthM), 0);
  if (input.finishing && lapOf(alongM) > lapOf(lastM))
    return { state, setpoints: ended('go-home', 'The lap is finished, and nobody is at the controls.') };

  const replan = timeS - state.plannedAtS >= PLAN_EVERY_S;
  const speedMps = replan ? speedFor(input, curve, alongM) : state.speedMps;
  const curvaturePerM = (aheadM: number) => curve.at(alongM + aheadM).curvaturePerM;
  const line = { tangent, toLineM: toCurveM, curvaturePerM };
  const { velocity, drive } = trackLine(input, line, speedMps, state.velocity);
  const joined = length(toCurveM) < Math.max(speedMps, JOINED_DEVIATIONS * (config.position?.noiseM ?? 0));
  return {
    state: {
      place: { alongM, joinedAtM },
      speedMps,
      plannedAtS: replan ? timeS : state.plannedAtS,
      velocity,
    },
    setpoints: {
      drive,
      look: OPERATOR_AIMS,
      doing: joined ? 'Following the path.' : 'Joining the path.',
      objective: { kind: 'place', placeM: point.positionM },
    },
  };
}

/** The set speed, unless a bend within stopping distance is too tight for it. */
function speedFor(input: ModeInput, curve: Curve, alongM: number): number {
  const { config } = input;
  const setMps = Math.min(config.path.speedMps, config.craft.maxSpeedMps);
  const slowing = slowingFrom(input, setMps);
  const stoppingM = Math.min(slowing.stoppingM, curve.lengthM / 2);
  let speedMps = setMps;
  for (let i = 0; i <= LOOK_AHEAD_POINTS; i++) {
    const aheadM = (stoppingM * i) / LOOK_AHEAD_POINTS;
    const radiusM = 1 / Math.abs(curve.at(alongM + aheadM).curvaturePerM);
    speedMps = Math.min(speedMps, slowing.allowedMps(bendSpeedMps(input, radiusM), aheadM));
  }
  return Math.max(speedMps, MIN_SPEED_SHARE * setMps);
}
