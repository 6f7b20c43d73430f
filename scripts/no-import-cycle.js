// An ESLint rule. The usual plugins pass over `import type`, and types tie two files together just as well.
import { existsSync, readFileSync } from 'node:fs';
import { dirname, relative, resolve } from 'node:path';
import ts from 'typescript';

function importsOf(file, text) {
  return ts
    .preProcessFile(text)
    .importedFiles.filter(({ fileName }) => fileName.startsWith('.'))
    .map(({ fileName, pos }) => ({ file: resolve(dirname(file), fileName.replace(/\.js$/, '.ts')), pos }))
    .filter((target) => existsSync(target.file));
}

const saved = new Map();

/** The files by which `from` comes to import `to`, or null if it never does. */
function chain(from, to, visited) {
  if (from === to) return [to];
  if (visited.has(from)) return null;
  visited.add(from);
  if (!saved.has(from)) saved.set(from, importsOf(from, readFileSync(from, 'utf8')));
  for (const { file } of saved.get(from)) {
    const rest = chain(file, to, visited);
    if (rest) return [from, ...rest];
  }
  return null;
}

export default {
  create: ({ filename, sourceCode, cwd, report }) => ({
    Program() {
      saved.set(filename, importsOf(filename, sourceCode.text));
      const visited = new Set();
      for (const { file, pos } of saved.get(filename)) {
        const files = chain(file, filename, visited)?.map((path) => relative(cwd, path));
        if (files)
          report({ loc: sourceCode.getLocFromIndex(pos), message: `Import cycle: ${files.join(' > ')}.` });
      }
    },
  }),
};
