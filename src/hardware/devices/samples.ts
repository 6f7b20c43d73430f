// The gate between any driver, ours or a user's, and the controller. Samples are rebuilt here with only
// their known fields. Adding zero turns -0 into 0: JSON cannot tell them apart, and a log must replay exactly.
import type { CameraFrame, ImuSample, PositionFix, Sighting } from '../../control/inputs.js';
import type { Vec2, Vec3 } from '../../control/math/vector.js';
import { maxSampleAgeS } from '../../control/sensing/sample-age.js';
import type { ChipAxis, CompassConfig, ImuConfig, PositionSourceConfig, TrackerConfig } from '../config.js';
import type { CompassReading } from './driver.js';

export interface SampleRules<Sample> {
  /** How many may wait for one tick; the oldest give way. */
  readonly maxKept: number;
  clean(sample: Sample, nowS: number): Sample | 'late' | 'not-finite';
}

const AXES: Record<ChipAxis, Vec3> = {
  '+x': { x: 1, y: 0, z: 0 },
  '-x': { x: -1, y: 0, z: 0 },
  '+y': { x: 0, y: 1, z: 0 },
  '-y': { x: 0, y: -1, z: 0 },
  '+z': { x: 0, y: 0, z: 1 },
  '-z': { x: 0, y: 0, z: -1 },
};

/** Turns a vector from a chip's axes into the body's. */
function mountedAs(config: Pick<ImuConfig, 'forward' | 'up'>): (x: number, y: number, z: number) => Vec3 {
  const forward = AXES[config.forward];
  const up = AXES[config.up];
  const left = {
    x: up.y * forward.z - up.z * forward.y,
    y: up.z * forward.x - up.x * forward.z,
    z: up.x * forward.y - up.y * forward.x,
  };
  return (x, y, z) => ({
    x: forward.x * x + forward.y * y + forward.z * z + 0,
    y: left.x * x + left.y * y + left.z * z + 0,
    z: up.x * x + up.y * y + up.z * z + 0,
  });
}

export function imuRules(config: ImuConfig): SampleRules<ImuSample> {
  const bias = config.gyroBiasRadps;
  const toBody = mountedAs(config);
  return {
    // A late gyro sample still tells how far the craft turned, so a second's worth is kept.
    maxKept: 200,
    clean({ capturedAtS, gyroRadps: gyro, accelMps2: accel }, nowS) {
      if (!Number.isFinite(capturedAtS + gyro.x + gyro.y + gyro.z + accel.x + accel.y + accel.z))
        return 'not-finite';
      return {
        capturedAtS: Math.min(capturedAtS, nowS) + 0,
        gyroRadps: toBody(gyro.x - bias.x, gyro.y - bias.y, gyro.z - bias.z),
        accelMps2: toBody(accel.x, accel.y, accel.z),
      };
    },
  };
}

export function compassRules(config: CompassConfig): SampleRules<CompassReading> {
  const { hardIronUt: hard, softIron, mirrored, yawRad } = config;
  const toBody = mountedAs(config);
  const [cos, sin] = [Math.cos(yawRad), Math.sin(yawRad)];
  return {
    maxKept: 4,
    clean({ capturedAtS, fieldUt: raw }, nowS) {
      const along = (row: Vec3) =>
        row.x * (raw.x - hard.x) + row.y * (raw.y - hard.y) + row.z * (raw.z - hard.z);
      const { x, y: across, z } = toBody(along(softIron[0]), along(softIron[1]), along(softIron[2]));
      const y = mirrored ? -across : across;
      const fieldUt = { x: x * cos - y * sin + 0, y: x * sin + y * cos + 0, z };
      if (!Number.isFinite(capturedAtS + fieldUt.x + fieldUt.y + z)) return 'not-finite';
      return { capturedAtS: Math.min(capturedAtS, nowS) + 0, fieldUt };
    },
  };
}

export function cameraRules({ delayS }: TrackerConfig): SampleRules<CameraFrame> {
  return {
    maxKept: 1,
    clean(frame, nowS) {
      if (!Number.isFinite(frame.capturedAtS)) return 'not-finite';
      if (nowS - frame.capturedAtS > maxSampleAgeS('camera', delayS)) return 'late';
      const sightings: Sighting[] = [];
      for (const { id, bearingRad, elevationRad, rangeM, clipped } of frame.sightings) {
        if (!Number.isFinite(id + bearingRad + elevationRad + rangeM)) return 'not-finite';
        if (rangeM <= 0) continue;
        sightings.push({
          id: id + 0,
          bearingRad: bearingRad + 0,
          elevationRad: elevationRad + 0,
          rangeM,
          clipped,
        });
      }
      return { capturedAtS: Math.min(frame.capturedAtS, nowS) + 0, sightings };
    },
  };
}

const plain = ({ x, y }: Vec2): Vec2 => ({ x: x + 0, y: y + 0 });

// A driver that parses an empty field gets NaN, which means only that the receiver did not say.
const isStated = (value: unknown): value is number => typeof value === 'number' && value >= 0;
// JSON has no infinity.
const MAX_QUALITY_VALUE = 9999;

export function positionRules({ delayS }: PositionSourceConfig): SampleRules<PositionFix> {
  return {
    maxKept: 1,
    clean(fix, nowS) {
      if (!Number.isFinite(fix.capturedAtS)) return 'not-finite';
      if (nowS - fix.capturedAtS > maxSampleAgeS(fix.kind === 'earth' ? 'gps' : 'overhead', delayS))
        return 'late';
      const capturedAtS = Math.min(fix.capturedAtS, nowS) + 0;
      if (fix.kind === 'metres') {
        const { positionM } = fix;
        const headingRad = fix.headingRad ?? null;
        if (!Number.isFinite(positionM.x + positionM.y + (headingRad ?? 0))) return 'not-finite';
        return {
          kind: 'metres',
          capturedAtS,
          positionM: plain(positionM),
          headingRad: headingRad === null ? null : headingRad + 0,
        };
      }
      const { latRad, lonRad } = fix.place;
      const velocityMps = fix.velocityMps ? plain(fix.velocityMps) : null;
      if (!Number.isFinite(latRad + lonRad + (velocityMps ? velocityMps.x + velocityMps.y : 0)))
        return 'not-finite';
      const { satellites, hdop, unixTimeS } = fix;
      return {
        kind: 'earth',
        capturedAtS,
        place: { latRad: latRad + 0, lonRad: lonRad + 0 },
        velocityMps,
        ...(isStated(satellites) && { satellites: Math.min(satellites, MAX_QUALITY_VALUE) + 0 }),
        ...(isStated(hdop) && { hdop: Math.min(hdop, MAX_QUALITY_VALUE) + 0 }),
        ...(isStated(unixTimeS) && Number.isFinite(unixTimeS) && { unixTimeS: unixTimeS + 0 }),
      };
    },
  };
}
