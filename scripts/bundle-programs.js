// Loading hundreds of small files took most of the time to start, which a slow Pi makes long. So each of our
// processes starts from a bundle, which is split so that a command loads only the parts that it uses.
import { rmSync, writeFileSync } from 'node:fs';
import { relative, resolve } from 'node:path';
import { build } from 'esbuild';
import { licencesOf, manifestOf } from './licences.js';

/** Each is built in place of its own file. They and CHUNKS must lie one folder below dist. */
export const PROGRAMS = [
  'cli/main',
  'cli/drive',
  'cli/simulate',
  'sidecar/child',
  'sidecar/video-worker',
  'camera/child',
].map((name) => `src/${name}.ts`);
export const CHUNKS = 'chunks';

/** Libraries that every start needs. The rest are loaded from where npm put them, when a command needs them. */
const BUNDLED = [
  '@exodus/bytes',
  '@mcap/core',
  '@serialport/bindings-cpp',
  'avr8js',
  'commander',
  'fastest-levenshtein',
  'firmata-io',
  'geomagnetism',
  'ml-matrix',
  'nmea-simple',
  'rxjs',
  'toml-eslint-parser',
  'zod',
];
// Those that are CommonJS still ask for Node's own modules by `require`.
const REQUIRE =
  "import { createRequire as requireFrom } from 'node:module';\nconst require = requireFrom(import.meta.url);";

// A user's driver imports UserError from the library, and it must be the same class. package.ts finds the
// package's folder from its own.
const APART = ['src/errors.ts', 'src/package.ts', ...PROGRAMS];

const leaveApart = {
  name: 'leave-apart',
  setup(bundler) {
    // This file finds serialport's native code from its own folder.
    bundler.onResolve({ filter: /^\.\/serialport-bindings$/ }, () => ({
      path: '@serialport/bindings-cpp/dist/serialport-bindings.js',
      external: true,
    }));
    bundler.onResolve({ filter: /^\..*\.js$/ }, ({ path, resolveDir }) => {
      const file = relative('src', resolve(resolveDir, path)).replaceAll('\\', '/');
      return APART.includes(`src/${file.replace(/js$/, 'ts')}`)
        ? { path: `../${file}`, external: true }
        : null;
    });
  },
};

export async function bundlePrograms() {
  rmSync(`dist/${CHUNKS}`, { recursive: true, force: true });
  const libraries = [...Object.keys(manifestOf('.').dependencies), 'johnny-five'];
  const results = await Promise.all(
    PROGRAMS.map((program) =>
      build({
        entryPoints: [program],
        outbase: 'src',
        outdir: 'dist',
        chunkNames: `${CHUNKS}/[name]-[hash]`,
        bundle: true,
        splitting: true,
        format: 'esm',
        platform: 'node',
        // Node's own choice would be CommonJS, from which nothing unused can be dropped.
        alias: { rxjs: './node_modules/rxjs/dist/esm/index.js' },
        mainFields: ['module', 'main'],
        target: 'node20',
        banner: { js: REQUIRE },
        external: libraries.filter((name) => !BUNDLED.includes(name)),
        plugins: [leaveApart],
        metafile: true,
      }),
    ),
  );
  writeFileSync(`dist/${CHUNKS}/LICENSES.txt`, licencesOf(results));
}
