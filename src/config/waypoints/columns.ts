import { DEGREES, readCompass, readQuantity, unitNamed, type Quantity, type Unit } from './cells.js';
import { quoted, WaypointProblem } from './points.js';

export interface CsvRow {
  readonly line: number;
  readonly cells: readonly string[];
}

export interface Column {
  readonly index: number;
  readonly name: string;
  readonly unit: Unit | null;
  /** Its heading says that its numbers count west or south, as in "lon (W)". */
  readonly reversed?: boolean;
}

export interface Columns {
  readonly x: Column;
  readonly y: Column;
  readonly notes: readonly string[];
}

interface Heading extends Column {
  readonly axis: 'x' | 'y';
  /** Words after the name that are no unit, as in "x error" or "x (px)". */
  readonly unknown: string;
}

const NAMES = [
  { form: /^(longitude|long|lon|lng)$/, axis: 'x', angle: true },
  { form: /^(latitude|lat)$/, axis: 'y', angle: true },
  { form: /^(x|east|easting)$/, axis: 'x', angle: false },
  { form: /^(y|north|northing)$/, axis: 'y', angle: false },
] as const;
/** What a heading may say about its sign. With both letters, as in "latitude N/S", each cell says which. */
const COMPASS_WORDS = {
  x: { ahead: /\b(e|east)\b/, behind: /\b(w|west)\b/, either: /\b(e ?w|w ?e|east west|west east)\b/ },
  y: { ahead: /\b(n|north)\b/, behind: /\b(s|south)\b/, either: /\b(n ?s|s ?n|north south|south north)\b/ },
};
const FILLER = /^(pos|position|coord|coords|coordinates?|waypoint|wp|point|gps|local|value)$/;
export const HEADER_FIX = 'Put a header above the numbers: x,y for metres, or lat,lon for degrees.';

export const numbersIn = (row: CsvRow): number => row.cells.filter((cell) => readQuantity(cell)).length;

function readHeading(cell: string, index: number): Heading | null {
  if (cell.length > 80 || !/\p{L}/u.test(cell)) return null;
  const words = (
    cell
      .replace(/[º˚]/g, '°')
      .normalize('NFKC')
      .replace(/(\p{Ll})(\p{Lu})/gu, '$1 $2')
      .toLowerCase()
      // In xm and latdeg the unit follows with no break.
      .replace(/^([xy]|lat|lon)(m|cm|mm|km|ft|deg|rad|pos)$/, '$1 $2')
      .match(/[\p{L}\d]+|°/gu) ?? []
  ).filter((word) => !FILLER.test(word));
  const named = NAMES.find(({ form }) => form.test(words[0] ?? ''));
  if (!named) return null;
  const { ahead, behind, either } = COMPASS_WORDS[named.axis];
  const qualifiers = words
    .slice(1)
    .join(' ')
    .replace(/^in (?=.)/, '');
  const signed = qualifiers.replace(either, '').replace(ahead, '').trim();
  const rest = signed.replace(behind, '').trim();
  const unit = unitNamed(rest);
  const fits = unit !== null && (unit.kind === 'angle' || !named.angle);
  return {
    index,
    name: cell,
    axis: named.axis,
    unit: fits ? unit : named.angle ? DEGREES : null,
    reversed: rest !== signed,
    unknown: fits ? '' : rest,
  };
}

const headingsOf = (row: CsvRow): Heading[] =>
  row.cells.flatMap((cell, index) => readHeading(cell, index) ?? []);

export function isHeader(row: CsvRow): boolean {
  const headings = headingsOf(row);
  return headings.some(({ axis }) => axis === 'x') && headings.some(({ axis }) => axis === 'y');
}

/** `letters` are the columns of compass letters, which may have a name like a position's. */
export function columnsFromHeader(header: CsvRow, letters: readonly number[]): Columns {
  const headings = headingsOf(header).filter(({ index }) => !letters.includes(index));
  const only = (axis: 'x' | 'y'): Column => {
    const candidates = headings.filter((heading) => heading.axis === axis);
    const [first, second] = candidates.filter(({ unknown }) => unknown === '');
    if (first && !second) return first;
    throw new WaypointProblem(
      header.line,
      first && second
        ? `The columns ${quoted(first.name)} and ${quoted(second.name)} could both give the position. Remove or rename one.`
        : `The column ${quoted(candidates[0]?.name ?? axis)} has a unit that twinhelm does not know. ` +
            'Use m, cm, mm, km, in, ft or yd for x and y, and deg or rad for latitude and longitude.',
    );
  };
  return { x: only('x'), y: only('y'), notes: [] };
}

