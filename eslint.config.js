import js from '@eslint/js';
import globals from 'globals';
import tseslint from 'typescript-eslint';

const FOLDERS =
  'control hardware runtime sim config recording cockpit sidecar run setup tuning cli benchmarks'.split(' ');
const into = (folders) => `^(\\.\\./)+(${folders.join('|')})/`;

/** Holds the arrows of docs/architecture.md: what a folder may import, and what only for its types. */
function layer(folder, { uses = [], typesOf = [], except, also = [] }) {
  const forbidden = FOLDERS.filter((other) => ![folder, ...uses, ...typesOf].includes(other));
  const message = `src/${folder} may not import this: see docs/architecture.md.`;
  const patterns = [{ regex: into(forbidden), message }, ...also.map((regex) => ({ regex, message }))];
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

export default tseslint.config(
  { ignores: ['dist', '.cache', 'test/compatibility/*.*.*/'] },
  js.configs.recommended,
  { languageOptions: { globals: globals.node } },
  { files: ['test/**/*.ts'], extends: [tseslint.configs.recommended] },
  {
    files: ['src/**/*.ts'],
    extends: [tseslint.configs.strictTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    rules: {
      '@typescript-eslint/restrict-template-expressions': ['error', { allowNumber: true }],
      '@typescript-eslint/no-confusing-void-expression': ['error', { ignoreArrowShorthand: true }],
    },
  },
  layer('control', { also: ['^[^.]', '^(\\.\\./)+(errors|package)\\.js'] }),
  layer('hardware', { typesOf: ['control'], except: 'sensing/sample-age\\.js' }),
  layer('runtime', { uses: ['control', 'hardware'] }),
  layer('config', { uses: ['control', 'hardware'], typesOf: ['runtime'] }),
  layer('sim', {
    uses: ['runtime', 'config'],
    typesOf: ['control', 'hardware'],
    except: 'wire/|math/|paths/|(profiles|inputs)\\.js',
  }),
  layer('recording', { uses: ['control', 'config'], typesOf: ['runtime'] }),
  layer('cockpit', { uses: ['control', 'config', 'recording'], typesOf: ['runtime'] }),
  layer('sidecar', { uses: ['control', 'cockpit', 'recording'], typesOf: ['hardware', 'runtime'] }),
  layer('run', { uses: ['hardware', 'runtime', 'config', 'sidecar'], typesOf: ['cockpit', 'recording'] }),
  layer('setup', { uses: ['control', 'hardware', 'runtime', 'config'] }),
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
