import { BlobFinder } from '../blobs.js';
import type { Detection, FinderSettings, MarkerFinder } from '../detection.js';
import type { Frame } from '../frame.js';
import { locateBall, pixelAround } from './chart.js';
import { type Circle, missPx } from './circle.js';
import { colourAt, hasSkinHue, hueGapRad, medianColour, saturationOf, type Yuv } from './colour.js';
import { ColourMask, LOOSE, TIGHT } from './mask.js';
import { fineCircle, isInPicture, roughCircle, WAYS } from './outline.js';

// Only the largest patches are examined, which bounds the time that a field of flowers can take.
const MAX_PATCHES = 8;
const MIN_FILLED = 0.6;
const SAME_HUE_RAD = 0.45;
// Above any skin's, and a little below what teaching asks, so that a ball that was only just accepted is not lost.
const MIN_SKIN_HUE_SATURATION = 0.57;
const OUTLINE_WAYS = WAYS.filter((_, index) => index % 2 === 0);
const INNER_WAYS = WAYS.filter(({ y }, index) => y < 0.5 && index % 4 === 0);

export class BallFinder implements MarkerFinder {
  private readonly masks: readonly ColourMask[];
  private readonly blobs = new BlobFinder();

  constructor(
    private readonly settings: FinderSettings,
    private readonly colour: Yuv,
  ) {
    this.masks = [LOOSE, TIGHT].map((tolerance) => new ColourMask(colour, tolerance));
  }

  find(frame: Frame): Detection[] {
    const { lens, markers } = this.settings;
    const [marker] = markers;
    if (!marker) return [];
    const balls: Circle[] = [];
    for (const mask of this.masks) {
      mask.findPatches(frame, this.blobs);
      const { patches, circles } = this.roughCircles(frame);
      for (const rough of circles) {
        const circle = fineCircle(frame, lens, this.colour, rough);
        if (circle && this.isFilled(frame, circle) && !balls.some((ball) => missPx(ball, circle) < 0))
          balls.push(circle);
      }
      if (balls.length > 0 || patches === 0) break;
    }
    return balls
      .filter((circle) => !balls.some((ball) => isReflection(circle, ball)))
      .map((circle) => {
        const outline = OUTLINE_WAYS.flatMap((way) => pixelAround(lens, circle, way, circle.radiusPx) ?? []);
        const clipped = !outline.every((point) => isInPicture(frame, point));
        return { id: marker.id, ...locateBall(lens, circle, marker.sizeM), clipped, outline, corners: null };
      });
  }

  private roughCircles(frame: Frame): { patches: number; circles: Circle[] } {
    const areas: number[] = [];
    this.blobs.forEach(3, 12, ({ area }) => areas.push(area));
    const minArea = areas.sort((a, b) => b - a)[MAX_PATCHES - 1] ?? 12;
    const circles: Circle[] = [];
    this.blobs.forEach(3, minArea, (blob) => {
      const circle = circles.length < 2 * MAX_PATCHES && roughCircle(frame, this.settings.lens, blob);
      if (circle) circles.push(circle);
    });
    return { patches: areas.length, circles: circles.sort((a, b) => b.radiusPx - a.radiusPx) };
  }

  /** A ring is not a ball, and nor is a face. */
  private isFilled(frame: Frame, circle: Circle): boolean {
    const colours: Yuv[] = [];
    for (const share of [0.25, 0.5, 0.75]) {
      for (const way of INNER_WAYS) {
        const point = pixelAround(this.settings.lens, circle, way, share * circle.radiusPx);
        if (isInPicture(frame, point)) colours.push(colourAt(frame, point.xPx >> 1, point.yPx >> 1));
      }
    }
    const alike = colours.filter(
      (one) => saturationOf(one) > 0.1 && hueGapRad(one, this.colour) < SAME_HUE_RAD,
    );
    if (alike.length <= MIN_FILLED * colours.length) return false;
    // A highlight pales a part of the ball, so the more saturated half speaks for it.
    const middle = medianColour(
      alike.sort((a, b) => saturationOf(b) - saturationOf(a)).slice(0, (alike.length + 1) >> 1),
    );
    return !hasSkinHue(middle) || saturationOf(middle) > MIN_SKIN_HUE_SATURATION;
  }
}

/** A ball held above calm water shows a second one of its size straight below it. */
const isReflection = (lower: Circle, upper: Circle): boolean =>
  lower.yPx > upper.yPx &&
  Math.abs(lower.xPx - upper.xPx) < upper.radiusPx &&
  Math.abs(lower.radiusPx / upper.radiusPx - 1) < 0.25;
