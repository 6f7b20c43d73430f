// All chosen in simulation, for a reflection whose length wanders by a tenth of the box's height in half a second.
const SMOOTH_S = 0.05;
const COMPARE_OVER_S = 0.5;
const MEAN_OVER_S = 2;
// In squared shares of the box's size. The cap keeps one jump from passing for ripples.
const FOUND_ABOVE = 0.002;
const MAX_PER_FRAME = 0.02;
const TALL_RATIO = 1.1;

/**
 * Tells a reflection by its ripples, which change a tall box's height and leave its width alone.
 * The range and the light change both alike, and a thing in front of the ball changes the width.
 */
export class RippleDetector {
  private earlier: { readonly widthPx: number; readonly heightPx: number; ageS: number } | null = null;
  private evidence = 0;
  private widthPx = 0;
  private heightPx = 0;

  /** Above 1, there are ripples. */
  get strength(): number {
    return this.evidence / FOUND_ABOVE;
  }

  /** `dtS` is null after a gap. */
  add(seenWidthPx: number, seenHeightPx: number, dtS: number | null): void {
    const share = dtS === null ? 1 : dtS / (dtS + SMOOTH_S);
    const widthPx = (this.widthPx += share * (seenWidthPx - this.widthPx));
    const heightPx = (this.heightPx += share * (seenHeightPx - this.heightPx));
    const tall = heightPx > TALL_RATIO * widthPx;
    const earlier = tall && dtS !== null ? this.earlier : null;
    let change = 0;
    if (earlier) {
      earlier.ageS += dtS ?? 0;
      change = Math.log(heightPx / earlier.heightPx) ** 2 - Math.log(widthPx / earlier.widthPx) ** 2;
    }
    const capped = Math.max(-MAX_PER_FRAME, Math.min(change, MAX_PER_FRAME));
    this.evidence += ((capped - this.evidence) * (dtS ?? 0)) / MEAN_OVER_S;
    if (!earlier || earlier.ageS >= COMPARE_OVER_S)
      this.earlier = tall ? { widthPx, heightPx, ageS: 0 } : null;
  }
}
