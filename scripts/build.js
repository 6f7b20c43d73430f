// Turns src into dist, a file for a file. Type declarations are tsc's job.
import { chmodSync, readdirSync } from 'node:fs';
import { build } from 'esbuild';

const sources = readdirSync('src', { recursive: true })
  .map((path) => `src/${path}`.replaceAll('\\', '/'))
  .filter((path) => path.endsWith('.ts') && !path.endsWith('.d.ts') && !path.startsWith('src/cockpit/page/'));

await build({ entryPoints: sources, outbase: 'src', outdir: 'dist', format: 'esm', target: 'node20' });
chmodSync('dist/cli/main.js', 0o755);
