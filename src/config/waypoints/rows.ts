import { CsvError, parse } from 'csv-parse/sync';
import { isHeader, numbersIn, type CsvRow } from './columns.js';
import { hashedNames, looksLikeComment, withoutMarker } from './comments.js';
import { filledLines, SPARE_ROWS, type Line } from './lines.js';
import { MAX_WAYPOINTS, TOO_MANY, WaypointProblem } from './points.js';

const DELIMITERS = ['\t', ';', '|', ',', ' '] as const;
export type Delimiter = (typeof DELIMITERS)[number];

const SAMPLE_CHARACTERS = 32_768;
const MAX_ROWS = MAX_WAYPOINTS + SPARE_ROWS;

function split(lines: readonly Line[], delimiter: Delimiter, strict: boolean): CsvRow[] {
  const rows: CsvRow[] = [];
  const text = lines.map((line) => line.text).join('\n');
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
    to: MAX_ROWS,
    on_record(record: string[], { lines: count }) {
      // A quote followed by a space is left on by the parser.
      const cells = record.map((cell) => cell.trim().replace(/^"([^"]*)"$/, '$1'));
      while (cells.at(-1) === '') cells.pop();
      if (cells.length === 0) return null;
      rows.push({ line: lines[count - 1]?.line ?? 0, cells });
      // The parser counts what is returned, and would keep a second copy of every cell.
      return [];
    },
  });
  return rows;
}

function findDelimiter(lines: readonly Line[]): Delimiter {
  let characters = 0;
  const sample = lines
    .slice(0, SPARE_ROWS)
    .filter(({ text }) => (characters += text.length) <= SAMPLE_CHARACTERS);
  const trials = DELIMITERS.map((delimiter) => {
    const rows = split(sample, delimiter, false);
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

function splitTable(lines: readonly Line[], delimiter: Delimiter): CsvRow[] {
  let rows: CsvRow[];
  try {
    rows = split(lines, delimiter, true);
  } catch (error) {
    if (!(error instanceof CsvError)) throw error;
    const lastGood = split(lines, delimiter, false).at(-1)?.line ?? 0;
    throw new WaypointProblem(
      lines.find(({ line }) => line > lastGood)?.line ?? null,
      'A quotation mark is opened and never closed. Remove it, or close it.',
    );
  }
  if (rows.length >= MAX_ROWS) throw new WaypointProblem(null, TOO_MANY);
  return rows;
}

/** As in (1, 2), which a program prints for a pair. */
const withoutBrackets = ({ line, text }: Line): Line => ({
  line,
  text: text.replace(/^ *[([]([^()[\],;]*[,;][^()[\]]*)[)\]],? *$/, '$1'),
});

export interface Table {
  readonly rows: readonly CsvRow[];
  readonly delimiter: Delimiter;
  /** All that hold anything, comments included. */
  readonly lines: readonly Line[];
  /** The lines of comments that look like waypoints. */
  readonly leftOut: readonly number[];
}

export function readRows(source: string): Table {
  const lines = filledLines(source);
  const comments = lines.filter(({ text }) => looksLikeComment(text));
  const plain = lines.filter(({ text }) => !looksLikeComment(text)).map(withoutBrackets);
  const hashed = comments.filter(({ text }) => /^ *#[^\s#]/.test(text));
  const delimiter = findDelimiter(hashed.length > plain.length ? [...plain, ...hashed] : plain);
  const rows = splitTable(plain, delimiter);
  // A comment's quotation marks need not pair up, so one must not run on into the next.
  const unquoted = (line: Line): Line =>
    line.text.split('"').length % 2 ? line : { ...line, text: line.text.replaceAll('"', '') };
  const named = hashedNames(split(hashed.map(unquoted), delimiter, false), rows);

  const kept = new Set(named.map(({ line }) => line));
  const separator = delimiter === ' ' ? /[\t;|, ]/ : /[\t;|,]/;
  const leftOut = comments
    .filter(
      ({ line, text }) =>
        !kept.has(line) &&
        numbersIn({ line, cells: withoutMarker(text.slice(0, 200)).split(separator) }) >= 2,
    )
    .map(({ line }) => line);
  return { rows: [...rows, ...named].sort((a, b) => a.line - b.line), delimiter, lines, leftOut };
}
