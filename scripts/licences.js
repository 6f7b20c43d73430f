import { readdirSync, readFileSync } from 'node:fs';

export const manifestOf = (folder) => JSON.parse(readFileSync(`${folder}/package.json`, 'utf8'));

/** A package with no licence file states its terms in its README. */
function noticeOf(folder) {
  const { name, version } = manifestOf(folder);
  const named = (pattern) => readdirSync(folder).find((file) => pattern.test(file));
  const terms = readFileSync(`${folder}/${named(/^licen[cs]e/i) ?? named(/^readme/i)}`, 'utf8');
  return `===== ${name} ${version} =====\n\n${terms}\n`;
}

/** The licences of every package that went into these esbuild results. */
export function licencesOf(results) {
  const paths = results.flatMap(({ metafile }) => Object.keys(metafile.inputs));
  const folders = paths.flatMap((path) => /.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path) ?? []);
  return [...new Set(folders)].map(noticeOf).join('\n');
}
