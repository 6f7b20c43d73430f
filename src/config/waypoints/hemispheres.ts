import { readCompass, type Quantity } from './cells.js';
import type { Column, Columns, CsvRow } from './columns.js';
import { quoted, WaypointProblem } from './points.js';

// GPS loggers write every angle as a positive number, and put N or S, and E or W, in columns of their own.

type Axis = 'x' | 'y';

/** For each axis, the column of letters that gives its sign. */
export type Hemispheres = Readonly<Record<Axis, number | null>>;

const LETTERS = { x: 'E or W', y: 'N or S' };
const BOTH = 'hemi[a-z]*|quadrant';
const SIGN = `ref|dir[a-z]*|sign|ind[a-z]*|card[a-z]*|${BOTH}`;
/** Headings, with all but their letters removed, that can mean nothing else. */
const HEADINGS = {
  x: new RegExp(
    `^(gps)?((lon|long|lng|longitude)?(ew|we|eorw|eo|eastwest)(${SIGN})?|(lon|long|lng|longitude)(${SIGN})|(${SIGN})(lon|long|longitude|ew))$`,
  ),
  y: new RegExp(
    `^(gps)?((lat|latitude)?(ns|sn|nors|northsouth)(${SIGN})?|(lat|latitude)(${SIGN})|(${SIGN})(lat|latitude|ns))$`,
  ),
};
/** Columns that hold such letters for another reason. GPS Visualizer marks a waypoint with the type W. */
const UNRELATED = /type|name|label|wind|heading|course|bearing|side|bank|shore|note|comment|desc|sym|mark/;

const lettersOf = (heading = ''): string => heading.toLowerCase().replace(/[^a-z]/g, '');

/** The columns that are mostly compass letters. */
export function letterColumns(body: readonly CsvRow[]): number[] {
  const sample = body.slice(0, 200);
  const width = Math.max(...sample.map(({ cells }) => cells.length));
  return Array.from({ length: width }, (_, index) => index).filter((index) => {
    const filled = sample.map(({ cells }) => cells[index] ?? '').filter(Boolean);
    return filled.filter(readCompass).length > filled.length / 2;
  });
}

export function findHemispheres(
  header: CsvRow | null,
  body: readonly CsvRow[],
  columns: Columns,
): Hemispheres {
  const nameOf = (index: number): string => lettersOf(header?.cells[index]);
  const letters = letterColumns(body).filter((index) => !UNRELATED.test(nameOf(index)));
  const signsIn = (index: number) => body.flatMap(({ cells }) => readCompass(cells[index] ?? '') ?? []);
  // A column of N, E, S and W together is a direction of some kind, not a hemisphere.
  const lettersFor = (axis: Axis) =>
    letters.filter((index) => signsIn(index).every((signs) => signs[axis] !== 0));

  // A file that writes signs of its own needs no such column.
  const isSigned = body.some(({ cells }) =>
    [columns.x, columns.y].some(({ index }) => /^[-−]|[nsew]$/i.test(cells[index] ?? '')),
  );

  function find(axis: Axis): number | null {
    const own = columns[axis].index;
    const named = header?.cells.findIndex(
      (_, index) =>
        index !== own && HEADINGS[axis].test(nameOf(index)) && body.some(({ cells }) => cells[index]),
    );
    if (named !== undefined && named >= 0) return named;
    if (columns[axis].unit?.kind !== 'angle') return null;
    const others = lettersFor(axis === 'x' ? 'y' : 'x');
    const candidates = lettersFor(axis);
    const sure = candidates.find(
      (index) =>
        new RegExp(BOTH).test(nameOf(index)) ||
        others.some((other) => other !== index) ||
        (nameOf(index) === '' && index === own + 1 && !isSigned),
    );
    const doubtful = candidates.find((index) => signsIn(index).some((signs) => signs[axis] < 0));
    if (sure !== undefined || doubtful === undefined || isSigned) return sure ?? null;
    throw new WaypointProblem(
      header?.line ?? body[0]?.line ?? null,
      `Column ${doubtful + 1} holds ${LETTERS[axis]}, and may or may not give the sign of ${quoted(columns[axis].name)}. ` +
        `If it does, name it ${LETTERS[axis].replace(' or ', '/')} in a header. If not, remove it.`,
    );
  }
  return { x: find('x'), y: find('y') };
}

/** The number with the sign that its row's letter, or its column's heading, gives it. */
export function signedValue(
  row: CsvRow,
  quantity: Quantity,
  column: Column,
  axis: Axis,
  lettersAt: number | null,
): number {
  const { value } = quantity;
  const text = quoted(row.cells[column.index] ?? '');
  if (lettersAt === null) {
    if (!column.reversed || quantity.axis) return value;
    if (value >= 0) return 0 - value;
    throw new WaypointProblem(
      row.line,
      `${text} is negative under ${quoted(column.name)}, so it could be ${LETTERS[axis]}. Remove the sign, or the heading's letter.`,
    );
  }
  const letter = row.cells[lettersAt] ?? '';
  const sign = readCompass(letter)?.[axis];
  const hasOwnSign = value < 0 || quantity.axis !== null;
  if (letter === '' && hasOwnSign) return value;
  if (!sign) {
    throw new WaypointProblem(
      row.line,
      `Column ${lettersAt + 1} has ${quoted(letter)} where ${text} needs ${LETTERS[axis]}. Write one of those.`,
    );
  }
  if (!hasOwnSign || value * sign >= 0) return sign * Math.abs(value) + 0;
  throw new WaypointProblem(
    row.line,
    `${text} and its letter ${quoted(letter)} disagree. Correct one of them.`,
  );
}
