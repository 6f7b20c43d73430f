// The last touches to a message, which depend on who is reading it.

/** A command, a flag, a key of the rig file, the file itself, or the settings of a Pi or a Pixy2. */
const SET_UP = /["`](twinhelm|sudo) |\s--[a-z]|\b[a-z]+\.[a-z]+_[a-z_]+\b|\b(rig file|Pi|PixyMon)\b/;
const SENTENCE_END = /(?<=\.) (?=[A-Z])/;

function withoutSetUp(sentence: string): string[] {
  const at = sentence.search(SET_UP);
  if (at < 0) return [sentence];
  // What comes before a colon is the problem, and what comes after it is the advice.
  const colonAt = sentence.lastIndexOf(': ', at);
  return colonAt < 0 ? [] : [`${sentence.slice(0, colonAt)}.`];
}

/** For somebody with a simulated preset, who has no rig file to edit and no craft to run a command on. */
export function withoutSetUpAdvice(text: string): string {
  return text.split(SENTENCE_END).flatMap(withoutSetUp).join(' ') || text;
}

/** Logs of the first release hold backticks, and the numbers by which the server tells pages apart. */
export const inPlainText = (text: string): string =>
  text.replace(/`([^`]+)`/g, '"$1"').replace(/\bin browser \d+\b/, 'in the cockpit');
