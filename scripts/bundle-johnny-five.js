// johnny-five asks npm for serialport 8, which needs a compiler, and which we never reach since we bring our own
// IO plugin. A package cannot override its dependencies' dependencies, so dist carries johnny-five with it.
import { writeFileSync } from 'node:fs';
import { build } from 'esbuild';
import { licencesOf, manifestOf } from './licences.js';

// Node looks here first when a file under dist imports 'johnny-five'.
const FOLDER = 'dist/node_modules/johnny-five';

// The classes that we use or export. Loading the thirty others, and Node's REPL, would slow every start.
const CLASSES = {
  Board: 'board',
  Button: 'button',
  ESC: 'esc',
  Led: 'led/led',
  Sensor: 'sensor',
  Servo: 'servo',
};
const ENTRY = Object.entries(CLASSES).map(
  ([name, file]) => `exports.${name} = require('johnny-five/lib/${file}');`,
);

const withoutRepl = {
  name: 'without-repl',
  setup(bundler) {
    bundler.onResolve({ filter: /^repl$/ }, () => ({ path: 'repl', namespace: 'unused' }));
    bundler.onLoad({ filter: /./, namespace: 'unused' }, () => ({ contents: '' }));
  },
};

export async function bundleJohnnyFive() {
  const result = await build({
    stdin: { contents: ENTRY.join('\n'), resolveDir: '.' },
    plugins: [withoutRepl],
    outfile: `${FOLDER}/index.cjs`,
    bundle: true,
    platform: 'node',
    target: 'node20',
    keepNames: true,
    external: ['serialport', 'browser-serialport', 'firmata'],
    metafile: true,
    logLevel: 'error',
  });
  // Importing CommonJS directly would have Node scan all of it for the names of its exports.
  writeFileSync(
    `${FOLDER}/index.mjs`,
    "import { createRequire } from 'node:module';\nexport default createRequire(import.meta.url)('./index.cjs');\n",
  );
  const { name, version, license } = manifestOf('node_modules/johnny-five');
  const exports = { import: './index.mjs', require: './index.cjs' };
  writeFileSync(`${FOLDER}/package.json`, JSON.stringify({ name, version, license, exports }));
  writeFileSync(`${FOLDER}/LICENSES.txt`, licencesOf([result]));
}
