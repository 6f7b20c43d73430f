import { elapsedUs } from '../../wire/index.js';

// An Uno's ceramic resonator may be half a percent slow, so the offset must be free to creep twice that.
const MAX_DRIFT = 0.01;
// Longer than any USB adapter holds data back, so each window has a message that was hardly delayed.
const WINDOW_S = 0.025;
const JITTER_S = 0.005;

/** Puts the board's time stamps on the control clock. The least delayed message gives the best estimate of the offset. */
export class BoardTime {
  /** The newest stamp, which commands echo. */
  newestUs = 0;
  private newestS = 0;
  private offsetS: number | null = null;
  private windowEndS = 0;
  private minDelayS = 0;

  /** `sentAtS` is the latest moment, on the control clock, at which the stamp can have been made. */
  observe(timeUs: number, sentAtS: number): number {
    const stepS = this.offsetS === null ? 0 : elapsedUs(this.newestUs, timeUs) / 1e6;
    const boardS = this.newestS + stepS;
    if (stepS >= 0) {
      this.newestUs = timeUs;
      this.newestS = boardS;
    }

    let creepS = Math.max(stepS, 0) * MAX_DRIFT;
    if (sentAtS > this.windowEndS) {
      // A backlog ends with a fresh message. If none was fresh the board's clock has lost time, as an emulator's does.
      // A link that really is that slow cannot hide here: the board refuses its commands as late.
      if (this.minDelayS > JITTER_S) creepS += this.minDelayS;
      this.windowEndS = sentAtS + WINDOW_S;
      this.minDelayS = Infinity;
    }
    this.offsetS = Math.min((this.offsetS ?? Infinity) + creepS, sentAtS - boardS);
    const atS = boardS + this.offsetS;
    this.minDelayS = Math.min(this.minDelayS, sentAtS - atS);
    return Math.round(atS * 1e6) / 1e6 + 0;
  }
}
