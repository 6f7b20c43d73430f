import { readFileSync } from 'node:fs';
import { packagePath } from '../../../src/package.js';

/** Every row of every table on the safety page. */
export const PAGE_ROWS = readFileSync(packagePath('docs/safety.md'), 'utf8')
  .split('\n')
  .map((line) =>
    line
      .split('|')
      .slice(1, -1)
      .map((cell) => cell.trim().replaceAll('`', '')),
  );

const header = PAGE_ROWS.find((row) => row[0] === 'Fault' && row[1] === 'manual');
const [, , ...rows] = PAGE_ROWS.filter((row) => row.length === header.length);

export const DOCUMENTED_MODES = header.slice(1);

/** The fault table as the page gives it, by fault and then by mode. The controller is held to this. */
export const RESPONSES = Object.fromEntries(
  rows.flatMap(([faults, ...cells]) => {
    const byMode = cells.map((cell, at) => [DOCUMENTED_MODES[at], cell === '-' ? 'none' : cell]);
    return faults.split(', ').map((fault) => [fault, Object.fromEntries(byMode)]);
  }),
);
