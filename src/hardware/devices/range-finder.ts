import type { Sighting } from '../../control/inputs.js';
import type { TrackerConfig } from '../config.js';
import { focalLengthPx, locate, type ImageSize, type PixelBlock } from './optics.js';
import { Outline } from './outline.js';

interface Followed {
  last: PixelBlock;
  readonly outline: Outline;
}

/** Turns one camera's blocks into sightings, frame after frame. */
export class RangeFinder {
  private readonly focalPx: number;
  // One is added only when an id has more blocks in a frame than ever before.
  private readonly followed: Followed[] = [];

  constructor(
    readonly picture: ImageSize,
    private readonly config: TrackerConfig,
  ) {
    this.focalPx = focalLengthPx(picture.widthPx, config.horizontalFovRad);
  }

  /** Blocks that are no marker of the rig's, or that cannot be in the picture, are left out. */
  sightingsOf(blocks: readonly PixelBlock[], atS: number): Sighting[] {
    const { picture, focalPx, config } = this;
    const sizeOf = (block: PixelBlock) => config.markers.find(({ id }) => id === block.id)?.sizeM ?? 0;
    const wanted = blocks.filter((block) => sizeOf(block) > 0 && this.isPossible(block));
    // A tag is found by its corners. It has no reflection, and is narrow only when seen from the side.
    const outlines = config.algorithm === 'tag' ? null : this.match(wanted);
    return wanted.map((seen) => {
      const { block, unsure } = outlines?.get(seen)?.restore(seen, atS) ?? { block: seen, unsure: false };
      const { id, bearingRad, elevationRad, rangeM, clipped } = locate(block, sizeOf(seen), picture, focalPx);
      return { id, bearingRad, elevationRad, rangeM, clipped: clipped || unsure };
    });
  }

  private isPossible({ xPx, yPx, widthPx, heightPx }: PixelBlock): boolean {
    const { picture } = this;
    return (
      widthPx > 0 &&
      heightPx > 0 &&
      Math.max(xPx, widthPx) <= picture.widthPx &&
      Math.max(yPx, heightPx) <= picture.heightPx
    );
  }

  /** Pairs each block with the ball of its id that was last seen nearest to it. */
  private match(blocks: readonly PixelBlock[]): Map<PixelBlock, Outline> {
    const pairs: { block: PixelBlock; ball: Followed; apartPx: number }[] = [];
    for (const block of blocks) {
      for (const ball of this.followed) {
        const { id, xPx, yPx } = ball.last;
        if (id === block.id)
          pairs.push({ block, ball, apartPx: Math.hypot(block.xPx - xPx, block.yPx - yPx) });
      }
    }
    const outlines = new Map<PixelBlock, Outline>();
    const taken = new Set<Followed>();
    for (const { block, ball } of pairs.sort((a, b) => a.apartPx - b.apartPx)) {
      if (outlines.has(block) || taken.has(ball)) continue;
      taken.add(ball);
      ball.last = block;
      outlines.set(block, ball.outline);
    }
    for (const block of blocks.filter((other) => !outlines.has(other))) {
      const outline = new Outline(this.picture, this.focalPx);
      this.followed.push({ last: block, outline });
      outlines.set(block, outline);
    }
    return outlines;
  }
}
