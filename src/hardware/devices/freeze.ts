import { isBlank, sameBytes } from './bytes.js';

/**
 * Tells an IMU's live readings from dead ones, which would otherwise pass for a craft at rest.
 * A real chip's noise keeps it from giving the same reading for long. An emulated one may have no noise,
 * so repeats count only once the byte at `noisyAt` has been seen to change.
 */
export function watchForFreeze(
  name: string,
  noisyAt: number,
  mostRepeats: number,
): (bytes: Uint8Array) => boolean {
  let last: Uint8Array | null = null;
  let noisy = false;
  let repeats = 0;
  return (bytes) => {
    if (isBlank(bytes))
      throw new Error(`The ${name} gives empty readings, as after a power cut: check its supply.`);
    if (!last) last = Uint8Array.from(bytes);
    else if (noisy && sameBytes(bytes, last)) {
      if (++repeats > mostRepeats) throw frozen(name);
      return false;
    }
    noisy ||= bytes[noisyAt] !== last[noisyAt];
    repeats = 0;
    last.set(bytes);
    return true;
  };
}

export const frozen = (name: string): Error =>
  new Error(`The ${name}'s readings are frozen: switch its power off and on, and replace it if this recurs.`);
