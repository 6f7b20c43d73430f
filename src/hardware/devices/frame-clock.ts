// An estimate that is this share of a period too early is put right. Any more, and a frame was dropped.
const EARLY_SHARE = 0.08;

/**
 * Works out when a camera finished each frame, which it does not say. A new frame was finished since
 * the last poll, and a whole number of periods after the last frame. Polls that drift against
 * the frames push the estimate from both sides, and so pin it down far more finely than they are spaced.
 */
export class FrameClock {
  private polledAtS = -Infinity;
  private finishedAtS: number | null = null;

  constructor(private readonly periodS: number) {}

  /** A poll found no new frame. */
  nothingNew(atS: number): void {
    this.polledAtS = atS;
  }

  /** A poll found a new frame; `frames` after the last, if the camera counts them. Returns when it was finished. */
  newFrame(atS: number, frames?: number): number {
    const { periodS } = this;
    const earliestS = Math.max(this.polledAtS, atS - 2 * periodS);
    const lastS = this.finishedAtS ?? atS - periodS;
    const periods = frames ?? Math.max(1, Math.ceil((earliestS - lastS) / periodS - EARLY_SHARE));
    this.polledAtS = atS;
    this.finishedAtS = Math.min(atS, Math.max(earliestS, lastS + periods * periodS));
    return this.finishedAtS;
  }
}
