import type { ControlConfig } from '../config.js';
import { length3 } from '../math/space.js';
import type { CameraFrame, ImuSample, PositionFix, SensorInput, Sighting } from './samples.js';

export const SENSOR_KINDS = ['imu', 'camera', 'position'] as const;
export type SensorKind = (typeof SENSOR_KINDS)[number];

export const isFitted = (config: ControlConfig, sensor: SensorKind): boolean =>
  sensor === 'imu' ? config.hasImu : config[sensor] !== null;

/** `late` is a gap that may pass; `lost` is one that has gone on too long. */
export type Freshness = 'fresh' | 'late' | 'lost';

export interface SensorHealth {
  readonly freshness: Freshness;
  /** When a usable sample last arrived; null until one has. */
  readonly heardAtS: number | null;
  readonly problem: string | null;
}

export interface SensorLimits<Sample> {
  readonly lateS: number;
  readonly lostS: number;
  readonly silence: string;
  isValid(sample: Sample): boolean;
}

// No tracker or position source on a pond measures so far. Phrased as what must hold, so NaN fails too.
const within = (value: number, max = 1e7): boolean => Number.isFinite(value) && Math.abs(value) <= max;

export const IMU_LIMITS: SensorLimits<ImuSample> = {
  lateS: 0.15,
  lostS: 0.5,
  silence: 'The IMU sends no usable samples: check its wiring and power.',
  // Beyond the widest range of any hobby IMU: 4000 degrees/s and 32 g on every axis at once.
  isValid: (sample) => length3(sample.gyroRadps) < 125 && length3(sample.accelMps2) < 550,
};

const isValidSighting = ({ bearingRad, elevationRad, rangeM }: Sighting): boolean =>
  within(bearingRad) && within(elevationRad) && within(rangeM) && rangeM > 0;

export const CAMERA_LIMITS: SensorLimits<CameraFrame> = {
  // With the camera's own delay and one ESC pulse, thrust ends within 300 ms of the last exposure.
  lateS: 0.22,
  lostS: 2,
  silence: 'The camera sends no fresh frames: check its wiring and power, and tracker.delay_s if it is slow.',
  isValid: (frame) => frame.sightings.every(isValidSighting),
};

function isValidFix(fix: PositionFix): boolean {
  if (fix.kind === 'metres') {
    return within(fix.positionM.x) && within(fix.positionM.y) && within(fix.headingRad ?? 0);
  }
  const { place, velocityMps } = fix;
  const validVelocity = !velocityMps || (within(velocityMps.x) && within(velocityMps.y));
  return validVelocity && within(place.latRad, Math.PI / 2) && within(place.lonRad);
}

const POSITION_SILENCE =
  'The position source gives no fresh fix: check its port, and that it has a clear view.';

export const POSITION_LIMITS: Readonly<Record<'gps' | 'overhead', SensorLimits<PositionFix>>> = {
  // Many receivers give one fix a second.
  gps: { lateS: 1.5, lostS: 4, silence: POSITION_SILENCE, isValid: isValidFix },
  overhead: { lateS: 0.5, lostS: 2, silence: POSITION_SILENCE, isValid: isValidFix },
};

// A board's clock and ours are matched only so well.
const MAX_AHEAD_S = 0.1;
const NOTHING: readonly never[] = [];

export const UNHEARD: SensorHealth = { freshness: 'lost', heardAtS: null, problem: null };

/** The samples that are fit to steer by. */
export function usable<Sample extends { readonly capturedAtS: number }>(
  limits: SensorLimits<Sample>,
  input: SensorInput<Sample>,
  timeS: number,
  maxAgeS: number,
): readonly Sample[] {
  if (input.problem !== null || input.samples.length === 0) return NOTHING;
  return input.samples.filter((sample) => {
    const ageS = timeS - sample.capturedAtS;
    return ageS <= maxAgeS && ageS >= -MAX_AHEAD_S && limits.isValid(sample);
  });
}

/** Judges by the clock as well as by the driver's word, since a driver that has hung says nothing. */
export function stepSensorHealth<Sample>(
  limits: SensorLimits<Sample>,
  state: SensorHealth,
  input: SensorInput<Sample>,
  heard: boolean,
  timeS: number,
): SensorHealth {
  const heardAtS = heard ? timeS : state.heardAtS;
  const silentS = heardAtS === null ? Infinity : timeS - heardAtS;
  if (silentS <= limits.lateS && input.problem === null)
    return { freshness: 'fresh', heardAtS, problem: null };
  return {
    freshness: silentS > limits.lostS ? 'lost' : 'late',
    heardAtS,
    problem: input.problem ?? limits.silence,
  };
}
