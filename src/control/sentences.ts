/** A sentence as part of a longer one: no full stop, and no capital unless it starts a name such as IMU or Pixy2. */
export const clause = (sentence: string): string =>
  sentence.replace(/\.$/, '').replace(/^[A-Z][a-z]*(?=[ ,:])/, (word) => word.toLowerCase());

export const capitalised = (phrase: string): string => phrase.charAt(0).toUpperCase() + phrase.slice(1);

export const joined = (first: string, second: string): string => `${first}: ${clause(second)}.`;

/** Whether `text` says all that `part` says, perhaps in the middle of a sentence. */
export const says = (text: string, part: string): boolean => text.includes(part.replace(/\.$/, '').slice(1));

/** Leaves out any part that another says as well. */
export function paragraph(...parts: readonly (string | null)[]): string {
  let text = '';
  for (const part of parts) {
    if (!part || (text && says(text, part))) continue;
    text = !text || says(part, text) ? part : `${text}${/[.!?]$/.test(text) ? '' : '.'} ${part}`;
  }
  return text;
}

/** Begins the account of a fault that is over, which always comes last in a reason. */
export const EARLIER = 'Earlier, the craft';

/** A reason, as how things stand and what went before. */
export function splitReason(reason: string): { readonly present: string; readonly past: string } {
  const at = reason.indexOf(EARLIER);
  return at < 0
    ? { present: reason, past: '' }
    : { present: reason.slice(0, at).trim(), past: reason.slice(at) };
}
