import type { ControlConfig } from '../config.js';
import { length3 } from '../math/space.js';
import type { CameraFrame, CompassSample, ImuSample, PositionFix, SensorInput, Sighting } from './samples.js';

/** The sensors that a mode may need. The compass is not one: the craft goes on without it. */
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
  /** Why the newest sample was not believed; null once one has been. */
  readonly rejection: { readonly text: string; readonly atS: number } | null;
}

export interface SensorLimits<Sample> {
  readonly lateS: number;
  readonly lostS: number;
  readonly silence: string;
  isValid(sample: Sample): boolean;
  /** Why a valid sample is not to be believed, or null if it is. */
  implausible?(sample: Sample, config: ControlConfig): string | null;
  /** A sample that holds nothing cannot show that the sensor has stopped lying. */
  isEmpty?(sample: Sample): boolean;
}

// No tracker or position source on a pond measures so far. Phrased as what must hold, so NaN fails too.
const within = (value: number, max = 1e7): boolean => Number.isFinite(value) && Math.abs(value) <= max;

export const IMU_LIMITS: SensorLimits<ImuSample> = {
  lateS: 0.15,
  lostS: 0.5,
  silence: 'The IMU sends no usable readings. Check its wiring and power.',
  // Beyond the widest range of any hobby IMU: 4000 degrees/s and 32 g on every axis at once.
  isValid: (sample) => length3(sample.gyroRadps) < 125 && length3(sample.accelMps2) < 550,
};

// The Earth's field is from 22 to 67 microtesla. The margin leaves room for iron that has not been calibrated out.
const PLAUSIBLE_FIELD_UT = { min: 10, max: 150 };

export const COMPASS_LIMITS: SensorLimits<CompassSample> = {
  // On stock Firmata there are ten samples a second.
  lateS: 0.5,
  lostS: 2,
  silence: 'The compass sends no usable readings. Check its wiring and power.',
  isValid: ({ fieldUt, earthFieldUt }) =>
    within(length3(fieldUt)) && (!earthFieldUt || within(length3(earthFieldUt))),
  implausible: ({ fieldUt }) =>
    length3(fieldUt) >= PLAUSIBLE_FIELD_UT.min && length3(fieldUt) <= PLAUSIBLE_FIELD_UT.max
      ? null
      : 'The compass reads a field that is not the Earth\'s. Move it away from magnets and motors. Then run "twinhelm calibrate compass".',
};

// Nothing is nearer than this, and the filter divides by a range.
const MIN_RANGE_M = 1e-3;

const isValidSighting = ({ bearingRad, elevationRad, rangeM }: Sighting): boolean =>
  within(bearingRad) && within(elevationRad) && within(rangeM) && rangeM >= MIN_RANGE_M;

// A marker that is 45 pixels wide at the standoff is under one pixel wide from here. A long lens may see farther.
const MAX_RANGE_STANDOFFS = 50;
const NEAR_ENOUGH_M = 60;

export const CAMERA_LIMITS: SensorLimits<CameraFrame> = {
  // With the camera's own delay and one ESC pulse, thrust ends within 300 ms of the last exposure.
  lateS: 0.22,
  lostS: 2,
  silence:
    'The camera sends no fresh frames. Check its wiring and power. If it is just slow, raise tracker.delay_s in the rig file.',
  isValid: (frame) => frame.sightings.every(isValidSighting),
  isEmpty: ({ sightings }) => sightings.length === 0,
  implausible: ({ sightings }, { follow }) =>
    sightings.some(({ rangeM }) => rangeM > Math.max(MAX_RANGE_STANDOFFS * follow.standoffM, NEAR_ENOUGH_M))
      ? 'The camera reports a marker much farther off than it could see one. Check that its ranges are in metres.'
      : null,
};

function isValidFix(fix: PositionFix): boolean {
  if (fix.kind === 'metres') {
    return within(fix.positionM.x) && within(fix.positionM.y) && within(fix.headingRad ?? 0);
  }
  const { place, velocityMps } = fix;
  const validVelocity = !velocityMps || (within(velocityMps.x) && within(velocityMps.y));
  return validVelocity && within(place.latRad, Math.PI / 2) && within(place.lonRad);
}

