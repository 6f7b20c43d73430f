import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const dist = fileURLToPath(new URL('dist', import.meta.url));

// Whole journeys through a browser, a bootloader or minutes of simulation. `npm run test:long` and CI run these.
const LONG = [
  'benchmarks/acceptance',
  'cli/compare',
  'cockpit/contact-page',
  'cockpit/advice-page',
  'cockpit/course-page',
  'cockpit/drawing-page',
  'cockpit/faults-page',
  'cockpit/first-screen-page',
  'cockpit/keys-page',
  'cockpit/laws-page',
  'cockpit/layout-page',
  'cockpit/page',
  'cockpit/presses-page',
  'cockpit/ready-page',
  'cockpit/replay-page',
  'cockpit/route-page',
  'cockpit/strain',
  'cockpit/touch-page',
  'cockpit/watching-page',
  'control/modes/tune',
  'e2e/network',
  'e2e/other-rigs',
  'e2e/radio',
  'e2e/spare-pins',
  'e2e/video',
  'run/drivers',
  'scenarios/behaviour',
  'scenarios/lake-page',
  'scenarios/mission',
  'scenarios/outdoors',
  'scenarios/whole-rig',
  'setup/flash',
  'setup/newcomer',
  'sidecar/long-routes',
  'sim/playground',
  'sim/rehearsal',
  'tuning/command',
  'tuning/weather',
].map((name) => `test/${name}.test.ts`);

// With any other mode, as in `npx vitest run test/cockpit`, every file can be named.
const FILES = { quick: { exclude: LONG }, long: { include: LONG } };

export default defineConfig(({ mode }) => ({
  // Tests run the code as it ships, built afresh by the global set-up. Vitest's own module loader would slow
  // the simulator by half, and a fresh process for each file would compile it seventy times.
  resolve: { alias: [{ find: /^(?:\.\.\/)+src\/(?!cockpit\/page\/)(.*\.js)$/, replacement: `${dist}/$1` }] },
  test: {
    include: ['test/**/*.test.ts'],
    ...FILES[mode],
    globalSetup: 'test/support/build.ts',
    server: { deps: { external: [/\/dist\//] } },
    isolate: false,
    // Several quick tests mostly wait on a clock, which leaves room for one more. A browser needs a core to keep time.
    maxWorkers: availableParallelism() + (mode === 'long' ? 0 : 1),
    restoreMocks: true,
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
}));
