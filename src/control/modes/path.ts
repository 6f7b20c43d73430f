import type { ControlConfig, PathShape } from '../config.js';
import type { StateEstimate } from '../estimation/estimator.js';
import { offsetTo } from '../estimation/own-motion.js';
import { findingHeading } from '../guidance/goto.js';
import type { ModeInput } from '../guidance/mode-input.js';
import { ended, OPERATOR_AIMS, STOP, type Stepped } from '../guidance/setpoints.js';
import { driveTo, INITIAL_VELOCITY, stepVelocity, type VelocityState } from '../guidance/velocity.js';
import { arrivalSpeed } from '../laws/steering.js';
import { clamp } from '../math/scalar.js';
import { add, cross, distance, dot, length, limit, rotate, scale, subtract, unit } from '../math/vector.js';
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
// Looking ahead costs several curve look-ups, so it is done ten times a second, at this many points.
const PLAN_EVERY_S = 0.1;
const LOOK_AHEAD_POINTS = 8;
// Shares of the thrust and of the rate of turn that a bend may use. The rest is for corrections.
const BEND_SHARE = 0.4;
const TURN_SHARE = 0.6;
// Of the speed. A bend needs only a small force, and that must not be passed over.
const SLACK_SHARE = 0.03;
// The craft's place on the curve may slide at this many times its top speed, which allows for a current.
const MAX_SLIDE_TOP_SPEEDS = 3;
// The cross-track loop is this much slower than the sideways loop inside it, which damps it to 0.79 of critical.
const CROSS_TRACK_SLOWNESS = 2.5;
// Of the heading gain. A keel cannot bend the course sooner than the bow turns.
const MAX_KEEL_SHARE = 0.4;
// Of the full acceleration, for ending the sweep on to the curve.
const JOIN_BRAKE_SHARE = 0.1;
// Of the heading loop's time constant: how early a bend is steered for.
const BEND_LEAD_SHARE = 0.5;
// With no reverse the bow may point a little behind the beam, but never straight back.
const MAX_OFF_COURSE_RAD = 0.6 * Math.PI;
// The curve is joined within this many deviations of a fix, or within a second's travel.
const JOINED_DEVIATIONS = 3;
// Slowing for a bend is planned on this share of the brakes, or on drag over this many of its time constants.
const SLOWING_BRAKE_SHARE = 0.5;
const SLOWING_COAST_TIMES = 3;
// Of the set speed. A cusp allows no speed at all, and the craft would never get round it.
const MIN_SPEED_SHARE = 0.1;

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
  refusal: ({ config, estimate }, shape) =>
    shape
      ? (stoppingProblem(config) ?? distanceProblem(config, estimate, shape))
      : 'There is no path: give one with --path, or click waypoints in the cockpit.',
  wantedMarker: followMarker,
  start: ({ timeS }) => ({
    place: null,
    speedMps: 0,
    plannedAtS: timeS - PLAN_EVERY_S,
    velocity: INITIAL_VELOCITY,
  }),
  step(input, state) {
    const { map, places, path } = input;
    if (!path)
      return { state, setpoints: ended('failed', 'There is no path to follow: give one with --path.') };
    if (!map)
      return { state, setpoints: { drive: STOP, look: OPERATOR_AIMS, doing: 'Waiting for a position fix.' } };
    if (path.kind === 'waypoints' && path.origin && !places.origin) {
      const reason =
        'The path is in latitude and longitude, which needs a GPS: give the waypoints in metres.';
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
  const away = awayM < 2000 ? `${awayM.toFixed(0)} m` : `${(awayM / 1000).toFixed(1)} km`;
  return `The path is ${away} away: check that its latitude and longitude are not swapped, or raise path.max_distance_m.`;
}

function travel(input: ModeInput, state: PathState, curve: Curve): Stepped<PathState> {
  const { config, derived, dtS, timeS, gains, own } = input;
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
  // The farther off the curve, the more squarely the craft heads for it, so that it sweeps in with no corner.
  const offM = cross(tangent, toCurveM);
  // A keel bends the course as soon as the bow turns, so a boat can close the distance sooner.
  const keelPerS = Math.min(
    derived.keelNsPerM / config.craft.massKg,
    MAX_KEEL_SHARE * derived.steering.headingGainPerS,
  );
  const delay = CROSS_TRACK_SLOWNESS / ((derived.steering.sidewaysGainPerS + keelPerS) * gains.position);
  const closingMps = arrivalSpeed(offM, {
    standoff: 0,
    brake: JOIN_BRAKE_SHARE * derived.maxAccelMps2,
    delay,
  });
  const left = { x: -tangent.y, y: tangent.x };
  const toward = unit(add(scale(tangent, speedMps), scale(left, closingMps)));
  const velocityMps = scale(toward, speedMps);

  // The hull takes a while to turn, so it steers for the bend a little ahead.
  const headwayMps = Math.max(dot(tangent, own.velocityMps), 0) * dot(toward, tangent);
  const { curvaturePerM } = curve.at(
    alongM + headwayMps * (derived.lagS + BEND_LEAD_SHARE / derived.steering.headingGainPerS),
  );
  const towardRadps = clamp(curvaturePerM * headwayMps, -derived.maxYawRateRadps, derived.maxYawRateRadps);
  const setpoint = {
    velocityMps,
    steadyMps: scale(tangent, speedMps),
    correctionMps2: limit(
      scale(subtract(velocityMps, own.velocityMps), derived.speedGainPerS),
      derived.maxAccelMps2,
    ),
    courseMps2: scale(left, towardRadps * headwayMps),
    toward,
    towardRadps,
    maxOffRad: derived.brakes ? Math.PI : MAX_OFF_COURSE_RAD,
    holdsRange: false,
    brakesSoon: false,
    steering: derived.steering,
    slackMps: SLACK_SHARE * speedMps,
  };
  const velocity = stepVelocity(input, setpoint, state.velocity);
  const joined = length(toCurveM) < Math.max(speedMps, JOINED_DEVIATIONS * (config.position?.noiseM ?? 0));
  return {
    state: {
      place: { alongM, joinedAtM },
      speedMps,
      plannedAtS: replan ? timeS : state.plannedAtS,
      velocity: velocity.state,
    },
    setpoints: {
      drive: driveTo(input, velocity, setpoint),
      look: OPERATOR_AIMS,
      doing: joined ? 'Following the path.' : 'Joining the path.',
      objective: { kind: 'place', placeM: point.positionM },
    },
  };
}

/** The set speed, unless a bend within stopping distance is too tight for it. */
function speedFor({ config, derived }: ModeInput, curve: Curve, alongM: number): number {
  const setMps = Math.min(config.path.speedMps, config.craft.maxSpeedMps);
  const slowingMps2 = Math.max(
    derived.brakes ? SLOWING_BRAKE_SHARE * derived.brakeMps2 : 0,
    setMps / (SLOWING_COAST_TIMES * derived.coastS),
  );
  const reactionM = setMps * (derived.lagS + 1 / derived.speedGainPerS);
  const stoppingM = Math.min(setMps ** 2 / (2 * slowingMps2) + reactionM, curve.lengthM / 2);
  let speedMps = setMps;
  for (let i = 0; i <= LOOK_AHEAD_POINTS; i++) {
    const aheadM = (stoppingM * i) / LOOK_AHEAD_POINTS;
    const radiusM = 1 / Math.abs(curve.at(alongM + aheadM).curvaturePerM);
    const bendMps = Math.min(
      Math.sqrt(BEND_SHARE * derived.maxAccelMps2 * radiusM),
      TURN_SHARE * derived.maxYawRateRadps * radiusM,
    );
    speedMps = Math.min(
      speedMps,
      Math.sqrt(bendMps ** 2 + 2 * slowingMps2 * Math.max(aheadM - reactionM, 0)),
    );
  }
  return Math.max(speedMps, MIN_SPEED_SHARE * setMps);
}
