// johnny-five asks npm for serialport 8, which needs a compiler, and which we never reach since we bring our own
// IO plugin. A package cannot override its dependencies' dependencies, so dist carries johnny-five with it.
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { build } from 'esbuild';

// Node looks here first when a file under dist imports 'johnny-five'.
const FOLDER = 'dist/node_modules/johnny-five';

const manifestOf = (folder) => JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));

/** A package with no licence file states its terms in its README. */
function noticeOf(folder) {
  const { name, version } = manifestOf(folder);
  const named = (pattern) => readdirSync(folder).find((file) => pattern.test(file));
  const terms = readFileSync(`${folder}/${named(/^licen[cs]e/i) ?? named(/^readme/i)}`, 'utf8');
  return `===== ${name} ${version} =====\n\n${terms}\n`;
}

export async function bundleJohnnyFive() {
  const { metafile } = await build({
    entryPoints: ['johnny-five'],
    outfile: `${FOLDER}/index.cjs`,
    bundle: true,
    platform: 'node',
    target: 'node20',
    keepNames: true,
    external: ['serialport', 'browser-serialport', 'firmata'],
    metafile: true,
    logLevel: 'error',
  });
  const { name, version, license } = manifestOf('node_modules/johnny-five');
  writeFileSync(`${FOLDER}/package.json`, JSON.stringify({ name, version, license, main: 'index.cjs' }));
  const packages = Object.keys(metafile.inputs).map((path) => /.*node_modules\/[^/]+/.exec(path)[0]);
  writeFileSync(`${FOLDER}/LICENSES.txt`, [...new Set(packages)].map(noticeOf).join('\n'));
}
