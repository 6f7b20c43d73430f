import { CsvError, parse } from 'csv-parse/sync';
import { isHeader, numbersIn } from './columns.js';
import { looksLikeComment } from './comments.js';
import { addGeometry } from './geojson.js';
import { SPARE_ROWS } from './lines.js';
import { lineAt, MAX_WAYPOINTS, quoted, skippedLinesNotes, TOO_MANY, WaypointProblem } from './points.js';
import type { Feature, Shape } from './shapes.js';

// Google My Maps and QGIS save a table with one shape to a row, as well-known text: POINT (-0.1833 51.506).

const TYPE = '(?:multi)?(?:point|linestring|polygon)';
const ANY_SHAPE = new RegExp(`\\b${TYPE} ?(?:zm?|m)? ?\\([ (]{0,6}[-+−]?[\\d.,]{1,30} [-+−\\d]`, 'i');
const SHAPE_CELL = new RegExp(
  `^(?:srid=4326;)?(${TYPE}|geometrycollection) ?(?:zm?|m)? ?(?=\\([ (]*[^ (])`,
  'i',
);
const LONG_SHAPE = /\b(multi)?(linestring|polygon) ?(zm?|m)? ?\(/i;
const HEADING = /^(wkt|wkt_geom|geom|geometry|the_geom)$/i;
const MAX_COLUMNS = 64;
const MAX_ROWS = 2 * MAX_WAYPOINTS + SPARE_ROWS;
/** Each position has a comma, and a pair of brackets at most. */
const MAX_MARKS = 3 * MAX_WAYPOINTS + 10;

/** A table of points that has columns for latitude and longitude too is read by those. */
function mayBeWkt(text: string): boolean {
  const first = text.search(ANY_SHAPE);
  if (first < 0) return false;
  const above = text.slice(Math.max(first - 8192, 0), first).split(/[\r\n]+/);
  const hasColumns = above.some((row) => isHeader({ line: 0, cells: row.split(/[\t;|,]| {2,}/) }));
  return !hasColumns || LONG_SHAPE.test(text);
}

/** The separator beside the first shape's cell. */
function delimiterOf(text: string): string {
  const first = text.search(ANY_SHAPE);
  const before = /([\t;|,]) *"?$/.exec(text.slice(Math.max(first - 20, 0), first).replace(/srid=\d+;$/i, ''));
  const after = /\) *"|\) *(?=[\t;|\r\n])|\), *(?![ (])/g;
  after.lastIndex = first;
  const end = after.exec(text);
  return (
    before?.[1] ?? /^\) *"? *([\t;|])/.exec(end ? text.slice(end.index, end.index + 20) : '')?.[1] ?? ','
  );
}

function rowsOf(source: string, delimiter: string): { line: number; cells: string[] }[] {
  // A spreadsheet can save a million empty rows, and the parser is quick only on those with no separators.
  const text = source.replace(/\r\n?/g, '\n').replace(/^[ \t,;|]+$/gm, '');
  const maxCells = MAX_COLUMNS * MAX_WAYPOINTS;
  if (text.split(delimiter, maxCells + 1).length > maxCells) throw new WaypointProblem(null, TOO_MANY);
  const rows: { line: number; cells: string[] }[] = [];
  try {
    parse(text, {
      delimiter,
      record_delimiter: '\n',
      relax_column_count: true,
      relax_quotes: true,
      ltrim: delimiter !== '\t',
      skip_empty_lines: true,
      skip_records_with_empty_values: true,
      on_record(record: string[], { lines }) {
        // A quote followed by a space is left on by the parser.
        const cells = record.map((cell) => cell.trim().replace(/^"([^"]*)"$/, '$1'));
        if (rows.push({ line: lines, cells }) > MAX_ROWS) throw new WaypointProblem(null, TOO_MANY);
        return null;
      },
    });
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    throw new WaypointProblem(
      lineAt(text, text.lastIndexOf('"')),
      'A quotation mark is opened and never closed. Remove it, or close it.',
    );
  }
  return rows;
}

