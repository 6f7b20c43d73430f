import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { parse } from 'csv-parse/sync';
import {
  attitudeQuaternion,
  initialAttitude,
  stepAttitude,
} from '../../control/estimation/attitude/attitude.js';
import { toDeg, wrapAngle } from '../../control/math/scalar.js';
import { compose, type Quaternion } from '../../control/math/space.js';
import { mean, rms } from '../../control/math/statistics.js';
import type { Vec3 } from '../../control/math/vector.js';
import { UserError } from '../../errors.js';

const IMU_CREDIT =
  'Recordings cut from BROAD (D. Laidig, M. Caruso, A. Cereatti and T. Seel, Data 6(7), 2021, ' +
  'doi:10.3390/data6070072), CC BY 4.0.';

/** For the sums over the four clips: 1.25 times what VQF 2.1.1 scores, and that score itself. */
const IMU_LIMITS = { tiltDeg: 2.07, driftDeg: 11.9 };
const VQF_SCORE = { tiltDeg: 1.652, driftDeg: 9.546 };

const CLIPS = ['slow_rotation', 'slow_translation', 'fast_translation', 'vibration'];
// Each clip opens with this much rest, which is not scored.
const REST_S = 10;

export interface ImuRow {
  readonly timeS: number;
  readonly gyroRadps: Vec3;
  readonly accelMps2: Vec3;
  readonly truth: Quaternion;
}

export interface Score {
  /** RMS error of the vertical. */
  readonly tiltDeg: number;
  /** The heading's error over the last second, less its error over the last second of rest. */
  readonly driftDeg: number;
}

export interface ImuReport extends Score {
  readonly clips: readonly (Score & { readonly name: string })[];
  readonly passed: boolean;
}

export function readClip(path: string): ImuRow[] {
  if (!existsSync(path))
    throw new UserError(`${path} is missing. Give the folder that holds ${CLIPS.join(', ')} as CSV.`);
  const records = parse<Record<string, string>>(readFileSync(path), {
    columns: true,
    bom: true,
    relax_column_count: true,
  });
  const rows = records.map((record, i) => {
    const cell = (column: string): number => {
      const value = parseFloat(record[column] ?? '');
      if (!Number.isFinite(value)) throw new UserError(`${path}, line ${i + 2}: ${column} must be a number.`);
      return value;
    };
    const vector = (prefix: string) => ({
      x: cell(`${prefix}x`),
      y: cell(`${prefix}y`),
      z: cell(`${prefix}z`),
    });
    return {
      timeS: cell('t_s'),
      gyroRadps: vector('g'),
      accelMps2: vector('a'),
      truth: { w: cell('qw'), ...vector('q') },
    };
  });
  if ((rows.at(-1)?.timeS ?? 0) < REST_S + 1)
    throw new UserError(`${path} must run for over ${REST_S + 1} s.`);
  return rows;
}

/** Runs the craft's own filter, with no hints, and compares it with the optical truth. */
export function scoreClip(rows: readonly ImuRow[]): Score {
  let state = initialAttitude();
  let lastS = rows[0]?.timeS ?? 0;
  let headingRad = 0;
  const errors = rows.map((row) => {
    state = stepAttitude(state, row, row.timeS - lastS);
    lastS = row.timeS;
    const { w, x, y, z } = compose(attitudeQuaternion(state), { ...row.truth, w: -row.truth.w });
    headingRad += wrapAngle(2 * Math.atan2(z, w) - headingRad);
    return { timeS: row.timeS, headingRad, tiltRad: 2 * Math.atan2(Math.hypot(x, y), Math.hypot(w, z)) };
  });
  const between = (fromS: number, toS = Infinity) =>
    errors.filter(({ timeS }) => timeS >= fromS && timeS < toS);
  const meanHeadingRad = (fromS: number, toS?: number) =>
    mean(between(fromS, toS).map((error) => error.headingRad));
  return {
    tiltDeg: toDeg(rms(between(REST_S).map((error) => error.tiltRad))),
    driftDeg: toDeg(meanHeadingRad(lastS - 1) - meanHeadingRad(REST_S - 1, REST_S)),
  };
}

/** Scores the four clips in a folder. The totals sum the tilts, and the drifts without their signs. */
export function scoreImuFolder(folder: string): ImuReport {
  const clips = CLIPS.map((name) => ({ name, ...scoreClip(readClip(join(folder, `${name}.csv`))) }));
  const tiltDeg = clips.reduce((sum, clip) => sum + clip.tiltDeg, 0);
  const driftDeg = clips.reduce((sum, clip) => sum + Math.abs(clip.driftDeg), 0);
  return {
    clips,
    tiltDeg,
    driftDeg,
    passed: tiltDeg <= IMU_LIMITS.tiltDeg && driftDeg <= IMU_LIMITS.driftDeg,
  };
}

export function formatImuReport(report: ImuReport): string {
  const line = (name: string, { tiltDeg, driftDeg }: Score) =>
    `${name.padEnd(18)}${tiltDeg.toFixed(3).padStart(10)}${driftDeg.toFixed(2).padStart(15)}`;
  return [
    `${'Attitude, degrees'.padEnd(18)}  tilt RMS  heading drift`,
    ...report.clips.map((clip) => line(clip.name, clip)),
    `${line('sum', report)}  ${report.passed ? 'pass' : 'FAIL'}`,
    line('limit', IMU_LIMITS),
    line('VQF', VQF_SCORE),
    IMU_CREDIT,
  ].join('\n');
}
