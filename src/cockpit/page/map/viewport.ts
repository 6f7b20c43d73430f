import { clamp, lagToward } from '../../../control/math/scalar.js';
import { subtract, ZERO, type Vec2 } from '../../../control/math/vector.js';

const EASE_S = 0.6;
const MIN_PX_PER_M = 0.05;
const MAX_PX_PER_M = 1500;
/** Kept clear of the buttons and the sticks that lie over the map. */
const SIDE_MARGIN_PX = 24;
const TOP_MARGIN_PX = 50;

/** Which part of the world is on the screen. The world's y points up, and the screen's down. */
export class Viewport {
  widthPx = 1;
  heightPx = 1;
  pxPerM = 50;
  /** False once the user has moved the view. */
  follows = true;
  private centreM = ZERO;
  private zoom = 1;

  toScreen({ x, y }: Vec2): Vec2 {
    const { centreM, pxPerM } = this;
    return {
      x: this.widthPx / 2 + (x - centreM.x) * pxPerM,
      y: this.heightPx / 2 - (y - centreM.y) * pxPerM,
    };
  }

  toWorld({ x, y }: Vec2): Vec2 {
    const { centreM, pxPerM } = this;
    return {
      x: centreM.x + (x - this.widthPx / 2) / pxPerM,
      y: centreM.y - (y - this.heightPx / 2) / pxPerM,
    };
  }

  shows(pointM: Vec2): boolean {
    const { x, y } = this.toScreen(pointM);
    return x >= 0 && x <= this.widthPx && y >= 0 && y <= this.heightPx;
  }

  /** Eases toward the view that holds all the points, with `roomM` around them, and `belowPx` more kept clear below. */
  fit(pointsM: readonly [Vec2, ...Vec2[]], roomM: number, dtS: number, belowPx: number): void {
    if (!this.follows) return;
    const [xs, ys] = [pointsM.map(({ x }) => x), pointsM.map(({ y }) => y)];
    const [left, right, bottom, top] = [Math.min(...xs), Math.max(...xs), Math.min(...ys), Math.max(...ys)];
    const fitting = (sizePx: number, spanM: number) => sizePx / (spanM + 2 * roomM);
    const pxPerM =
      this.zoom *
      Math.min(
        fitting(this.widthPx - 2 * SIDE_MARGIN_PX, right - left),
        // On a low map the margins would leave nothing.
        fitting(Math.max(this.heightPx - 2 * TOP_MARGIN_PX - belowPx, this.heightPx / 3), top - bottom),
      );
    // Zoomed in, not all can be seen, so the first point is the one to keep.
    const share = 1 / Math.max(this.zoom, 1);
    const ease = (value: number, target: number) => lagToward(value, target, EASE_S, dtS);
    const [first] = pointsM;
    this.pxPerM = ease(this.pxPerM, clamp(pxPerM, MIN_PX_PER_M, MAX_PX_PER_M));
    this.centreM = {
      x: ease(this.centreM.x, first.x + ((left + right) / 2 - first.x) * share),
      y: ease(this.centreM.y, first.y + ((bottom + top) / 2 - first.y) * share - belowPx / 2 / this.pxPerM),
    };
  }

  zoomBy(factor: number): void {
    const pxPerM = clamp(this.pxPerM * factor, MIN_PX_PER_M, MAX_PX_PER_M);
    this.zoom *= pxPerM / this.pxPerM;
    this.pxPerM = pxPerM;
  }

  /** Keeps what is under `aboutPx` there. */
  zoomAbout(factor: number, aboutPx: Vec2): void {
    const aboutM = this.toWorld(aboutPx);
    this.zoomBy(factor);
    this.slide(subtract(aboutPx, this.toScreen(aboutM)));
  }

  slide(byPx: Vec2): void {
    this.follows = false;
    this.centreM = { x: this.centreM.x - byPx.x / this.pxPerM, y: this.centreM.y + byPx.y / this.pxPerM };
  }

  reset(): void {
    this.follows = true;
    this.zoom = 1;
  }
}
