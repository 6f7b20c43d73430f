import type { Vec3 } from '../../control/math/vector.js';

export interface Optics {
  /** Both even. */
  readonly widthPx: number;
  readonly heightPx: number;
  readonly focalPx: number;
  /** A point at r focal lengths from the centre is drawn in to r / sqrt(1 + 2 * barrel * r^2). */
  readonly barrel: number;
  /** Where the axis meets the picture, if not in its middle. */
  readonly centre?: { readonly xPx: number; readonly yPx: number };
}

// In the corners of a wide lens the barrel's formula has no answer, so the stretch is limited.
const MIN_SQUEEZE = 0.04;

/** The simulated lens. It shares nothing with the detector's model of one, or their mistakes would cancel. */
export class Projection {
  /** From the axis to the farthest corner. */
  readonly halfDiagonalRad: number;
  private readonly centreXPx: number;
  private readonly centreYPx: number;

  constructor(readonly optics: Optics) {
    const { widthPx, heightPx, centre } = optics;
    this.centreXPx = centre?.xPx ?? widthPx / 2;
    this.centreYPx = centre?.yPx ?? heightPx / 2;
    const { y, z } = this.rayAt(
      this.centreXPx < widthPx / 2 ? widthPx : 0,
      this.centreYPx < heightPx / 2 ? heightPx : 0,
    );
    this.halfDiagonalRad = Math.atan(Math.hypot(y, z));
  }

  /** Where a point that lies ahead of the lens is seen, from the picture's top left corner. */
  pixelOf({ x, y, z }: Vec3): { xPx: number; yPx: number } {
    const { focalPx, barrel } = this.optics;
    const scalePx = focalPx / Math.sqrt(x * x + 2 * barrel * (y * y + z * z));
    return { xPx: this.centreXPx - y * scalePx, yPx: this.centreYPx - z * scalePx };
  }

  /** What is seen at a place in the picture, one unit ahead. */
  rayAt(xPx: number, yPx: number): Vec3 {
    const { focalPx } = this.optics;
    const left = (this.centreXPx - xPx) / focalPx;
    const up = (this.centreYPx - yPx) / focalPx;
    const stretch = this.stretchAt(left, up);
    return { x: 1, y: left * stretch, z: up * stretch };
  }

  /** As `rayAt`, for `count` places along a row. It writes the left and up of each in turn. */
  raysAlong(xPx: number, yPx: number, stepPx: number, count: number, rays: Float64Array): void {
    const { focalPx, barrel } = this.optics;
    const up = (this.centreYPx - yPx) / focalPx;
    const step = stepPx / focalPx;
    for (let at = 0, left = (this.centreXPx - xPx) / focalPx; at < count; at++, left -= step) {
      const stretch = barrel === 0 ? 1 : this.stretchAt(left, up);
      rays[2 * at] = left * stretch;
      rays[2 * at + 1] = up * stretch;
    }
  }

  private stretchAt(left: number, up: number): number {
    return 1 / Math.sqrt(Math.max(MIN_SQUEEZE, 1 - 2 * this.optics.barrel * (left * left + up * up)));
  }
}
