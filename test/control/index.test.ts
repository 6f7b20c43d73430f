import { expect, test } from 'vitest';
import * as control from '../../src/control/index.js';

test('twinhelm/control exports what it has promised to keep, and no more', () => {
  expect(Object.keys(control).sort()).toEqual([
    'attitudeQuaternion',
    'constantSpeedLoop',
    'cyclicPath',
    'impactDamage',
    'initialAttitude',
    'keyThrust',
    'stepAttitude',
    'stepSteering',
    'turnRateToward',
  ]);
});
