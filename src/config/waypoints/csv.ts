import { readQuantity, unitNamed, type DecimalMark, type Quantity } from './cells.js';
import {
  columnsFromHeader,
  columnsFromNumbers,
  degreeLikeness,
  HEADER_FIX,
  isHeader,
  numbersIn,
  type Column,
  type Columns,
  type CsvRow,
} from './columns.js';
import { checkOrder, headerAbove } from './comments.js';
import { findHemispheres, letterColumns, signedValue } from './hemispheres.js';
import type { Line } from './lines.js';
import { paceFields, readPace, type PaceField } from './pace.js';
import { quoted, skippedLinesNotes, WaypointProblem, type FilePoints, type Use } from './points.js';
import { readRows, type Delimiter } from './rows.js';

interface Cell extends Quantity {
  readonly line: number;
  readonly text: string;
}

const SUMMARY = /^(grand |sub ?)?(totals?|sum|average|mean)\b:?$/i;
const RULE = /^[-=_:+ ]*$/;

/** Reads a table of waypoints, however a person or a spreadsheet has laid it out. */
export function readCsv(text: string, use: Use): FilePoints {
  const { rows, delimiter, lines, leftOut } = readRows(text);
  const { header, body } = findBody(rows, lines);
  if (body.length === 0) return { onEarth: false, points: [], notes: [] };
  let columns = header ? columnsFromHeader(header, letterColumns(body)) : columnsFromNumbers(body);
  if (!header) checkOrder(linesAbove(lines, body[0]), columns);
  const unitsRow = body[0];
  const withUnits = header && unitsRow ? takeUnitsRow(columns, unitsRow) : null;
  if (withUnits) {
    columns = withUnits;
    body.shift();
  }
  const names = use === 'mission' ? (header?.cells ?? []) : [];
  const pace = paceFields(
    names.map((name, index) => (withUnits ? `${name} ${unitsRow?.cells[index] ?? ''}`.trim() : name)),
    header?.line ?? null,
  );
  if (header && delimiter === ',') for (const row of body) checkWidth(row, header, columns, pace.fields);

  const hemispheres = findHemispheres(header, body, columns);
  const xs = body.map((row) => readCell(row, columns.x, 'x', hemispheres.x));
  const ys = body.map((row) => readCell(row, columns.y, 'y', hemispheres.y));
  const cells = [...xs, ...ys];
  const unit = columns.x.unit ?? columns.y.unit ?? cells.find((cell) => cell.unit)?.unit;
  const onEarth = unit?.kind === 'angle';
  if (header && !unit && body.length > 1 && [xs, ys].every((column) => degreeLikeness(column) === 'yes')) {
    throw new WaypointProblem(
      header.line,
      'The columns are named as metres, but their numbers look like degrees. ' +
        'Name them lon and lat if they are degrees, or x (m) and y (m) if they are metres.',
    );
  }

  const valueOf = onEarth ? (cell: Cell) => cell.value : markReader(cells, delimiter);
  const convert = (cell: Cell, column: Column): number => {
    const own = cell.unit ?? column.unit;
    if (own ? own.kind === unit?.kind : (unit?.factor ?? 1) === 1) return valueOf(cell) * (own?.factor ?? 1);
    throw new WaypointProblem(
      cell.line,
      `The unit of ${quoted(cell.text)} is not clear beside the others. Give both columns a unit in the header, ` +
        'such as x (cm), y (cm), and use it throughout.',
    );
  };
  const points = xs.map((x, index) => ({
    x: convert(x, columns.x),
    y: convert(ys[index] ?? x, columns.y),
    ...readPace(pace.fields, body[index]?.cells ?? [], x.line, delimiter === ';'),
    line: () => x.line,
  }));
  const lastLine = body.at(-1)?.line ?? 0;
  const skipped = [...leftOut, ...rows.map(({ line }) => line).filter((line) => line > lastLine)];
  const remarks = skippedLinesNotes(skipped);
  const hasHashedName = lines.some(({ line, text }) => /^ *#\p{L}/u.test(text) && leftOut.includes(line));
  if (onEarth && (hemispheres.x === null) !== (hemispheres.y === null)) {
    const [name, sign] = hemispheres.x === null ? [columns.x.name, 'east'] : [columns.y.name, 'north'];
    remarks.push(
      `No column gives the hemisphere of ${quoted(name)}, so a number with no sign is read as ${sign}.`,
    );
  }
  if (hasHashedName) remarks.push('To keep a row whose name starts with #, put the name in quotation marks.');
  return { onEarth, points, notes: [...columns.notes, ...pace.notes, ...remarks] };
}

const linesAbove = (lines: readonly Line[], row: CsvRow | undefined): Line[] =>
  lines.filter(({ line }) => line < (row?.line ?? 0));

/** Leaves out titles above the table, and repeated headers, totals and remarks below it. */
function findBody(
  rows: readonly CsvRow[],
  lines: readonly Line[],
): { header: CsvRow | null; body: CsvRow[] } {
  // A title can look like a header ("Pond: x, y in metres"), so the last before the numbers counts.
  const firstHeader = rows.findIndex(isHeader);
  const firstData = rows.findIndex((row, index) => index > firstHeader && numbersIn(row) >= 2);
  const headerAt = firstData < 0 ? firstHeader : rows.slice(0, firstData).findLastIndex(isHeader);
  // With no header, a first row with one bad number must not pass for a title.
  let start = headerAt >= 0 ? headerAt + 1 : rows.findIndex((row) => numbersIn(row) > 0);
  if (start < 0) return { header: null, body: [] };
  const header = rows[headerAt] ?? headerAbove(linesAbove(lines, rows[start]), rows.slice(start));
  // Whatever lies between a commented header and the numbers, such as a row of units, is part of the table.
  if (header) start = rows.findLastIndex(({ line }) => line <= header.line) + 1;

  const above = rows[start - 1];
  if (!header && above && above.cells.length > 1 && above.cells.length === rows[start]?.cells.length) {
    const names = above.cells.slice(0, 6).map(quoted).join(', ');
    const short = above.cells.every((cell) => cell.split(' ').length <= 2);
    if (short)
      throw new WaypointProblem(above.line, `The columns ${names} do not name a position. ${HEADER_FIX}`);
  }

  const headerText = header?.cells.join().toLowerCase();
  const body = rows
    .slice(start)
    .filter(
      ({ cells }) => cells.join().toLowerCase() !== headerText && !cells.every((cell) => RULE.test(cell)),
    );
  const remark = (row: CsvRow): boolean =>
    SUMMARY.test(row.cells.find((cell) => cell !== '') ?? '') ||
    (numbersIn(row) === 0 && /^\W*\p{L}/u.test(row.cells.join('')) && row.cells.length <= 2);
  return { header, body: body.slice(0, body.findLastIndex((row) => !remark(row)) + 1) };
}

/** The columns with the units from a row under the header, if that is what the row holds. */
function takeUnitsRow(columns: Columns, row: CsvRow): Columns | null {
  const [x, y] = [columns.x, columns.y].map(({ index }) =>
    unitNamed((row.cells[index] ?? '').toLowerCase().replace(/[()[\]]/g, '')),
  );
  return x && y ? { ...columns, x: { ...columns.x, unit: x }, y: { ...columns.y, unit: y } } : null;
}

function checkWidth(row: CsvRow, header: CsvRow, { x, y }: Columns, pace: readonly PaceField[]): void {
  const spillsAfter = (index: number): boolean =>
    row.cells.length > header.cells.length && /^\d+$/.test(row.cells[index + 1] ?? '');
  const last = Math.max(x.index, y.index);
  const decimalPoints = row.cells.slice(0, last + 1).some((cell) => /\d\.\d/.test(cell));
  // A position is often pasted in with its decimal points, and a speed typed beside it with a comma.
  if ((!spillsAfter(last) || decimalPoints) && !pace.some(({ index }) => spillsAfter(index))) return;
  throw new WaypointProblem(
    row.line,
    `This row has ${row.cells.length} cells under a header of ${header.cells.length}. ` +
      'If those are decimal commas, write points or separate the columns with semicolons; otherwise name every column.',
  );
}

function readCell(row: CsvRow, column: Column, axis: 'x' | 'y', lettersAt: number | null): Cell {
  const { line, cells } = row;
  const text = cells[column.index] ?? '';
  const quantity = readQuantity(text);
  if (quantity && (quantity.axis ?? axis) === axis) {
    return { ...quantity, value: signedValue(row, quantity, column, axis, lettersAt), line, text };
  }
  const name = quoted(column.name);
  throw new WaypointProblem(
    line,
    quantity
      ? `${quoted(text)} has the wrong compass letter for the column ${name}. Swap the columns, or their names.`
      : text === ''
        ? `There is nothing in the column ${name}. Fill it in, or remove the row.`
        : `${quoted(text)} in the column ${name} is not a number. Write one such as 12.5, or start the line with # and a space to leave it out.`,
  );
}

/** Settles whether 1,250 is one and a quarter or over a thousand, from how the other numbers are written. */
function markReader(cells: readonly Cell[], delimiter: Delimiter): (cell: Cell) => number {
  const sure = new Set<DecimalMark | null>(
    cells.filter(({ ambiguous }) => !ambiguous).map(({ mark }) => mark),
  );
  const written = new Set(cells.map(({ mark }) => mark));
  const groups = cells.some(({ grouped }) => grouped);
  return (cell) => {
    if (!cell.ambiguous) return cell.value;
    const other = cell.mark === '.' ? ',' : '.';
    if (sure.has(cell.mark) && !sure.has(other)) return cell.value;
    if (groups && sure.has(other) && !sure.has(cell.mark)) return Math.round(cell.value * 1000);
    if (!written.has(other) && (cell.mark === '.' || delimiter === ';')) return cell.value;
    throw new WaypointProblem(
      cell.line,
      `${quoted(cell.text)} could be ${cell.value} or ${Math.round(cell.value * 1000)}. ` +
        'Write every number with a decimal point, and with no mark between the thousands.',
    );
  };
}
