import { expect } from 'vitest';
import { UNOBENCH_NEEDS } from '../../src/benchmarks/unobench/index.js';
import { underStrain } from '../../src/benchmarks/cockpit/strain.js';
import { testNeeding } from '../support/programs.js';

// This keeps real time, and a machine that stalls for 160 ms rightly trips the deadline.
testNeeding(
  ...UNOBENCH_NEEDS,
  'mkfifo',
  '/dev/full',
  '/proc/thread-self/children',
)('a gamepad drives on through twenty pages, a full disk and a killed cockpit', { retry: 2 }, async () => {
  const outcome = await underStrain({ pages: 20, disk: 'full', killsCockpit: true }, 4);
  expect(outcome).toMatchObject({ stopPulses: 0, kills: 1, diskWarnings: 1 });
  expect(outcome.pulses).toBeGreaterThan(100);
});
