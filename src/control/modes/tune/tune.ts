import type { ControlConfig } from '../../config.js';
import type { Motion } from '../../estimation/motion.js';
import type { Aim } from '../../estimation/pose.js';
import type { Objective } from '../../faults/progress.js';
import type { ModeInput } from '../../guidance/mode-input.js';
import { STOP, type Drive, type Look, type Outcome } from '../../guidance/setpoints.js';
import { clamp, toRad, TURN_RAD } from '../../math/scalar.js';
import { dot, length, unit } from '../../math/vector.js';
import { followMarker, type Mode } from '../mode.js';
import { arenaOf } from './arena.js';
import { patrol, shuttle, startPattern, type Pattern } from './manoeuvres.js';
import { bearingOf, isBlind, NOTHING_SEEN, stepMarkerFilter, type MarkerFilter } from './marker-filter.js';
import { INITIAL_YAW_RESPONSE, stepYawResponse, type YawResponse } from './yaw-response.js';

export interface TuneState {
  readonly ageS: number;
  /** The age at which the marker was first seen, and later that at which the manoeuvres began. */
  readonly stageFromS: number;
  readonly filter: MarkerFilter;
  readonly response: YawResponse;
  /** Null while still looking at the marker. */
  readonly pattern: Pattern | null;
  readonly torqueNm: number;
}

const SEARCH_S = 8;
const LOOK_S = 2;
const MANOEUVRES_S = 60;
const SETTLE_S = 8;
const STILL_S = 2;
/** The longest that a run can take. */
export const LONGEST_TUNE_S = SEARCH_S + LOOK_S + MANOEUVRES_S + SETTLE_S + STILL_S;
const TUNE_FINISHED = 'The tuning manoeuvres are finished.';

/** Glare or spray blinds a camera for up to about 2 s (an estimate). This allows for twice that. */
const LOST_S = 4;
const RATE_GAIN_PER_S = 4;
/** Of each thruster's full thrust, for turning. */
const MAX_TURN = 0.35;
/** The turret nods so that the picture moves: only then does the camera's delay show. */
const NOD_RAD = toRad(6);
const NOD_HZ = 1.3;
const NOD_FOR_S = 25;

const initialTune = (): TuneState => ({
  ageS: 0,
  stageFromS: 0,
  filter: NOTHING_SEEN,
  response: INITIAL_YAW_RESPONSE,
  pattern: null,
  torqueNm: 0,
});

const metres = (valueM: number): string => `${valueM.toFixed(1)} m`;

/** Why this rig cannot make the manoeuvres from anywhere, if it cannot. */
export function roomProblem(config: ControlConfig): string | null {
  const { craft, follow, tune } = config;
  if (!config.hasTurret && config.thrusters.kind === 'forward-only')
    return 'A craft with no reverse makes the manoeuvres side-on to the marker, where a fixed camera cannot see it. Record a drive by hand, and tune from that.';
  const roomy = arenaOf(config).speedMps >= 0.1 * craft.maxSpeedMps && tune.maxRangeM >= 2 * follow.standoffM;
  return roomy
    ? null
    : 'The craft has too little room to stop in. Raise tune.max_range_m in the rig file, or record a drive by hand and tune from that.';
}

function startRangeProblem(config: ControlConfig, rangeM: number): string | null {
  const { startNearM, startFarM } = arenaOf(config);
  if (rangeM >= startNearM && rangeM <= startFarM) return null;
  return `Tuning did not begin, because the marker was ${metres(rangeM)} away. Start tuning between ${metres(startNearM)} and ${metres(startFarM)} from it.`;
}

