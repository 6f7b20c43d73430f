import type { ControlConfig } from '../config.js';
import { clamp, toRad, TURN_RAD } from '../math/scalar.js';
import { dot, length, unit } from '../math/vector.js';
import { hullOf } from '../pilot/hull.js';
import { mix, throttleOf } from '../pilot/mixer.js';
import type { Motion, Orders, Outcome } from '../pilot/orders.js';
import { arenaOf } from './arena.js';
import { patrol, shuttle, startPattern, type Pattern } from './manoeuvres.js';
import { INITIAL_RESPONSE, stepResponse, type Response } from './response.js';
import { bearingOf, NOTHING_SEEN, stepWatch, type Servos, type Watch } from './watch.js';

export interface TuneState {
  readonly ageS: number;
  /** When the thrusters were first used. */
  readonly startedS: number;
  readonly watch: Watch;
  readonly response: Response;
  /** Null while still looking at the marker. */
  readonly pattern: Pattern | null;
  readonly torqueNm: number;
}

export interface TuneStep {
  readonly state: TuneState;
  /** Throttles, with the dead band added. */
  readonly left: number;
  readonly right: number;
  readonly panRad: number;
  readonly tiltRad: number;
  readonly outcome: Outcome | null;
  readonly doing: string;
}

const SEARCH_S = 10;
const LOOK_S = 2;
const MANOEUVRES_S = 60;
const SETTLE_S = 8;
const STILL_S = 2;
/** The longest that a run can take. */
export const LONGEST_TUNE_S = SEARCH_S + MANOEUVRES_S + SETTLE_S + STILL_S;
export const TUNE_FINISHED = 'The tuning manoeuvres are finished.';

const BLIND_S = 0.25;
const LOST_S = 1.5;
const RATE_GAIN_PER_S = 4;
/** Of each thruster's full thrust, for turning. */
const MOST_TURN = 0.35;
/** The turret nods so that the picture moves: only then does the camera's delay show. */
const NOD_RAD = toRad(6);
const NOD_HZ = 1.3;
const NOD_FOR_S = 25;

export const initialTune = (): TuneState => ({
  ageS: 0,
  startedS: 0,
  watch: NOTHING_SEEN,
  response: INITIAL_RESPONSE,
  pattern: null,
  torqueNm: 0,
});

const metres = (valueM: number): string => `${valueM.toFixed(1)} m`;

/** Why this rig cannot make the manoeuvres from anywhere, if it cannot. */
export function cramped(config: ControlConfig): string | null {
  const { craft, follow, tune } = config;
  const roomy = arenaOf(config).speedMps >= 0.1 * craft.maxSpeedMps && tune.maxRangeM >= 2 * follow.standoffM;
  return roomy
    ? null
    : 'There is too little room to stop in: raise tune.max_range_m, or record a drive by hand and tune from that.';
}

function misplaced(config: ControlConfig, rangeM: number): string | null {
  const { startNearM, startFarM } = arenaOf(config);
  if (rangeM >= startNearM && rangeM <= startFarM) return null;
  return `The marker is ${metres(rangeM)} away: start tuning between ${metres(startNearM)} and ${metres(startFarM)} from it.`;
}

/** Why the manoeuvres must end early, if they must. */
function danger(config: ControlConfig, watch: Watch, orders: Orders): string | null {
  if (orders.struck) return 'Tuning stopped because the craft struck something: find clearer space.';
  if (orders.timeS - watch.seenAtS > LOST_S) {
    return 'Tuning stopped because the marker went out of sight: keep it still and in clear view.';
  }
  const { innerM, outerM } = arenaOf(config);
  const rangeM = length(watch.toMarkerM);
  if (rangeM < innerM) {
    return 'Tuning stopped because the craft was nearing the standoff: start further out, in calmer conditions.';
  }
  if (rangeM > outerM) {
    return 'Tuning stopped because the craft was nearing tune.max_range_m: raise that, or wait for calmer conditions.';
  }
  return null;
}

/** Without reverse any thrust toward the marker, even for a turn, adds to a coast that nothing can cut short. */
function mustCoast(config: ControlConfig, watch: Watch, motion: Motion): boolean {
  if (config.thrusters.kind !== 'forward-only' || Math.abs(bearingOf(watch, motion)) > Math.PI / 2)
    return false;
  const { innerM, coastS } = arenaOf(config);
  const coastM = coastS * dot(watch.velocityMps, unit(watch.toMarkerM));
  return length(watch.toMarkerM) - coastM < innerM;
}

