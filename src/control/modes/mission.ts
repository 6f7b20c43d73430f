import type { ControlConfig } from '../config.js';
import type { StateEstimate } from '../estimation/estimator.js';
import { placeToleranceM } from '../guidance/goto.js';
import type { LegEnds } from '../guidance/legs.js';
import type { ModeInput } from '../guidance/mode-input.js';
import { checkRoute, reachProblem } from '../guidance/route-check.js';
import { ended, OPERATOR_AIMS, STOP, type Setpoints, type Stepped } from '../guidance/setpoints.js';
import { keepStation, stationAt, type Station } from '../guidance/station.js';
import { isPastDetour, stepVoyage, voyageFrom, type Voyage } from '../guidance/voyage.js';
import { distance, ZERO, type Vec2 } from '../math/vector.js';
import { stoppingProblem } from '../model/stopping.js';
import { placeOnMap, ROUTE_START, type Route, type RouteProgress } from '../paths/route.js';
import { nearestOnSegment } from '../paths/segment.js';
import { hold } from './hold.js';
import { refusalWithoutHome, type Mode, type ModeContext } from './mode.js';

export type MissionState =
  | { readonly stage: 'check'; readonly next: number }
  | { readonly stage: 'drive'; readonly voyage: Voyage }
  | { readonly stage: 'wait'; readonly leftS: number; readonly station: Station };

// A craft that is farther than this from where it left its leg goes back there. A guess.
const DETOUR_STANDOFFS = 10;
// A route is on one spot if this many of its points, evenly spread, all lie this near to the first.
const SPOT_SAMPLES = 100;
const SPOT_TOLERANCES = 2;

const NO_ROUTE = 'There is no route. Draw one in the cockpit, or give a route file with --mission.';
const still = (doing: string): Setpoints => ({ drive: STOP, look: OPERATOR_AIMS, doing });

/** Drives a route's straight legs. Its progress outlasts it, so that it resumes where it was interrupted. */
export const mission: Mode<'mission', MissionState> = {
  name: 'mission',
  order: 9,
  description: 'Drive the route',
  automatic: true,
  keepsStation: false,
  endless: false,
  next: hold,
  responses: {},
  needs: () => ['imu', 'position'],
  refusal: (context, { route, progress }) =>
    route ? (stoppingProblem(context.config) ?? routeProblem(context, route, progress)) : NO_ROUTE,
  // The hold that follows is to keep the last waypoint, not a marker that happens to be in sight.
  wantedMarker: () => null,
  start: () => ({ stage: 'check', next: 0 }),
  step(input, state) {
    const { route } = input;
    if (!route) return { state, setpoints: ended('failed', NO_ROUTE) };
    if (!input.map) return { state, setpoints: still('Waiting for a position fix.') };
    switch (state.stage) {
      case 'check':
        return check(input, route, state);
      case 'drive':
        return drive(input, route, state.voyage);
      case 'wait':
        return wait(input, route, state);
    }
  },
};

/** A route that has been driven to its end starts again. */
const resumed = (progress: RouteProgress): RouteProgress => (progress.finished ? ROUTE_START : progress);

/** The route has been checked by the time that a point of it is asked for. */
function pointOf({ places }: StateEstimate, { waypoints }: Route, index: number): Vec2 {
  const waypoint = waypoints[index];
  return (waypoint && placeOnMap(waypoint, places.origin)) ?? ZERO;
}

/** What can be told at once. A long route is checked to its end as the mode starts, before any thrust. */
export function routeProblem(context: ModeContext, route: Route, progress: RouteProgress): string | null {
  const { config, estimate } = context;
  const homeless = route.end === 'return' && refusalWithoutHome(context);
  if (homeless) return `The route ends with a return. ${homeless}`;
  if (!estimate.map) return null;
  const checked = checkRoute(config, estimate.places, route, 0);
  if ('problem' in checked) return checked.problem;
  return progress.from === null || progress.finished ? startProblem(config, estimate, route) : null;
}

function startProblem(config: ControlConfig, estimate: StateEstimate, route: Route): string | null {
  const tooFar = reachProblem(config, estimate.own.positionM, pointOf(estimate, route, 0), 'the craft');
  return tooFar && `Waypoint 1 ${tooFar}`;
}

