import type { MissionEnd } from '../../control/paths/route.js';
import { MEGABYTE } from '../text.js';

export { MAX_WAYPOINTS } from '../../control/paths/limits.js';

/** Room for 10,000 points as wordy as a sports watch writes them. */
export const MAX_BYTES = 8 * MEGABYTE;
export const TOO_MANY = 'There are more than 10,000 waypoints. Remove some of them.';

/** What a file is read for. That decides which of its shapes is taken, and whether speeds and waits count. */
export type Use = 'path' | 'mission' | 'fence';

export interface Pace {
  readonly speedMps?: number;
  readonly waitS?: number;
}

/** Metres; or for a place on Earth, degrees of longitude (x) and latitude (y). */
export interface FilePoint extends Pace {
  readonly x: number;
  readonly y: number;
  /** Found only when it is needed for a message, since that can take a pass through the file. JSON has none. */
  line(): number | null;
}

export interface FilePoints {
  readonly onEarth: boolean;
  readonly points: readonly FilePoint[];
  /** What was taken for granted, for the user to check. */
  readonly notes: readonly string[];
  /** Only a planner's files say how they end. */
  readonly end?: MissionEnd;
  /** The file holds a fence besides these points. */
  readonly hasFence?: boolean;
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

/** As "1 line" or "3 lines". */
export const counted = (count: number, noun: string): string => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** The first few, for a message. */
export const someOf = (items: readonly (string | number)[]): string =>
  items.slice(0, 10).join(', ') + (items.length > 10 ? '...' : '');

export const skippedLinesNotes = (lines: readonly number[]): string[] =>
  lines.length > 0 ? [`These lines were skipped as comments: ${someOf(lines)}.`] : [];

/** A number as a program writes it, with a decimal point. NaN for anything else. */
export const decimal = (text: string): number =>
  text.length <= 60 && /^[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?$/i.test(text) ? Number(text) : NaN;
