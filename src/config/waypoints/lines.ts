import { MAX_WAYPOINTS, TOO_MANY, WaypointProblem } from './points.js';

export interface Line {
  readonly line: number;
  readonly text: string;
}

/** Room for titles, a header and notes, beside the waypoints. */
export const SPARE_ROWS = 200;
const LONGEST_LINE = 4096;
/** Also the fence round a table that was pasted from a chat. */
const BLANK = /^([ \t,;|]*|```\w*)$/;

/** The lines that hold anything. A spreadsheet can save a million empty rows, so those are never kept. */
export function filledLines(source: string): Line[] {
  const whole = source.replace(/[\u200b\ufeff]+|\cZ$/g, '');
  const lines: Line[] = [];
  const endings = /\r\n?|\n/g;
  for (let line = 1, from = 0; from < whole.length; line++) {
    const to = endings.test(whole) ? endings.lastIndex : whole.length;
    const ended = whole.slice(from, to);
    from = to;
    if (ended === '\n') continue;
    const text = ended.slice(0, LONGEST_LINE + 3).replace(/\r?\n?$/, '');
    if (text.length > LONGEST_LINE) {
      throw new WaypointProblem(
        line,
        `This line has over ${LONGEST_LINE} characters. Give each waypoint a line of its own.`,
      );
    }
    if (BLANK.test(text)) continue;
    // Half of them may be comments.
    if (lines.push({ line, text }) > 2 * (MAX_WAYPOINTS + SPARE_ROWS))
      throw new WaypointProblem(null, TOO_MANY);
  }
  return lines;
}
