// A box round a ball is square. A reflection makes it longer, and whatever hides a part of the ball makes it narrower
// or shorter. A tall box can be either, so it is judged by what changed since the box last looked as it should.
import { EDGE_PX, UNEVEN_PX, UNEVEN_SHARE, type ImageSize, type PixelBlock } from './optics.js';
import { RippleDetector } from './ripple.js';

/** The box that the whole ball would have, with no reflection. */
export interface Restored {
  readonly block: PixelBlock;
  /** Its size or its centre is a guess. */
  readonly unsure: boolean;
}

/** A box along one side of the picture. Low is left, or the top. */
interface Extent {
  readonly lowPx: number;
  readonly highPx: number;
  /** Off the lens axis a flat picture stretches a ball by this factor. */
  readonly stretch: number;
  /** With that taken out, so that a ball has the same size both ways. */
  readonly sizePx: number;
}

interface Box {
  readonly atS: number;
  readonly across: Extent;
  readonly down: Extent;
}

type Edge = 'low' | 'high';

interface Cover {
  readonly axis: 'across' | 'down';
  /** The edge that is hidden, if that could be told. */
  readonly edge: Edge | null;
  readonly sure: boolean;
}

// An aspect here is the logarithm of height over width. These were all chosen in simulation.
// Ripples break a reflection up, so one that is longer than this is not believed without more evidence.
const MAX_LIKELY_ASPECT = Math.log(1.85);
// A reflection that is shorter than this on average is left to the noise.
const MIN_REFLECTION_ASPECT = 0.1;
const SQUARE_ASPECT = 0.06;
const MEAN_OVER_S = 3;
// One change explains another when it is this many times as large.
const CLEAR_RATIO = 2.5;
const OVERRULING_RIPPLES = 2;
// After a gap in the frames the size may have changed, and after a second the camera may have turned.
const MAX_GAP_S = 0.3;
const EDGES_KEEP_S = 1;

function extentOf(centrePx: number, lengthPx: number, picturePx: number, focalPx: number): Extent {
  const stretch = Math.hypot(1, (centrePx - picturePx / 2) / focalPx);
  return {
    lowPx: centrePx - lengthPx / 2,
    highPx: centrePx + lengthPx / 2,
    stretch,
    sizePx: lengthPx / stretch,
  };
}

const aspectOf = ({ across, down }: Box): number => Math.log(down.sizePx / across.sizePx);

const toleranceOf = ({ across, down }: Box): number =>
  Math.max(-Math.log(1 - UNEVEN_SHARE), Math.log(1 + UNEVEN_PX / Math.min(across.sizePx, down.sizePx)));

/** A disc's diameter, from the length and depth of what shows. Past its centre, the length is only a chord. */
const diameterOf = (lengthPx: number, depthPx: number): number =>
  depthPx >= lengthPx / 2 ? lengthPx : Math.min(depthPx + lengthPx ** 2 / (4 * depthPx), 2 * lengthPx);

/** The centre of a ball of this size, counted from the edge that is not at fault. */
function centreOf({ lowPx, highPx, stretch }: Extent, sizePx: number, wrongEdge: Edge | null): number {
  if (wrongEdge === null) return (lowPx + highPx) / 2;
  return wrongEdge === 'high' ? lowPx + (sizePx * stretch) / 2 : highPx - (sizePx * stretch) / 2;
}

/** Follows one ball's box from frame to frame. */
export class Outline {
  /** The mean aspect of the ball with its reflection; 0 when it has none. */
  private reflection = 0;
  private reflectedFrames = 0;
  private reflectionIsSure = false;
  private wasSquare = false;
  private wasUneven = false;
  private cover: Cover | null = null;
  private lastUsual: Box | null = null;
  private lastAtS = -Infinity;
  private readonly ripples = new RippleDetector();

  constructor(
    private readonly picture: ImageSize,
    private readonly focalPx: number,
  ) {}

  /** A square block with no such history comes back as it is. */
  restore(block: PixelBlock, atS: number): Restored {
    const { picture, focalPx } = this;
    const across = extentOf(block.xPx, block.widthPx, picture.widthPx, focalPx);
    const down = extentOf(block.yPx, block.heightPx, picture.heightPx, focalPx);
    const box = { atS, across, down };
    const cut = {
      side: across.lowPx < EDGE_PX || across.highPx > picture.widthPx - EDGE_PX,
      top: down.lowPx < EDGE_PX,
      bottom: down.highPx > picture.heightPx - EDGE_PX,
    };
    if (cut.side || cut.top || cut.bottom) return this.restoreCut(block, box, cut);

    const gapS = atS - this.lastAtS;
    const dtS = gapS >= 0 && gapS <= MAX_GAP_S ? gapS : null;
    this.lastAtS = atS;
    if (dtS === null) this.lastUsual = null;
    this.ripples.add(across.sizePx, down.sizePx, dtS);
    if (this.isFirstUneven(box)) return { block, unsure: false };
    this.judge(box);
    this.learn(box, dtS ?? 0);
    return this.rebuild(block, box);
  }

  /** Noise makes a small box uneven now and then, but hardly ever twice running. */
  private isFirstUneven(box: Box): boolean {
    const { wasUneven } = this;
    this.wasUneven = Math.abs(aspectOf(box)) > toleranceOf(box);
    return this.wasUneven && !wasUneven && this.wasSquare && !this.cover && this.reflection === 0;
  }

