import type { ControlConfig } from '../config.js';
import { controlsOf, type Controls, type OperatorInput } from './controls.js';
import { maxSampleAgeS } from './sample-age.js';
import type {
  BoardInput,
  CameraFrame,
  CompassSample,
  ImuSample,
  PositionFix,
  SensorInput,
} from './samples.js';
import {
  CAMERA_LIMITS,
  COMPASS_LIMITS,
  IMU_LIMITS,
  POSITION_LIMITS,
  readSensor,
  UNHEARD,
  type SensorHealth,
  type SensorKind,
} from './sensors.js';

/** What the devices and the operator report in one tick. */
export interface Readings {
  readonly timeS: number;
  readonly board: BoardInput;
  readonly imu: SensorInput<ImuSample>;
  readonly camera: SensorInput<CameraFrame>;
  readonly position: SensorInput<PositionFix>;
  /** Absent when the rig has no compass. */
  readonly compass?: SensorInput<CompassSample>;
  readonly operator: OperatorInput;
  /** Any action is a sign that the operator is there, except a behaviour's, which goes on by itself. */
  readonly actions: readonly { readonly kind: string }[];
}

export interface SensingState {
  /** Null before the first tick. */
  readonly timeS: number | null;
  /** When ticks last resumed after a long gap. */
  readonly wokeAtS: number | null;
  /** The last sign of the operator. */
  readonly heardAtS: number;
  readonly health: Readonly<Record<SensorKind | 'compass', SensorHealth>>;
  /** The newest, from this tick or an earlier one, while it is fresh. */
  readonly fix: PositionFix | null;
  readonly batteryV: number | null;
  readonly linkIsUp: boolean;
}

/** One tick's readings, with all that is stale or invalid left out. */
export interface Sensed {
  readonly state: SensingState;
  /** Never earlier than the last tick's. */
  readonly timeS: number;
  readonly dtS: number;
  readonly board: BoardInput;
  /** In the last tick. */
  readonly linkWasUp: boolean;
  readonly operator: OperatorInput;
  readonly controls: Controls;
  readonly imuSamples: readonly ImuSample[];
  readonly frames: readonly CameraFrame[];
  readonly fixes: readonly PositionFix[];
  readonly compass: readonly CompassSample[];
}

// After a longer pause nothing is gained by pretending to have been in control meanwhile.
const LONGEST_TICK_S = 0.25;
const HUNG_S = 1;
const NO_COMPASS: SensorInput<CompassSample> = { problem: null, samples: [] };

export const INITIAL_SENSING: SensingState = {
  timeS: null,
  wokeAtS: null,
  heardAtS: 0,
  health: { imu: UNHEARD, camera: UNHEARD, position: UNHEARD, compass: UNHEARD },
  fix: null,
  batteryV: null,
  linkIsUp: false,
};

export function sense(config: ControlConfig, last: SensingState, readings: Readings): Sensed {
  const { board, operator } = readings;
  const lastS = last.timeS ?? (Number.isFinite(readings.timeS) ? readings.timeS : 0);
  const timeS = Number.isFinite(readings.timeS) ? Math.max(readings.timeS, lastS) : lastS;

  const source = config.position?.kind ?? 'overhead';
  const imu = readSensor(config, IMU_LIMITS, last.health.imu, readings.imu, timeS, maxSampleAgeS('imu'));
  const frameAgeS = maxSampleAgeS('camera', config.camera?.delayS);
  const camera = readSensor(config, CAMERA_LIMITS, last.health.camera, readings.camera, timeS, frameAgeS);
  const fixAgeS = maxSampleAgeS(source, config.position?.delayS);
  const position = readSensor(
    config,
    POSITION_LIMITS[source],
    last.health.position,
    readings.position,
    timeS,
    fixAgeS,
  );
  const field = (config.compass && readings.compass) ?? NO_COMPASS;
  const compass = readSensor(
    config,
    COMPASS_LIMITS,
    last.health.compass,
    field,
    timeS,
    maxSampleAgeS('compass'),
  );
  const health = {
    imu: imu.health,
    camera: camera.health,
    position: position.health,
    compass: compass.health,
  };
  const fixes = position.samples;

  const state = {
    timeS,
    wokeAtS: timeS - lastS > HUNG_S ? timeS : last.wokeAtS,
    heardAtS: lastHeardS(last, readings, timeS),
    health,
    fix: health.position.freshness === 'fresh' ? (fixes.at(-1) ?? last.fix) : null,
    batteryV: board.link === 'up' && Number.isFinite(board.batteryV) ? board.batteryV : null,
    linkIsUp: board.link === 'up',
  };
  const dtS = Math.min(timeS - lastS, LONGEST_TICK_S);
  return {
    state,
    timeS,
    dtS,
    board,
    linkWasUp: last.linkIsUp,
    operator,
    controls: controlsOf(operator),
    imuSamples: imu.samples,
    frames: camera.samples,
    fixes,
    compass: compass.samples,
  };
}

function lastHeardS(last: SensingState, { operator, actions }: Readings, timeS: number): number {
  if (actions.some(({ kind }) => kind !== 'behaviour' && kind !== 'behaviour-failed')) return timeS;
  return operator.present && operator.heardAtS > last.heardAtS
    ? Math.min(operator.heardAtS, timeS)
    : last.heardAtS;
}

/** How long there has been no sign of the operator. */
export const quietS = ({ timeS, state }: Sensed): number => timeS - state.heardAtS;
