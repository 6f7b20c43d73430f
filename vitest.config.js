import { availableParallelism } from 'node:os';
import { fileURLToPath } from 'node:url';
import { defineConfig } from 'vitest/config';

const dist = fileURLToPath(new URL('dist', import.meta.url));

export default defineConfig({
  // Tests run the code as it ships, built afresh by the global set-up. Vitest's own module loader would slow
  // the simulator by half, and a fresh process for each file would compile it seventy times.
  resolve: { alias: [{ find: /^(?:\.\.\/)+src\/(?!cockpit\/page\/)(.*\.js)$/, replacement: `${dist}/$1` }] },
  test: {
    include: ['test/**/*.test.ts'],
    globalSetup: 'test/support/build.ts',
    server: { deps: { external: [/\/dist\//] } },
    isolate: false,
    // Several tests mostly wait on a clock, so there is work for one more than there are cores.
    maxWorkers: availableParallelism() + 1,
    restoreMocks: true,
    testTimeout: 60_000,
    hookTimeout: 60_000,
  },
});
