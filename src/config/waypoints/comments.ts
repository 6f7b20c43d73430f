import { readQuantity } from './cells.js';
import { columnsFromNumbers, HEADER_FIX, isHeader, numbersIn, type Columns, type CsvRow } from './columns.js';
import type { Line } from './lines.js';
import { quoted, WaypointProblem } from './points.js';

// A line that looks like a comment may be the table's header, or a waypoint with a name such as "#1 buoy".

/** Octave's comments start with %, and some programs' with a semicolon. */
const MARKER = /^[ \t]*(#+|\/\/|%+|;(?= [^;]*$))/;
const SPREADSHEET_ERROR = /^(#N\/A|#[\p{Lu}/0]+[!?]|#{3,}[\t;,])/u;
const LABEL = /^ *(columns?|cols|fields|format|header|order) *[:=]/i;
/** As in "origin: lat 51.5" or "y is north", which name an axis and no column. */
const STATEMENT = /[ =:]-?\d+\.\d|\b(is|are)\b/;
/** What stands between two names when a sentence gives their order. */
const THEN = '(?:\\W|\\b(?:and|then|first|before|followed by)\\b){1,20}';

export const looksLikeComment = (text: string): boolean => MARKER.test(text) && !SPREADSHEET_ERROR.test(text);

export const withoutMarker = (text: string): string => text.replace(MARKER, '');

/** Tells the rows that start with a # and are waypoints all the same, by comparing them with the other rows. */
export function hashedNames(hashed: readonly CsvRow[], rows: readonly CsvRow[]): CsvRow[] {
  const headerLine = rows.find(isHeader)?.line ?? 0;
  const others = rows.slice(0, 200).filter((row) => row.line > headerLine && numbersIn(row) >= 2);
  const hasNames = others.length === 0 || others.some(({ cells }) => !readQuantity(cells[0] ?? ''));
  const width = others.length === 0 ? 3 : Math.min(...others.map(({ cells }) => cells.length));
  const candidates = hashed.filter(
    ({ line, cells }) =>
      line > headerLine && cells.length >= width && numbersIn({ line, cells: cells.slice(1) }) >= 2,
  );
  // Where most rows start so, it is how this file names its waypoints.
  const isUsual = candidates.length > others.length;
  const isCommon = (form: string): boolean =>
    others.filter(({ cells }) => formOf(cells[0] ?? '') === form).length > others.length / 2;
  return candidates.filter(({ cells: [hashedName = ''] }) => {
    const name = hashedName.slice(1);
    if (others.length === 0 || (isUsual && /^\d/.test(name))) return true;
    // Among rows named 1 and 3, #2 is commented out. Among Jetty and Island, it is a name.
    return hasNames && formOf(name) !== 'word' && !isCommon(formOf(name));
  });
}

/** People put a # before a number or a short code, such as B2, to make a name. Before a word it makes a comment. */
const formOf = (name: string): 'number' | 'code' | 'word' =>
  /^\d/.test(name) ? 'number' : /^\p{Lu}\d*( |$)/u.test(name) ? 'code' : 'word';

function namesIn(text: string): string[] {
  const names = withoutMarker(text).replace(LABEL, '');
  if (/[\t;|,]/.test(names)) return names.split(/[\t;|,]/).map((name) => name.trim());
  // A unit in brackets belongs to the name before it.
  return names.trim().split(/ +(?![ ([])/);
}

/** For a table with no header row: the nearest comment or title above it that names its columns. */
export function headerAbove(above: readonly Line[], body: readonly CsvRow[]): CsvRow | null {
  const first = body.find((row) => numbersIn(row) >= 2)?.cells ?? [];
  for (const { line, text } of above.toReversed()) {
    const cells = namesIn(text);
    while (cells.at(-1) === '') cells.pop();
    // The # may stand before the first name, or be one itself, over a row count.
    if (cells[0] === '' && cells.length > first.length) cells.shift();
    if (!isHeader({ line, cells }) || cells.some((name) => STATEMENT.test(name))) continue;
    const isSeparated = /[\t;|,]/.test(text);
    if (cells.length === first.length || (isSeparated && cells.length > 2)) return { line, cells };
    if (cells.length === 2) return { line, cells: overNumbers(cells, body) };
    // Between spaces, the # heads a column of names or row numbers.
    const isLabel = first[0] === '1' || !readQuantity(first[0] ?? '');
    if (cells.length + 1 === first.length && isLabel) return { line, cells: ['', ...cells] };
  }
  return null;
}

/** Two names over a wider table go with the two columns that hold the position. */
function overNumbers(names: readonly string[], body: readonly CsvRow[]): string[] {
  const { x, y } = columnsFromNumbers(body);
  const [first, second] = [Math.min(x.index, y.index), Math.max(x.index, y.index)];
  const width = body.reduce((max, { cells }) => Math.max(max, cells.length), 0);
  return Array.from({ length: width }, (_, index) => names[[first, second].indexOf(index)] ?? '');
}

/** Refuses a guess at the columns' order where a sentence above the table names them the other way round. */
export function checkOrder(above: readonly Line[], { x, y }: Columns): void {
  const names =
    x.unit?.kind === 'angle' ? ['lon|long|lng|longitude', 'lat|latitude'] : ['x|easting', 'y|northing'];
  if (x.index < y.index) names.reverse();
  const otherOrder = new RegExp(`(?<!from )${names.map((name) => `\\b(?:${name})s?\\b`).join(THEN)}`, 'i');
  const nearest = above.findLast(({ text }) => otherOrder.test(text));
  if (!nearest) return;
  throw new WaypointProblem(
    nearest.line,
    `${quoted(nearest.text)} leaves the order of the columns unclear. ${HEADER_FIX}`,
  );
}