/** Why the manoeuvres must end early, if they must. */
function abortReason(config: ControlConfig, filter: MarkerFilter, input: ModeInput): string | null {
  if (input.struck) return 'Tuning stopped because the craft struck something. Find a clearer space.';
  if (input.timeS - filter.seenAtS > LOST_S) {
    return 'Tuning stopped because the marker went out of sight. Keep it still and in clear view, on calm water.';
  }
  // The range is only a guess while blind, and the thrusters are off already, so the next sighting decides.
  if (isBlind(filter, input)) return null;
  const { innerM, outerM } = arenaOf(config);
  const rangeM = length(filter.toMarkerM);
  if (rangeM < innerM) {
    return 'Tuning stopped because the craft was nearing the standoff. Start farther out, in calmer conditions.';
  }
  if (rangeM > outerM) {
    return 'Tuning stopped because the craft was getting too far from the marker. Wait for calmer conditions. To allow more room, raise tune.max_range_m in the rig file.';
  }
  return null;
}

/** Without reverse any thrust toward the marker, even for a turn, adds to a coast that nothing can cut short. */
function mustCoast(config: ControlConfig, filter: MarkerFilter, motion: Motion): boolean {
  if (config.thrusters.kind !== 'forward-only' || Math.abs(bearingOf(filter, motion)) > Math.PI / 2)
    return false;
  const { innerM, coastS } = arenaOf(config);
  const coastM = coastS * dot(filter.velocityMps, unit(filter.toMarkerM));
  return length(filter.toMarkerM) - coastM < innerM;
}

function aim(
  { turret: { pan, tilt } }: ControlConfig,
  { ageS, filter }: TuneState,
  motion: Motion | null,
  servos: Aim,
): Aim {
  if (!motion || filter.frames === 0) {
    // The first second is for a marker that is in view already.
    const scan = Math.sin((TURN_RAD * (ageS - 1)) / (SEARCH_S - 1));
    const panRad = ageS < 1 ? servos.panRad : scan * (scan > 0 ? pan.maxRad : -pan.minRad);
    return { panRad, tiltRad: tilt.parkRad };
  }
  const nodRad = ageS < NOD_FOR_S ? NOD_RAD * Math.sin(TURN_RAD * NOD_HZ * ageS) : 0;
  return {
    panRad: clamp(bearingOf(filter, motion) + nodRad, pan.minRad, pan.maxRad),
    tiltRad: clamp(filter.elevationRad, tilt.minRad, tilt.maxRad),
  };
}

/** What one tick decides, apart from the turret's aim. */
interface Decision {
  readonly state: TuneState;
  readonly drive: Drive;
  readonly doing: string;
  readonly outcome: Outcome | null;
}

const idle = (state: TuneState, doing: string, outcome: Outcome | null = null): Decision => ({
  state: { ...state, torqueNm: 0 },
  drive: STOP,
  doing,
  outcome,
});
const fail = (state: TuneState, reason: string): Decision => idle(state, reason, { kind: 'failed', reason });

/** Finds the marker, and watches it until its range is sure. */
function prepare(config: ControlConfig, state: TuneState, input: ModeInput, motion: Motion): Decision {
  const { ageS, filter } = state;
  if (filter.frames === 0) {
    const id = config.follow.markerId;
    return ageS < SEARCH_S
      ? idle({ ...state, stageFromS: ageS }, 'Looking for the marker to tune by.')
      : fail(
          state,
          `Tuning found no marker ${id}. Put it in front of the craft, and try again. If wind turns the craft away, wait for calm.`,
        );
  }
  const doing = 'Watching the marker before tuning.';
  const waits = isBlind(filter, input) && ageS < SEARCH_S + LOOK_S;
  if (waits || ageS - state.stageFromS < LOOK_S) return idle(state, doing);
  const refused = roomProblem(config) ?? startRangeProblem(config, length(filter.toMarkerM));
  if (refused) return fail(state, refused);
  return idle({ ...state, stageFromS: ageS, pattern: startPattern(config, filter, motion) }, doing);
}

