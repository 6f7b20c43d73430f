import js from '@eslint/js';
import globals from 'globals';
import tseslint from 'typescript-eslint';
import noImportCycle from './scripts/no-import-cycle.js';

const FOLDERS =
  'control vision camera hardware runtime sim config recording cockpit sidecar run setup tuning cli benchmarks'.split(
    ' ',
  );
const into = (folders) => `^(\\.\\./)+(${folders.join('|')})/`;

/** Control's folders in order. Each may import only those before it. */
const STAGES = 'math laws paths model sensing estimation faults guidance modes supervisor actuation'.split(
  ' ',
);
/** The stages that the rest of the program may not import, and the few files in them that it may. */
const PRIVATE = STAGES.slice(STAGES.indexOf('model'));
const SHARED = [
  'model/stopping',
  'sensing/(sample-age|sensors)',
  'estimation/attitude/attitude',
  'faults/(fault|stall)',
  'guidance/route-check',
  'modes/(index|tune/(arena|tune))',
];
const CONTROL_INSIDES = `/control/(?!(${SHARED.join('|')})\\.js)((${PRIVATE.join('|')})/|state\\.js)`;
const OUTSIDE_CONTROL = ['^[^.]', '^(\\.\\./)+(errors|package)\\.js'];

/** Holds the arrows of docs/architecture.md: what a folder may import, and what only for its types. */
function layer(folder, { uses = [], typesOf = [], except, also = [] }) {
  const forbidden = FOLDERS.filter((other) => ![folder, ...uses, ...typesOf].includes(other));
  const message = `This import goes against the order of the folders: see docs/architecture.md.`;
  const banned = [...(forbidden.length > 0 ? [into(forbidden)] : []), CONTROL_INSIDES, ...also];
  const patterns = banned.map((regex) => ({ regex, message }));
  if (typesOf.length > 0) {
    patterns.push({
      regex: into(typesOf) + (except ? `(?!${except})` : ''),
      allowTypeImports: true,
      message,
    });
  }
  return {
    files: [`src/${folder}/**/*.ts`],
    rules: { '@typescript-eslint/no-restricted-imports': ['error', { patterns }] },
  };
}

function stage(name, index) {
  // Inputs and outputs name the modes, so they come after them. The rest of control's top level comes last.
  const files = [
    'index',
    'state',
    'status',
    'step',
    ...(index > STAGES.indexOf('modes') ? [] : ['inputs', 'outputs']),
  ];
  const later = [
    ...STAGES.slice(index + 1).map((folder) => `${folder}/`),
    ...files.map((file) => `${file}\\.js`),
  ];
  const also = [...OUTSIDE_CONTROL, `^(\\.\\./)+(${later.join('|')})`];
  return { ...layer('control', { also }), files: [`src/control/${name}/**/*.ts`] };
}

export default tseslint.config(
  { ignores: ['dist', '.cache', 'test/compatibility/*.*.*/'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['test/**/*.ts'], extends: [tseslint.configs.recommended] },
  {
    files: ['src/**/*.ts'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    plugins: { local: { rules: { 'no-import-cycle': noImportCycle } } },
    rules: {
      'local/no-import-cycle': 'error',
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
    },
  },
  layer('control', { also: OUTSIDE_CONTROL }),
  ...STAGES.map(stage),
  layer('cli', { uses: FOLDERS.filter((folder) => folder !== 'benchmarks') }),
  layer('benchmarks', { uses: FOLDERS }),
  layer('vision', { uses: ['control'] }),
  layer('camera', { uses: ['vision'], typesOf: ['hardware'], except: 'camera\\.js' }),
  layer('hardware', { uses: ['camera'], typesOf: ['control', 'vision'], except: 'sensing/sample-age\\.js' }),
  layer('runtime', { uses: ['control', 'hardware'] }),
  layer('config', { uses: ['control', 'vision', 'hardware'], typesOf: ['runtime'] }),
  layer('sim', {
    uses: ['runtime', 'config', 'vision', 'camera'],
    typesOf: ['control', 'hardware'],
    except: 'wire/|math/|paths/|(profiles|inputs|camera)\\.js',
  }),
  layer('recording', { uses: ['control', 'config'], typesOf: ['runtime'] }),
  layer('cockpit', { uses: ['control', 'config', 'recording'], typesOf: ['hardware', 'runtime'] }),
  layer('sidecar', { uses: ['control', 'config', 'cockpit', 'recording'], typesOf: ['hardware', 'runtime'] }),
  layer('run', {
    uses: ['control', 'hardware', 'runtime', 'config', 'sim', 'recording', 'sidecar'],
    typesOf: ['cockpit'],
  }),
  // An entry point, which stands above every folder.
  { ...layer('sim', { uses: FOLDERS }), files: ['src/sim/index.ts'] },
  layer('setup', { uses: ['control', 'vision', 'camera', 'hardware', 'runtime', 'config'] }),
  layer('tuning', { uses: ['control', 'config', 'recording'], typesOf: ['runtime'] }),
  {
    files: ['src/control/**/*.ts'],
    rules: {
      'no-restricted-globals': [
        'error',
        'Date',
        'performance',
        'process',
        'setTimeout',
        'setInterval',
        'console',
      ],
      'no-restricted-properties': ['error', { object: 'Math', property: 'random' }],
    },
  },
  {
    files: ['test/**/*.{ts,js}', 'vitest.config.js'],
    rules: {
      'no-restricted-syntax': [
        'error',
        {
          selector: "ObjectExpression > Property:matches([key.name='retry'], [key.value='retry'])",
          message:
            'A retried test passes a stop that fails now and then. Repeat only the set-up, or use lockstep.',
        },
      ],
    },
  },
);
