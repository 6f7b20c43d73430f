import { messageOf } from '../../errors.js';
import { decimal, lineAt, quoted, WaypointProblem } from './points.js';

export type JsonObject = Readonly<Partial<Record<string, unknown>>>;

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text.trimEnd());
  } catch (error) {
    const [, cause = '', position] =
      /^(.*?)(?: (?:in JSON )?at position (\d+)|, |$)/s.exec(messageOf(error)) ?? [];
    throw new WaypointProblem(
      position === undefined ? null : lineAt(text, Number(position)),
      `The JSON is broken or cut short (${cause}). Correct it, or export the file again.`,
    );
  }
}

/** Anything that is not an object has no members. */
export const objectOf = (value: unknown): JsonObject =>
  typeof value === 'object' && value !== null ? (value as JsonObject) : {};

/** `what` names it in the message, if it is no list. */
export function listOf(value: unknown, what: string): readonly unknown[] {
  if (Array.isArray(value)) return value;
  throw new WaypointProblem(null, `${what} should be a list, in [ ]. Correct it, or export the file again.`);
}

/** Some programs put their numbers in quotation marks. NaN for anything else. */
export const numberOf = (value: unknown): number =>
  typeof value === 'number' ? value : typeof value === 'string' ? decimal(value.trim()) : NaN;

/** A string or a number as text. Anything else is empty. */
export const textOf = (value: unknown): string =>
  typeof value === 'string' || typeof value === 'number' ? String(value) : '';

/** For a message. */
export const shown = (value: unknown): string =>
  quoted(
    Array.isArray(value)
      ? `[${value
          .slice(0, 5)
          .map((item) => textOf(item) || '?')
          .join(', ')}]`
      : textOf(value),
  );