/** The torque for a rate of turn, by the response that has been measured so far. */
function torqueFor(
  { craft, thrusters }: ControlConfig,
  response: YawResponse,
  wantedRadps: number,
  motion: Motion,
): number {
  const turnRadps2 =
    RATE_GAIN_PER_S * (wantedRadps - motion.yawRateRadps) + response.dampingPerS * wantedRadps;
  const maxNm = MAX_TURN * (thrusters.maxReverseN || 0.5 * thrusters.maxForwardN) * thrusters.separationM;
  return clamp((craft.inertiaKgm2 * turnRadps2) / response.strength, -maxNm, maxNm);
}

function manoeuvre(
  config: ControlConfig,
  state: TuneState,
  pattern: Pattern,
  input: ModeInput,
  motion: Motion,
): Decision {
  const { thrusters } = config;
  const { ageS, stageFromS, filter } = state;
  const runS = ageS - stageFromS;
  const problem = abortReason(config, filter, input);
  if (problem) return fail(state, problem);
  if (runS > MANOEUVRES_S + SETTLE_S + STILL_S)
    return idle(state, TUNE_FINISHED, { kind: 'done', reason: TUNE_FINISHED });
  if (!input.mayThrust || isBlind(filter, input)) {
    return idle(state, 'Tuning is waiting to see the marker again.');
  }
  if (mustCoast(config, filter, motion)) return idle(state, 'Coasting, to keep clear of the marker.');

  const amplitude = runS < MANOEUVRES_S ? 1 : 0;
  const plan = thrusters.kind === 'forward-only' ? patrol : shuttle;
  const planned = plan(config, pattern, filter, motion, amplitude, input.dtS);
  const response = stepYawResponse(config, state.response, state.torqueNm, motion.yawRateRadps, input.dtS);
  const torqueNm = torqueFor(
    config,
    response,
    runS < MANOEUVRES_S + SETTLE_S ? planned.yawRateRadps : 0,
    motion,
  );
  // An ESC that brakes first takes too long over reverse to steer with it, so both thrusters run the same way.
  const minN = thrusters.kind === 'brake-first' ? (2 * Math.abs(torqueNm)) / thrusters.separationM : 0;
  const { way } = planned.pattern;
  const forceN = minN > 0 ? way * Math.max(way * planned.forceN, minN) : planned.forceN;
  return {
    state: { ageS, stageFromS, filter, response, pattern: planned.pattern, torqueNm },
    drive: { kind: 'force', forceN, torqueNm },
    doing: amplitude === 1 ? 'Making the tuning manoeuvres.' : 'Coming to rest after tuning.',
    outcome: null,
  };
}

function decide(config: ControlConfig, state: TuneState, input: ModeInput): Decision {
  const { motion } = input;
  if (!motion) return fail(state, 'Tuning needs a working IMU.');
  return state.pattern
    ? manoeuvre(config, state, state.pattern, input, motion)
    : prepare(config, state, input, motion);
}

/** The manoeuvres steer and aim for themselves, because the model that the other modes trust is what is being measured. */
export const tune: Mode<'tune', TuneState> = {
  name: 'tune',
  order: 8,
  description: 'Make gentle manoeuvres, to measure the craft',
  automatic: true,
  keepsStation: false,
  endless: false,
  next: null,
  responses: { stuck: 'none', impact: 'manual', limit: 'manual' },
  needs: () => ['imu', 'camera'],
  refusal: () => null,
  wantedMarker: followMarker,
  start: initialTune,
  step(input, last) {
    const { config, motion, pose, dtS } = input;
    const filter = motion ? stepMarkerFilter(config, last.filter, input, motion, pose) : last.filter;
    const { state, drive, doing, outcome } = decide(
      config,
      { ...last, ageS: last.ageS + dtS, filter },
      input,
    );
    const objective: Objective = { kind: 'marker', standoffM: arenaOf(config).outerM };
    const look: Look = { kind: 'angles', ...aim(config, state, motion, pose) };
    return {
      state,
      setpoints: { drive, look, doing, outcome: outcome ?? undefined, objective },
    };
  },
};
