/** A sentence as part of a longer one: no full stop, and no capital unless it starts a name such as IMU or Pixy2. */
export const clause = (sentence: string): string =>
  sentence.replace(/\.$/, '').replace(/^[A-Z][a-z]*(?=[ ,:])/, (word) => word.toLowerCase());

export const joined = (first: string, second: string, mark = ':'): string =>
  `${first.replace(/\.$/, '')}${mark} ${clause(second)}.`;

/** Why it stopped is added to how things stand, unless that would say the same thing twice. */
export const withLastStop = (now: string, cause: string): string =>
  cause === now ? now : `${now.replace(/\.$/, '')} (last stop: ${clause(cause)}).`;
