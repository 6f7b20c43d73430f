import { readFileSync } from 'node:fs';

const read = (name) => readFileSync(new URL(name, import.meta.url), 'utf8');

/** One object a row, keyed by the header. An empty cell is null. */
function readRows(file) {
  const [header, ...lines] = read(file).trim().split(/\r?\n/);
  const names = header.split(',');
  return lines.map((line) =>
    Object.fromEntries(line.split(',').map((cell, i) => [names[i], cell === '' ? null : Number(cell)])),
  );
}

/** Every run of `steering`, `turnRate`, `thrusters`, `damage` or `path`: its entry in cases.json, with `rows`. */
export function tracesOf(law) {
  const runs = JSON.parse(read('cases.json')).cases.filter((run) => run.law === law);
  if (runs.length === 0) throw new Error(`No traces of ${law}`);
  return runs.map((run) => ({ ...run, rows: readRows(run.file) }));
}

export const vec = ([x, y]) => ({ x, y });
