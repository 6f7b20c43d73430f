// A capture program reports each frame's time on one stream, and writes the frame to another. Either may come first.

// More than fit in the pipes between the two.
const KEPT = 64;
// A first frame that seems older than this, or not yet taken, was stamped by some other clock.
const MAX_FIRST_AGE_S = 2;

export class Stamps {
  private readonly stampsS = new Map<number, number>();
  private readonly arrivalsS = new Map<number, number>();
  private frameCount = 0;
  private trusted: boolean | null = null;
  private lastAgeS: number | null = null;

  /** Frames are counted from 0. */
  stamped(index: number, atS: number): void {
    this.note(this.stampsS, index, atS);
  }

  /** Notes the next frame. The result gives its exposure time, going by the frame before until its own stamp has come. */
  arrived(atS: number): () => number | null {
    const index = this.frameCount++;
    this.note(this.arrivalsS, index, atS);
    return () => {
      if (!this.trusted) return null;
      return Math.min(atS, this.stampsS.get(index) ?? atS - (this.lastAgeS ?? 0));
    };
  }

  private note(times: Map<number, number>, index: number, atS: number): void {
    times.set(index, atS);
    times.delete(index - KEPT);
    const ageS = (this.arrivalsS.get(index) ?? NaN) - (this.stampsS.get(index) ?? NaN);
    if (Number.isNaN(ageS)) return;
    this.trusted ??= ageS >= 0 && ageS < MAX_FIRST_AGE_S;
    this.lastAgeS = ageS;
  }
}