  private judge(box: Box): void {
    const aspect = aspectOf(box);
    const tolerance = toleranceOf(box);
    // Overruling a ball that was taken to be hidden makes it seem farther off, so that takes more evidence.
    const needed = this.cover?.axis === 'across' ? OVERRULING_RIPPLES : 1;
    if (this.ripples.strength > needed && aspect > MIN_REFLECTION_ASPECT) {
      if (this.reflection === 0) this.startReflection(aspect);
      this.reflectionIsSure = true;
    }
    const excess = aspect - this.reflection;
    if (this.cover && (this.cover.axis === 'across' ? excess : -excess) > tolerance / 2) return;
    this.cover = null;
    if (excess > tolerance) this.judgeTall(box, aspect);
    else if (excess < -tolerance)
      this.cover = { axis: 'down', edge: this.movedEdge(box, 'down'), sure: true };
  }

  /** Either the width has shrunk, or the height has grown. */
  private judgeTall(box: Box, aspect: number): void {
    const before = this.lastUsual ?? box;
    const widthChange = Math.abs(Math.log(box.across.sizePx / before.across.sizePx));
    const heightChange = Math.abs(Math.log(box.down.sizePx / before.down.sizePx));
    const noise = EDGE_PX / box.down.sizePx;
    const sure =
      Math.max(widthChange, heightChange) >
      CLEAR_RATIO * Math.max(Math.min(widthChange, heightChange), noise);
    const likelyHidden = aspect > MAX_LIKELY_ASPECT || (this.wasSquare && this.reflection === 0);
    if (widthChange > heightChange || (!sure && likelyHidden)) {
      this.cover = { axis: 'across', edge: this.movedEdge(box, 'across'), sure };
      return;
    }
    if (this.reflection === 0) this.startReflection(aspect);
    this.reflectionIsSure ||= sure;
  }

  private startReflection(aspect: number): void {
    this.reflection = aspect;
    this.reflectedFrames = 0;
    this.cover = null;
  }

  /** A camera that turns moves both edges alike, so one that moved alone was hidden. */
  private movedEdge(box: Box, axis: Cover['axis']): Edge | null {
    const before = this.lastUsual;
    if (!before || box.atS - before.atS > EDGES_KEEP_S) return null;
    const lowPx = box[axis].lowPx - before[axis].lowPx;
    const highPx = before[axis].highPx - box[axis].highPx;
    if (lowPx > CLEAR_RATIO * Math.abs(highPx)) return 'low';
    return highPx > CLEAR_RATIO * Math.abs(lowPx) ? 'high' : null;
  }

  private learn(box: Box, dtS: number): void {
    if (this.cover?.axis === 'across') return;
    const aspect = aspectOf(box);
    if (this.reflection > 0) {
      // A plain mean at first, so that one odd frame is soon forgotten.
      const weight = Math.max(1 / ++this.reflectedFrames, dtS / MEAN_OVER_S);
      this.reflection += weight * (Math.max(aspect, 0) - this.reflection);
    }
    if (this.reflection < MIN_REFLECTION_ASPECT) {
      this.reflection = 0;
      this.reflectionIsSure = false;
    }
    if (Math.abs(aspect - this.reflection) > toleranceOf(box) / 3) return;
    this.lastUsual = box;
    this.wasSquare = this.reflection === 0;
  }

  private rebuild(block: PixelBlock, box: Box): Restored {
    const { cover, reflection } = this;
    const { across, down } = box;
    const reflects = reflection > 0;
    if (cover?.axis === 'across') {
      // A reflection's length wanders, so the height gives only a rough size.
      const sizePx = reflects ? down.sizePx / Math.exp(reflection) : diameterOf(down.sizePx, across.sizePx);
      const unsure = reflects || !cover.sure || cover.edge === null;
      return { block: ballOf(block, box, sizePx, cover.edge, reflects ? 'high' : null), unsure };
    }
    if (cover && !reflects) {
      const sizePx = diameterOf(across.sizePx, down.sizePx);
      return { block: ballOf(block, box, sizePx, null, cover.edge), unsure: cover.edge === null };
    }
    if (cover?.edge === 'low') {
      const ball = ballOf(block, box, across.sizePx, null, 'low');
      return { block: { ...ball, yPx: ball.yPx - Math.expm1(reflection) * ball.heightPx }, unsure: true };
    }
    if (!reflects || Math.abs(aspectOf(box)) < SQUARE_ASPECT) return { block, unsure: false };
    return { block: ballOf(block, box, across.sizePx, null, 'high'), unsure: !this.reflectionIsSure };
  }

  /** A box that the picture's edge cuts teaches nothing. What is known of its reflection is taken off. */
  private restoreCut(block: PixelBlock, box: Box, cut: Record<'side' | 'top' | 'bottom', boolean>): Restored {
    const { across, down } = box;
    const aspect = aspectOf(box);
    const likely = aspect > toleranceOf(box) && aspect < MAX_LIKELY_ASPECT && this.cover?.axis !== 'across';
    let sizePx = down.sizePx;
    if (!cut.side && !cut.top) {
      if (this.reflection > 0 || likely) sizePx = Math.min(sizePx, across.sizePx);
    } else if (!cut.side && !cut.bottom) {
      sizePx = Math.max(sizePx - Math.expm1(this.reflection) * across.sizePx, sizePx / 2);
    } else if (!cut.bottom) sizePx /= Math.exp(this.reflection);
    if (sizePx === down.sizePx) return { block, unsure: true };
    return {
      block: { ...block, yPx: centreOf(down, sizePx, 'high'), heightPx: sizePx * down.stretch },
      unsure: true,
    };
  }
}

const ballOf = (
  block: PixelBlock,
  { across, down }: Box,
  sizePx: number,
  wrongSide: Edge | null,
  wrongEnd: Edge | null,
): PixelBlock => ({
  id: block.id,
  xPx: centreOf(across, sizePx, wrongSide),
  yPx: centreOf(down, sizePx, wrongEnd),
  widthPx: sizePx * across.stretch,
  heightPx: sizePx * down.stretch,
});
