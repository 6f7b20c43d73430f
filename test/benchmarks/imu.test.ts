import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { readClip, scoreClip, scoreImuFolder } from '../../src/benchmarks/imu/score.js';
import { scratchDir } from '../support/cli.js';

/** A sensor that reads level and still, beside a truth that says otherwise. */
function clip(truthAt) {
  const rows = Array.from({ length: 2001 }, (_, i) =>
    [i / 100, 0, 0, 0, 0, 0, 9.8, ...truthAt(i / 100)].join(),
  );
  const path = join(scratchDir(), 'clip.csv');
  writeFileSync(path, ['t_s,gx,gy,gz,ax,ay,az,qw,qx,qy,qz', ...rows].join('\n'));
  return readClip(path);
}
const half = (angleDeg) => (angleDeg * Math.PI) / 360;

test('a tilt that the sensor missed is scored as tilt alone', () => {
  const score = scoreClip(clip(() => [Math.cos(half(2)), Math.sin(half(2)), 0, 0]));
  expect(score.tiltDeg).toBeCloseTo(2);
  expect(score.driftDeg).toBeCloseTo(0);
});

test('a turn that the sensor missed is scored as drift, past a full circle', () => {
  const score = scoreClip(clip((t) => [Math.cos(half(50 * t)), 0, 0, Math.sin(half(50 * t))]));
  expect(score.tiltDeg).toBeCloseTo(0);
  expect(score.driftDeg).toBeCloseTo(-500, 0);
});

test('a folder without the clips is refused by name', () => {
  expect(() => scoreImuFolder(scratchDir())).toThrow(/slow_rotation.csv is missing/);
});
