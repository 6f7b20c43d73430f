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

  /** A poll found a new frame. Returns when it was finished. */
  newFrame(atS: number): number {
    const { periodS } = this;
    // Had it been finished over a period ago, there would be a newer one.
    const earliestS = Math.min(atS, Math.max(this.polledAtS, atS - periodS));
    const middleS = (earliestS + atS) / 2;
    const lastS = this.finishedAtS ?? middleS;
    const expectedS = lastS + periodS * Math.round((middleS - lastS) / periodS);
    this.polledAtS = atS;
    this.finishedAtS = Math.min(atS, Math.max(earliestS, expectedS));
    return this.finishedAtS;
  }
}