function check(
  input: ModeInput,
  route: Route,
  state: MissionState & { stage: 'check' },
): Stepped<MissionState> {
  const { config, places } = input;
  const progress = resumed(input.progress);
  const checked = checkRoute(config, places, route, state.next);
  if ('problem' in checked) return { state, setpoints: ended('failed', checked.problem) };
  const setpoints = { ...still('Checking the route.'), progress };
  if (checked.next !== null) return { state: { stage: 'check', next: checked.next }, setpoints };
  const voyage: Voyage = { stage: 'start', rejoinsAtM: rejoiningPoint(input, route, progress) };
  return { state: { stage: 'drive', voyage }, setpoints };
}

/** The nearest point, so that a person can steer round something. After a trip home that would leave a gap. */
function rejoiningPoint(
  input: ModeInput,
  route: Route,
  { from, index, reachedM }: RouteProgress,
): Vec2 | null {
  if (from === null) return null;
  const { own, config } = input;
  const fromM = pointOf(input, route, from);
  const leftM = reachedM ?? fromM;
  const isNear = distance(own.positionM, leftM) < DETOUR_STANDOFFS * config.follow.standoffM;
  return nearestOnSegment(fromM, pointOf(input, route, index), isNear ? own.positionM : leftM);
}

/** With nobody at the controls, the round that is under way is the last. A route on one spot has no round to make. */
function repeats(input: ModeInput, route: Route): boolean {
  if (route.end !== 'repeat' || input.finishing) return false;
  const { length } = route.waypoints;
  const firstM = pointOf(input, route, 0);
  const spotM = SPOT_TOLERANCES * placeToleranceM(input);
  for (let index = 1; index < length; index += Math.ceil(length / SPOT_SAMPLES))
    if (distance(pointOf(input, route, index), firstM) > spotM) return true;
  return false;
}

function legEndsOf(input: ModeInput, route: Route): LegEnds {
  const { waypoints } = route;
  const lastIndex = repeats(input, route) ? null : waypoints.length - 1;
  return (ahead) => {
    const index = (input.progress.index + ahead) % waypoints.length;
    const { speedMps = input.config.mission.speedMps, waitS = 0 } = waypoints[index] ?? {};
    return { placeM: pointOf(input, route, index), speedMps, halts: waitS > 0 || index === lastIndex };
  };
}

function advanced({ waypoints: { length } }: Route, { index }: RouteProgress, passed: number): RouteProgress {
  return {
    index: (index + passed) % length,
    from: (index + passed - 1) % length,
    reachedM: null,
    finished: false,
  };
}

/** Marks the craft's place on its leg now and then. Null in between. */
function noted(input: ModeInput, voyage: Voyage): RouteProgress | null {
  const { progress, own } = input;
  const isDue = !progress.reachedM || distance(progress.reachedM, own.positionM) > placeToleranceM(input);
  return isDue && isPastDetour(voyage) ? { ...progress, reachedM: own.positionM } : null;
}

function drive(input: ModeInput, route: Route, last: Voyage): Stepped<MissionState> {
  const step = stepVoyage(input, last, legEndsOf(input, route), 'Driving the route.');
  const { progress } = input;
  if (step.setpoints) {
    const next = step.passed > 0 ? advanced(route, progress, step.passed) : noted(input, step.state);
    return {
      state: { stage: 'drive', voyage: step.state },
      setpoints: next ? { ...step.setpoints, progress: next } : step.setpoints,
    };
  }
  // The point that the craft halts at stays the present one until its wait is over.
  const station = stationAt(input, pointOf(input, route, progress.index));
  return wait(input, route, { stage: 'wait', leftS: route.waypoints[progress.index]?.waitS ?? 0, station });
}

function wait(input: ModeInput, route: Route, last: MissionState & { stage: 'wait' }): Stepped<MissionState> {
  const { progress, mayThrust, dtS } = input;
  const { state: station, setpoints } = keepStation(input, last.station);
  if (last.leftS > 0 || !mayThrust) {
    return {
      state: { stage: 'wait', leftS: last.leftS - dtS, station },
      setpoints: { ...setpoints, doing: `Waiting at waypoint ${progress.index + 1}.` },
    };
  }
  if (progress.index < route.waypoints.length - 1 || repeats(input, route)) {
    return {
      state: { stage: 'drive', voyage: voyageFrom(station.placeM) },
      setpoints: { ...setpoints, doing: 'Driving the route.', progress: advanced(route, progress, 1) },
    };
  }
  return { state: last, setpoints: { ...routeEnd(input, route), progress: { ...progress, finished: true } } };
}

function routeEnd({ finishing }: ModeInput, { end }: Route): Setpoints {
  if (end === 'repeat' && finishing)
    return ended('go-home', 'The lap is finished, and nobody is at the controls.');
  return ended(end === 'return' ? 'go-home' : 'done', 'The route is finished.');
}
