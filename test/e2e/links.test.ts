import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { packagePath } from '../../src/package.js';

const docs = readdirSync(packagePath('docs')).filter((name) => name.endsWith('.md'));
const PAGES = ['README.md', 'boards/README.md', ...docs.map((name) => `docs/${name}`)];

const prose = (page) => readFileSync(packagePath(page), 'utf8').replace(/^```[^]*?^```/gm, '');

/** The anchors that GitHub makes from a page's headings. */
const anchorsOf = (page) =>
  [...prose(page).matchAll(/^#+ (.*)/gm)].map(([, heading]) =>
    heading
      .toLowerCase()
      .replace(/[^\p{L}\p{N} _-]/gu, '')
      .replaceAll(' ', '-'),
  );

function resolves(page, link) {
  const [file, anchor] = link.split('#');
  const target = file ? join(dirname(page), file) : page;
  return existsSync(packagePath(target)) && (!anchor || anchorsOf(target).includes(anchor));
}

test('every relative link in the manual leads to a file, and to a heading if it names one', () => {
  const links = PAGES.flatMap((page) =>
    [...prose(page).matchAll(/\]\((?!https?:)([^)]+)\)/g)].map(([, link]) => [page, link]),
  );
  expect(links).not.toEqual([]);
  expect(links.filter(([page, link]) => !resolves(page, link))).toEqual([]);
});
