export { MAX_WAYPOINTS } from '../../control/paths/limits.js';

export const TOO_MANY =
  'There are more than 10,000 waypoints. Thin them out: the curve is smooth between them.';

/** Metres; or for a place on Earth, degrees of longitude (x) and latitude (y). */
export interface FilePoint {
  readonly x: number;
  readonly y: number;
  /** Found only when it is needed for a message, since that can take a pass through the file. */
  line(): number;
}

export interface FilePoints {
  readonly onEarth: boolean;
  readonly points: readonly FilePoint[];
  /** What was taken for granted, for the user to check. */
  readonly notes: readonly string[];
}

/** What is wrong with a waypoint file, and how to fix it. The loader adds the file's name. */
export class WaypointProblem extends Error {
  constructor(
    readonly line: number | null,
    message: string,
  ) {
    super(message);
  }
}

/** A piece of the file, cut short and made safe for a terminal. */
export function quoted(text: string): string {
  const shown = text.slice(0, 40).replace(/\p{Cc}/gu, ' ');
  return `"${shown}${text.length > 40 ? '...' : ''}"`;
}

/** The number of the line that holds this character. */
export function lineAt(text: string, index: number): number {
  const endings = /\r\n?|\n/g;
  let line = 1;
  while (endings.test(text) && endings.lastIndex <= index) line++;
  return line;
}
