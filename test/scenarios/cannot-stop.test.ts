// A rig file can be written by hand, so the modes must refuse what `init` would have refused.
import { expect, test } from 'vitest';
import { fly, rigWith } from './built.js';

test.each([
  ['forward-only', { 'thrusters.max_reverse_n': null, 'thrusters.neutral_us': null }],
  ['brake-first', {}],
])('an air table with %s ESCs refuses to follow, and can be driven by hand', (kind, keys) => {
  const run = fly({ rig: rigWith('air-table', { 'thrusters.kind': kind, ...keys }) });
  run.operator.arm();
  run.operator.choose('follow');
  run.always('no thrust', (world) => world.escsNeutral, { forS: 1 });
  expect(run.craft.telemetry()).toMatchObject({
    mode: 'manual',
    reason: expect.stringMatching(/too little drag/),
  });

  run.operator.move({ thrust: 1 });
  run.until('under way', (world) => !world.escsNeutral, { withinS: 1 });
});
