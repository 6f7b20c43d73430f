// A sensor's noise makes every real frame differ from the last, so an exact repeat is an old picture.
// A drawn or compressed picture of a still scene repeats rightly, and a pipe may carry either kind.
import type { Frame } from '../vision/index.js';

// Noise changes most pixels of every frame. A marker that moves in a drawing changes only those at its edges.
const NOISY_SHARE = 0.1;
const NOISY_FRAMES = 5;
// A prime, so that the samples do not line up in columns.
const SAMPLE_STEP = 97;

export class RepeatWatch {
  private last = Buffer.alloc(0);
  private noisyFrames = 0;

  /** True for a frame that is the last one again, from a source that is known to have noise. */
  isStale({ y }: Frame, isSensor: boolean): boolean {
    const hasNoise = isSensor || this.noisyFrames >= NOISY_FRAMES;
    const isRepeat = this.last.equals(y);
    if (!hasNoise) this.noisyFrames = this.changedShare(y) > NOISY_SHARE ? this.noisyFrames + 1 : 0;
    if (this.last.length !== y.length) this.last = Buffer.alloc(y.length);
    this.last.set(y);
    return isRepeat && hasNoise;
  }

  private changedShare(y: Uint8Array): number {
    let changed = 0;
    for (let at = 0; at < y.length; at += SAMPLE_STEP) if (y[at] !== this.last[at]) changed++;
    return (changed * SAMPLE_STEP) / y.length;
  }
}
