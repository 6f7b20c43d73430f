import type { Corners } from '../detection.js';
import type { Pixel } from '../frame.js';

/** The perspective map from the unit square to four corners: (0, 0) is the first, (1, 0) the second, (1, 1) the third. */
export class Homography {
  private readonly a: number;
  private readonly b: number;
  private readonly c: number;
  private readonly d: number;
  private readonly e: number;
  private readonly f: number;
  private readonly g: number;
  private readonly h: number;

  constructor([p, q, r, s]: Corners) {
    const skewX = p.xPx - q.xPx + r.xPx - s.xPx;
    const skewY = p.yPx - q.yPx + r.yPx - s.yPx;
    const determinant = (q.xPx - r.xPx) * (s.yPx - r.yPx) - (s.xPx - r.xPx) * (q.yPx - r.yPx);
    this.g = (skewX * (s.yPx - r.yPx) - skewY * (s.xPx - r.xPx)) / determinant;
    this.h = (skewY * (q.xPx - r.xPx) - skewX * (q.yPx - r.yPx)) / determinant;
    this.a = q.xPx * (1 + this.g) - p.xPx;
    this.b = s.xPx * (1 + this.h) - p.xPx;
    this.c = p.xPx;
    this.d = q.yPx * (1 + this.g) - p.yPx;
    this.e = s.yPx * (1 + this.h) - p.yPx;
    this.f = p.yPx;
  }

  at(across: number, down: number): Pixel {
    const scale = 1 / (this.g * across + this.h * down + 1);
    return {
      xPx: (this.a * across + this.b * down + this.c) * scale,
      yPx: (this.d * across + this.e * down + this.f) * scale,
    };
  }

  /** The corners of a rectangle in the square's own terms. */
  rectangle(left: number, top: number, right: number, bottom: number): Corners {
    return [this.at(left, top), this.at(right, top), this.at(right, bottom), this.at(left, bottom)];
  }
}
