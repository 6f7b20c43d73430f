import { isBlank, sameBytes } from './bytes.js';

export interface FreezeOptions {
  readonly maxRepeats: number;
  /** An emulated chip may have no noise. With this, repeats count only once the byte here has been seen to change. */
  readonly noisyAt?: number;
}

/**
 * Tells an IMU's live readings from dead ones, which would otherwise pass for a craft at rest: a real chip's
 * noise keeps it from giving the same reading for long. The result is false for a repeat, and throws for a fault.
 */
export function watchForFreeze(
  name: string,
  { maxRepeats, noisyAt }: FreezeOptions,
): (bytes: Uint8Array) => boolean {
  let last: Uint8Array | null = null;
  let noisy = noisyAt === undefined;
  let repeats = 0;
  return (bytes) => {
    if (isBlank(bytes))
      throw new Error(`The ${name} gives empty readings, as after a power cut: check its power supply.`);
    if (!last) last = Uint8Array.from(bytes);
    else if (noisy && sameBytes(bytes, last)) {
      if (++repeats > maxRepeats) throw frozen(name);
      return false;
    }
    if (noisyAt !== undefined) noisy ||= bytes[noisyAt] !== last[noisyAt];
    repeats = 0;
    last.set(bytes);
    return true;
  };
}

export const frozen = (name: string): Error =>
  new Error(
    `The ${name}'s readings are frozen: switch its power off and on, and replace it if this keeps happening.`,
  );
