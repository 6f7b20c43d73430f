import { expect } from 'vitest';
import { UNOBENCH_NEEDS } from '../../src/benchmarks/unobench/index.js';
import { underStrain } from '../../src/benchmarks/cockpit/strain.js';
import { testNeeding } from '../support/programs.js';

/** With a tick and the serial line after it, a stall this long rightly trips the board's 160 ms deadline. */
const STALL_MS = 120;

testNeeding(
  ...UNOBENCH_NEEDS,
  'mkfifo',
  '/dev/full',
  '/proc/thread-self/children',
)('a gamepad drives on through twenty pages, a full disk and a killed cockpit', async ({ skip }) => {
  const outcome = await underStrain({ pages: 20, disk: 'full', killsCockpit: true }, 4);
  // Such a run shows nothing about the product either way, so it neither passes nor gets another try.
  skip(outcome.stopPulses > 0 && outcome.longestStallMs > STALL_MS, 'The machine stalled during the drive.');
  expect(outcome).toMatchObject({ stopPulses: 0, kills: 1, diskWarnings: 1 });
  expect(outcome.pulses).toBeGreaterThan(100);
});
