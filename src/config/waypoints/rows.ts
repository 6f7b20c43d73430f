import { CsvError, parse } from 'csv-parse/sync';
import { readQuantity } from './cells.js';
import { isHeader, type CsvRow } from './columns.js';
import { MAX_WAYPOINTS, TOO_MANY, WaypointProblem } from './points.js';

const DELIMITERS = ['\t', ';', '|', ',', ' '] as const;
export type Delimiter = (typeof DELIMITERS)[number];

/** Room for titles, a header and notes, beside the waypoints. */
const SPARE_ROWS = 200;
const LONGEST_LINE = 4096;
const SAMPLE_CHARACTERS = 32_768;
/** Also the fence round a table that was pasted from a chat. */
const BLANK = /^([ \t,;|]*|```\w*)$/;
const COMMENT = /^[ \t]*(#|\/\/)/;
const SPREADSHEET_ERROR = /^(#N\/A|#[\p{Lu}/0]+[!?]|#{3,}[\t;,])/u;

function split(text: string, delimiter: Delimiter, maxRows: number, strict: boolean): CsvRow[] {
  const rows: CsvRow[] = [];
  // Columns lined up with spaces have any number of them, also before a unit in brackets.
  const source = delimiter === ' ' ? text.replace(/[ \t]+/g, ' ').replace(/^ | (?=[([]|$)/gm, '') : text;
  parse(source, {
    delimiter,
    record_delimiter: '\n',
    relax_column_count: true,
    relax_quotes: true,
    ltrim: delimiter !== '\t' && delimiter !== ' ',
    skip_empty_lines: true,
    skip_records_with_empty_values: true,
    skip_records_with_error: !strict,
    to: maxRows,
    on_record(record: string[], { lines }) {
      // A quote followed by a space is left on by the parser.
      const cells = record.map((cell) => cell.trim().replace(/^"([^"]*)"$/, '$1'));
      while (cells.at(-1) === '') cells.pop();
      if (cells.length === 0) return null;
      rows.push({ line: lines, cells });
      return record;
    },
  });
  return rows;
}

export const numbersIn = (row: CsvRow): number => row.cells.filter((cell) => readQuantity(cell)).length;

function findDelimiter(text: string): Delimiter {
  const sample = text.slice(0, SAMPLE_CHARACTERS);
  const trials = DELIMITERS.map((delimiter) => {
    const rows = split(sample, delimiter, SPARE_ROWS, false);
    const data = rows.filter((row) => numbersIn(row) >= 2);
    return {
      delimiter,
      headed: rows.some(isHeader),
      common: data.length > 0 && data.length >= rows.length / 3,
      numeric: data.reduce((sum, row) => sum + numbersIn(row) / row.cells.length, 0),
    };
  });
  // Commas and spaces also occur inside cells, so they have to earn their place.
  const chosen =
    trials.find(({ delimiter, headed, numeric }) => headed && numeric > 0 && delimiter !== ' ') ??
    trials.slice(0, 3).find(({ common }) => common) ??
    trials.reduce((best, trial) => (trial.numeric > best.numeric ? trial : best));
  return chosen.numeric > 0 ? chosen.delimiter : (trials.find(({ headed }) => headed)?.delimiter ?? ',');
}

/** Empties the lines that are no part of the table. They are not removed, so that line numbers hold. */
function blankComments(source: string): { text: string; leftOut: number[] } {
  const lines = source.replace(/[\u200b\ufeff]|\cZ$/g, '').split(/\r\n?|\n/);
  const overlong = lines.findIndex((line) => line.length > LONGEST_LINE);
  if (overlong >= 0) {
    throw new WaypointProblem(
      overlong + 1,
      `This line has over ${LONGEST_LINE} characters. Give each waypoint a line of its own.`,
    );
  }
  const filled = lines.filter((line) => !BLANK.test(line));
  // Half of them may be comments.
  if (filled.length > 2 * (MAX_WAYPOINTS + SPARE_ROWS)) throw new WaypointProblem(null, TOO_MANY);
  const hashesAreNames = filled.filter((line) => /^#\d/.test(line)).length > filled.length / 2;
  const leftOut: number[] = [];
  const kept = lines.map((line, index) => {
    if (BLANK.test(line)) return '';
    if (!COMMENT.test(line) || SPREADSHEET_ERROR.test(line) || (hashesAreNames && /^#\d/.test(line))) {
      return line.replace(/^ *[([]([^()[\],;]*[,;][^()[\]]*)[)\]],? *$/, '$1');
    }
    const row = {
      line: index + 1,
      cells: line
        .slice(0, 200)
        .replace(COMMENT, '')
        .split(/[\t;|,]/),
    };
    if (numbersIn(row) >= 2) leftOut.push(row.line);
    return isHeader(row) ? line : '';
  });
  return { text: kept.join('\n'), leftOut };
}

/** The rows that hold anything, and the lines of comments that look like waypoints. */
export function readRows(source: string): { rows: CsvRow[]; delimiter: Delimiter; leftOut: number[] } {
  const { text, leftOut } = blankComments(source);
  const delimiter = findDelimiter(text);
  let rows: CsvRow[];
  try {
    rows = split(text, delimiter, MAX_WAYPOINTS + SPARE_ROWS, true);
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const lastGood = split(text, delimiter, MAX_WAYPOINTS + SPARE_ROWS, false).at(-1);
    throw new WaypointProblem(
      (lastGood?.line ?? 0) + 1,
      'A quotation mark is opened and never closed. Remove it, or close it.',
    );
  }
  if (rows.length >= MAX_WAYPOINTS + SPARE_ROWS) throw new WaypointProblem(null, TOO_MANY);
  return { rows, delimiter, leftOut };
}
