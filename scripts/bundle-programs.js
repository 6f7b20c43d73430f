// Node spends about a millisecond here on each file that it loads, and ten times that on a Pi. So each of our
// processes starts from a bundle, which is split so that a command loads only the parts that it uses.
import { rmSync, writeFileSync } from 'node:fs';
import { builtinModules } from 'node:module';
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
  '@mcap/core',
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
        // On Node's platform, rxjs resolves to CommonJS, from which nothing unused can be dropped.
        platform: 'neutral',
        conditions: ['es2015'],
        mainFields: ['module', 'main'],
        target: 'node20',
        banner: { js: REQUIRE },
        external: ['node:*', ...builtinModules, ...libraries.filter((name) => !BUNDLED.includes(name))],
        plugins: [leaveApart],
        metafile: true,
      }),
    ),
  );
  writeFileSync(`dist/${CHUNKS}/LICENSES.txt`, licencesOf(results));
}
