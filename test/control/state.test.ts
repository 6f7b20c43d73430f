import { createHash } from 'node:crypto';
import { expect, test } from 'vitest';
import { DRIVING_MODES } from '../../src/control/inputs.js';
import { STATE_VERSION } from '../../src/control/step.js';
import { rigWith } from '../support/rigs.js';
import { ControlHarness } from './harness.js';
import { FULLY_FITTED } from './rigs.js';

const fieldsOf = (value, path) =>
  value && typeof value === 'object'
    ? Object.entries(value).flatMap(([key, inner]) =>
        fieldsOf(inner, Array.isArray(value) ? path : `${path}.${key}`),
      )
    : [path];

// A checkpoint with other fields would be read as nonsense. When they change, raise STATE_VERSION and update both here.
test("the state's fields do not change without its version", () => {
  const fields = DRIVING_MODES.flatMap((mode) => {
    const harness = new ControlHarness(rigWith(FULLY_FITTED)).start(mode);
    harness.run(0.2);
    return fieldsOf(harness.state, 'state');
  });
  const digest = createHash('sha256')
    .update([...new Set(fields)].sort().join())
    .digest('hex');
  expect([STATE_VERSION, digest.slice(0, 8)]).toMatchInlineSnapshot(`
    [
      5,
      "da6f9191",
    ]
  `);
});
