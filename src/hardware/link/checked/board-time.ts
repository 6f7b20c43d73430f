import { elapsedUs } from '../../wire/index.js';

// An Uno's ceramic resonator may be half a percent slow, so the offset must be free to creep twice that.
const MOST_DRIFT = 0.01;

/** Puts the board's time stamps on the control clock. The least delayed message is the best witness of the offset. */
export class BoardTime {
  /** The newest stamp, which commands echo. */
  newestUs = 0;
  private newestS = 0;
  private offsetS: number | null = null;

  /** `sentAtS` is the latest moment, on the control clock, at which the stamp can have been made. */
  observe(timeUs: number, sentAtS: number): number {
    const stepS = this.offsetS === null ? 0 : elapsedUs(this.newestUs, timeUs) / 1e6;
    const boardS = this.newestS + stepS;
    this.offsetS = Math.min((this.offsetS ?? Infinity) + Math.max(stepS, 0) * MOST_DRIFT, sentAtS - boardS);
    if (stepS >= 0) {
      this.newestUs = timeUs;
      this.newestS = boardS;
    }
    return Math.round((boardS + this.offsetS) * 1e6) / 1e6 + 0;
  }
}
