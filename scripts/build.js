// Turns src into dist, a file for a file, and bundles our programs, the cockpit's page and johnny-five.
// It also renders the manual. Type declarations are tsc's job.
import { chmodSync, readdirSync, readFileSync, rmSync } from 'node:fs';
import { build } from 'esbuild';
import { buildManual } from './build-manual.js';
import { bundleJohnnyFive } from './bundle-johnny-five.js';
import { bundlePrograms, CHUNKS, PROGRAMS } from './bundle-programs.js';

const PAGE = 'src/cockpit/page/';

const sources = readdirSync('src', { recursive: true })
  .map((path) => `src/${path}`.replaceAll('\\', '/'))
  .filter((path) => path.endsWith('.ts') && !path.endsWith('.d.ts') && !path.startsWith(PAGE));
const modules = sources.filter((path) => !PROGRAMS.includes(path));

// uPlot ships inside the bundle, and its licence asks to go with it.
const uplotLicence = readFileSync(new URL(import.meta.resolve('uplot/LICENSE')), 'utf8');

await Promise.all([
  build({ entryPoints: modules, outbase: 'src', outdir: 'dist', format: 'esm', target: 'node20' }),
  build({
    entryPoints: ['index.html', 'main.ts', 'style.css'].map((name) => PAGE + name),
    outdir: 'dist/cockpit/page',
    loader: { '.html': 'copy' },
    bundle: true,
    minify: true,
    format: 'esm',
    target: 'es2022',
    footer: { js: `/*! Includes uPlot.\n${uplotLicence}*/` },
  }),
  bundleJohnnyFive(),
  bundlePrograms(),
]);
buildManual();
chmodSync('dist/cli/main.js', 0o755);

// What a renamed source left behind would otherwise be packed, and could still be imported.
for (const path of readdirSync('dist', { recursive: true })) {
  const source = `src/${path}`.replaceAll('\\', '/').replace(/\.(js|d\.ts)$/, '.ts');
  const isBundled = source.startsWith(PAGE) || path.startsWith(CHUNKS);
  if (source.endsWith('.ts') && !isBundled && !sources.includes(source)) rmSync(`dist/${path}`);
}