/** Turns the brackets into GeoJSON's nested lists. */
function addWkt(shapes: Shape[], cell: string, feature: Feature): void {
  const [start = '', type = ''] = SHAPE_CELL.exec(cell) ?? [];
  const body = cell.slice(start.length);
  if (body.split(/[(),]/, MAX_MARKS + 1).length > MAX_MARKS) throw new WaypointProblem(null, TOO_MANY);
  const lists = body
    .replace(/[^(),]+/g, (position) =>
      position.trim() ? JSON.stringify(position.trim().split(/\s+/, 5)) : '',
    )
    .replaceAll('(', '[')
    .replaceAll(')', ']');
  let coordinates: unknown[];
  try {
    coordinates = JSON.parse(lists) as unknown[];
  } catch {
    throw new WaypointProblem(
      feature.line,
      `${quoted(cell)} is not a shape that can be read. Write one such as "POINT (-0.1833 51.506)".`,
    );
  }
  // A point's position stands in brackets of its own, which a multipoint may leave out.
  if (/^point$/i.test(type)) addGeometry(shapes, type, coordinates.flat(), feature);
  else if (/^multipoint$/i.test(type))
    addGeometry(
      shapes,
      type,
      coordinates.map((point) => [point].flat(2)),
      feature,
    );
  else addGeometry(shapes, type, coordinates, feature);
}

/** Without quotation marks, a shape is cut into cells at its own commas. */
function rejoined(cells: readonly string[], at: number): string[] {
  let depth = 0;
  const last = cells.findIndex(
    (cell, index) => index >= at && (depth += cell.split('(').length - cell.split(')').length) <= 0,
  );
  const end = last < 0 ? cells.length : last + 1;
  return [...cells.slice(0, at), cells.slice(at, end).join(), ...cells.slice(end)];
}

/** A name such as "#1 buoy" makes no comment. */
const isComment = ([first = '']: readonly string[]): boolean =>
  looksLikeComment(first) && !/^#\w/.test(first);

/** Null if the table has no column of shapes. */
export function readWkt(text: string): { shapes: Shape[]; notes: string[] } | null {
  if (!mayBeWkt(text)) return null;
  const rows = rowsOf(text, delimiterOf(text));
  const columnIn = (cells: readonly string[]) =>
    cells.findIndex((cell) => SHAPE_CELL.test(cell) && ANY_SHAPE.test(cell));
  const first = rows.findIndex(({ cells }) => columnIn(cells) >= 0);
  if (first < 0) return null;
  const column = columnIn(rows[first]?.cells ?? []);
  // Below this there are only remarks. A shape with a slip in it still has its bracket.
  const last = rows.findLastIndex(({ cells }) => /^\w+ ?\w* ?\(|\( ?[-+−]?\d/.test(cells[column] ?? ''));
  const headerAt = rows.findIndex(({ cells }) => HEADING.test(cells[column] ?? ''));
  if (headerAt < 0 && rows.slice(0, first).some((row) => numbersIn(row) >= 2)) return null;
  const header = rows[headerAt >= 0 ? headerAt : first - 1]?.cells.slice(0, MAX_COLUMNS) ?? [];
  const from = headerAt >= 0 && headerAt < first ? headerAt + 1 : first;
  const nameAt = header.findIndex((name) => /^name$/i.test(name));

  const shapes: Shape[] = [];
  const leftOut: number[] = [];
  for (const [index, row] of rows.entries()) {
    const { line } = row;
    const cell = row.cells[column] ?? '';
    if (index < from || HEADING.test(cell)) continue;
    if (SHAPE_CELL.test(cell) && !isComment(row.cells)) {
      const cells = rejoined(row.cells, column);
      const properties = header.map((name, at) => [name, cells[at] ?? ''] as const);
      addWkt(shapes, cells[column] ?? '', { name: cells[nameAt] ?? '', properties, line });
    } else if (looksLikeComment(row.cells[0] ?? '') || index > last) {
      leftOut.push(line);
    } else {
      throw new WaypointProblem(
        line,
        `${cell === '' ? 'This row has no shape' : `${quoted(cell)} is not a shape`}. Write one such as "POINT (-0.1833 51.506)", or remove the row.`,
      );
    }
  }
  return {
    shapes,
    notes: skippedLinesNotes(leftOut),
  };
}