export function stepTune(config: ControlConfig, state: TuneState, orders: Orders, servos: Servos): TuneStep {
  const { motion, dtS } = orders;
  const { thrusters, turret, craft } = config;
  const ageS = state.ageS + dtS;
  const watch = motion ? stepWatch(config, state.watch, orders, motion, servos) : state.watch;
  const marker =
    motion && watch.frames > 0
      ? { rangeM: length(watch.toMarkerM), bearingRad: bearingOf(watch, motion) }
      : null;

  const nodRad = ageS < NOD_FOR_S ? NOD_RAD * Math.sin(TURN_RAD * NOD_HZ * ageS) : 0;
  // The first second is for a marker that is in view already.
  const scanRad = Math.sin((TURN_RAD * Math.max(ageS - 1, 0)) / (SEARCH_S - LOOK_S - 1));
  const aimRad = marker ? marker.bearingRad + nodRad : ageS < 1 ? servos.panRad : scanRad * turret.pan.maxRad;
  const panRad = clamp(aimRad, turret.pan.minRad, turret.pan.maxRad);
  const tiltRad = clamp(
    marker ? watch.elevationRad : turret.tilt.parkRad,
    turret.tilt.minRad,
    turret.tilt.maxRad,
  );

  const idle = (doing: string, outcome: Outcome | null, started?: Pattern): TuneStep => ({
    state: {
      ...state,
      ageS,
      watch,
      startedS: state.pattern || marker ? (started ? ageS : state.startedS) : ageS,
      pattern: started ?? state.pattern,
      torqueNm: 0,
    },
    left: 0,
    right: 0,
    panRad,
    tiltRad,
    outcome,
    doing,
  });
  const fail = (reason: string): TuneStep => idle(reason, { kind: 'failed', reason });

  if (!motion) return fail('Tuning needs a working IMU.');
  if (!marker) {
    return ageS < SEARCH_S - LOOK_S
      ? idle('Looking for the marker to tune by.', null)
      : fail(
          `Tuning found no marker ${config.follow.markerId}: put it in front of the craft, and try again.`,
        );
  }
  const runS = ageS - state.startedS;
  if (!state.pattern) {
    const doing = 'Watching the marker before tuning.';
    if (runS < LOOK_S) return idle(doing, null);
    const refused = cramped(config) ?? misplaced(config, marker.rangeM);
    return refused ? fail(refused) : idle(doing, null, startPattern(config, watch, motion));
  }
  const problem = danger(config, watch, orders);
  if (problem) return fail(problem);
  if (runS > MANOEUVRES_S + SETTLE_S + STILL_S) {
    return idle(TUNE_FINISHED, { kind: 'done', reason: TUNE_FINISHED });
  }
  if (!orders.mayThrust || orders.timeS - watch.seenAtS > BLIND_S) {
    return idle('Tuning is waiting to see the marker again.', null);
  }

  if (mustCoast(config, watch, motion)) return idle('Coasting, to keep clear of the marker.', null);

  const vigour = runS < MANOEUVRES_S ? 1 : 0;
  const manoeuvre = thrusters.kind === 'forward-only' ? patrol : shuttle;
  const wish = manoeuvre(config, state.pattern, watch, motion, vigour, dtS);
  const wantedRadps = runS < MANOEUVRES_S + SETTLE_S ? wish.yawRateRadps : 0;

  const response = stepResponse(config, state.response, state.torqueNm, motion.yawRateRadps, dtS);
  const turnRadps2 =
    RATE_GAIN_PER_S * (wantedRadps - motion.yawRateRadps) + response.dampingPerS * wantedRadps;
  const mostTurnN = MOST_TURN * (thrusters.maxReverseN || 0.5 * thrusters.maxForwardN);
  const turnN = clamp(
    (craft.inertiaKgm2 * turnRadps2) / response.strength / thrusters.separationM,
    -mostTurnN,
    mostTurnN,
  );
  const torqueNm = turnN * thrusters.separationM;
  // An ESC that brakes first takes too long over reverse to steer with it, so both thrusters run the same way.
  const leastN = thrusters.kind === 'brake-first' ? 2 * Math.abs(turnN) : 0;
  const way = wish.pattern.way;
  const forceN = leastN > 0 ? way * Math.max(way * wish.forceN, leastN) : wish.forceN;
  const efforts = mix(thrusters, hullOf(config), forceN, torqueNm);
  return {
    state: { ageS, startedS: state.startedS, watch, response, pattern: wish.pattern, torqueNm },
    left: throttleOf(thrusters, efforts.left),
    right: throttleOf(thrusters, efforts.right),
    panRad,
    tiltRad,
    outcome: null,
    doing: vigour === 1 ? 'Making the tuning manoeuvres.' : 'Coming to rest after tuning.',
  };
}