function spreadOf(values: readonly number[]): number {
  return values.reduce((a, b) => Math.max(a, b)) - values.reduce((a, b) => Math.min(a, b));
}

/** A course spans hundredths of a degree at most, and no course is that small in metres. */
export function degreeLikeness(column: readonly Quantity[]): 'yes' | 'maybe' | 'no' {
  if (column.some(({ unit }) => unit))
    return column.some(({ unit }) => unit?.kind === 'angle') ? 'yes' : 'no';
  const values = column.map(({ value }) => value);
  if (values.some((value) => Math.abs(value) > 180) || column.every(({ decimals }) => decimals < 3))
    return 'no';
  // The second spread is for a course that straddles the date line.
  const spread = Math.min(spreadOf(values), spreadOf(values.map((value) => (value + 360) % 360)));
  return spread < 0.05 ? 'yes' : spread < 0.5 && Math.abs(values[0] ?? 0) > 10 ? 'maybe' : 'no';
}

interface Numbers {
  readonly index: number;
  readonly quantities: readonly Quantity[];
}

/** The axis of the first of two columns, from the compass letters that follow both or that come before both. */
function axisBeside(rows: readonly CsvRow[], first: number, second: number): 'x' | 'y' | null {
  for (const side of [1, -1]) {
    const [a, b] = [first, second].map((index) => readCompass(rows[0]?.cells[index + side] ?? ''));
    if (a?.x && b?.y) return 'x';
    if (a?.y && b?.x) return 'y';
  }
  return null;
}

const WIDEST_WITHOUT_HEADER = 64;

/** Without a header: the two columns of numbers, leaving out a row count and a constant such as a height. */
export function columnsFromNumbers(rows: readonly CsvRow[]): Columns {
  const line = rows[0]?.line ?? null;
  const width = rows.reduce((max, { cells }) => Math.max(max, cells.length), 0);
  if (width > WIDEST_WITHOUT_HEADER)
    throw new WaypointProblem(line, `There are ${width} columns. ${HEADER_FIX}`);
  const all = Array.from({ length: width }, (_, index) => ({
    index,
    quantities: rows.flatMap(({ cells }) => readQuantity(cells[index] ?? '') ?? []),
  })).filter(({ quantities }) => quantities.length > 0);

  const counts = ({ index, quantities }: Numbers): boolean =>
    index === 0 && quantities.every(({ value }, row) => value === row + (quantities[0]?.value === 0 ? 0 : 1));
  const constant = ({ quantities }: Numbers): boolean =>
    quantities.length === rows.length && spreadOf(quantities.map(({ value }) => value)) === 0;
  const degrees = all.filter(({ quantities }) => degreeLikeness(quantities) === 'yes');
  let numeric = degrees.length === 2 ? degrees : all;
  const left = numeric.length;
  if (numeric.length > 2) numeric = numeric.filter((column) => !constant(column));
  if (numeric.length > 2) numeric = numeric.filter((column) => !counts(column));

  const [first, second, third] = numeric;
  // With 0, 1, 2... in the first column and a constant in the third, either may be the extra one.
  if (!first || !second || third || (left > 2 && counts(first))) {
    throw new WaypointProblem(
      line,
      all.length > 2
        ? `There are ${all.length} columns of numbers, and nothing says which two are the position. ${HEADER_FIX} ` +
            'If the commas are decimal commas, separate the columns with semicolons.'
        : 'Each row needs two numbers, separated by a comma, a semicolon or a tab.',
    );
  }

  const column = ({ index }: Numbers, name: string, unit: Unit | null): Column => ({ index, name, unit });
  const likeness = [first, second].map(({ quantities }) => degreeLikeness(quantities));
  const eastFirst = first.quantities[0]?.axis ?? axisBeside(rows, first.index, second.index);
  if (likeness.includes('no')) {
    const [x, y] = eastFirst === 'y' ? [second, first] : [first, second];
    return {
      x: column(x, 'x', null),
      y: column(y, 'y', null),
      notes: ['There is no header, so the columns were read as x, then y.'],
    };
  }
  if (likeness.includes('maybe')) {
    throw new WaypointProblem(line, `These numbers could be metres or degrees. ${HEADER_FIX}`);
  }
  const lonFirst = eastFirst === 'x' || first.quantities.some(({ value }) => Math.abs(value) > 90);
  return {
    x: column(lonFirst ? first : second, 'longitude', DEGREES),
    y: column(lonFirst ? second : first, 'latitude', DEGREES),
    notes: [
      'There is no header, so the columns were read as ' +
        `${lonFirst ? 'longitude, then latitude' : 'latitude, then longitude'}.`,
    ],
  };
}