interface FixQuality {
  readonly minSatellites: number;
  readonly maxHdop: number;
}

// Four satellites are the fewest that give a position without a guess at the height. Errors grow in step with HDOP.
const GOOD_ENOUGH_TO_STEER: FixQuality = { minSatellites: 4, maxHdop: 5 };
const GOOD_ENOUGH_FOR_HOME: FixQuality = { minSatellites: 6, maxHdop: 2.5 };

const meets = (fix: PositionFix, { minSatellites, maxHdop }: FixQuality): boolean =>
  fix.kind === 'metres' ||
  ((fix.satellites ?? minSatellites) >= minSatellites && (fix.hdop ?? maxHdop) <= maxHdop);

export const isGoodFix = (fix: PositionFix | null): boolean =>
  fix !== null && meets(fix, GOOD_ENOUGH_FOR_HOME);

const poorFix = (fix: PositionFix): string | null =>
  meets(fix, GOOD_ENOUGH_TO_STEER)
    ? null
    : 'The GPS fix is too poor to steer by. Give it a clear view of the sky, and wait a few minutes.';

const POSITION_SILENCE =
  'The position source gives no fresh fix. Check its port, and that it has a clear view.';

export const POSITION_LIMITS: Readonly<Record<'gps' | 'overhead', SensorLimits<PositionFix>>> = {
  // Many receivers give one fix a second.
  gps: { lateS: 1.5, lostS: 4, silence: POSITION_SILENCE, isValid: isValidFix, implausible: poorFix },
  overhead: { lateS: 0.5, lostS: 2, silence: POSITION_SILENCE, isValid: isValidFix, implausible: poorFix },
};

// A board's clock and ours are matched only so well.
const MAX_AHEAD_S = 0.1;
// One glint is soon forgotten. A sensor that lied for long enough to be late is doubted for this long.
const DOUBT_LASTS_S = 10;
const NOTHING: readonly never[] = [];

export const UNHEARD: SensorHealth = { freshness: 'lost', heardAtS: null, problem: null, rejection: null };

/**
 * The samples that are fit to steer by, and the sensor's health after them. That is judged by the clock as well as by
 * the driver's word, since a driver that has hung says nothing.
 */
export function readSensor<Sample extends { readonly capturedAtS: number }>(
  config: ControlConfig,
  limits: SensorLimits<Sample>,
  last: SensorHealth,
  input: SensorInput<Sample>,
  timeS: number,
  maxAgeS: number,
): { readonly samples: readonly Sample[]; readonly health: SensorHealth } {
  let { rejection } = last;
  const isUsable = (sample: Sample): boolean => {
    const ageS = timeS - sample.capturedAtS;
    if (!(ageS <= maxAgeS && ageS >= -MAX_AHEAD_S && limits.isValid(sample))) return false;
    const doubtS = last.freshness === 'fresh' ? limits.lateS / 2 : DOUBT_LASTS_S;
    if (rejection && timeS - rejection.atS < doubtS && limits.isEmpty?.(sample)) return false;
    const text = limits.implausible?.(sample, config) ?? null;
    rejection = text === null ? null : { text, atS: timeS };
    return rejection === null;
  };
  const samples =
    input.problem !== null || input.samples.length === 0 ? NOTHING : input.samples.filter(isUsable);
  const heardAtS = samples.length > 0 ? timeS : last.heardAtS;
  const silentS = heardAtS === null ? Infinity : timeS - heardAtS;
  if (silentS <= limits.lateS && input.problem === null)
    return { samples, health: { freshness: 'fresh', heardAtS, problem: null, rejection } };
  const problem = input.problem ?? rejection?.text ?? limits.silence;
  return {
    samples,
    health: { freshness: silentS > limits.lostS ? 'lost' : 'late', heardAtS, problem, rejection },
  };
}
