import type { Pixel } from '../frame.js';

export interface Circle extends Pixel {
  readonly radiusPx: number;
}

/** Positive outside the circle. */
export function missPx(circle: Circle, { xPx, yPx }: Pixel): number {
  const x = xPx - circle.xPx;
  const y = yPx - circle.yPx;
  return Math.sqrt(x * x + y * y) - circle.radiusPx;
}

/** Kasa's least squares. Null for points in a line. */
function fitCircle(points: readonly Pixel[]): Circle | null {
  let meanX = 0;
  let meanY = 0;
  for (const { xPx, yPx } of points) {
    meanX += xPx / points.length;
    meanY += yPx / points.length;
  }
  let [xx, xy, yy, xr, yr] = [0, 0, 0, 0, 0];
  for (const { xPx, yPx } of points) {
    const x = xPx - meanX;
    const y = yPx - meanY;
    xx += x * x;
    xy += x * y;
    yy += y * y;
    xr += (x * (x * x + y * y)) / 2;
    yr += (y * (x * x + y * y)) / 2;
  }
  const determinant = xx * yy - xy * xy;
  if (!(determinant > 1e-6 * (xx + yy) ** 2)) return null;
  const x = (xr * yy - yr * xy) / determinant;
  const y = (yr * xx - xr * xy) / determinant;
  return { xPx: meanX + x, yPx: meanY + y, radiusPx: Math.sqrt(x * x + y * y + (xx + yy) / points.length) };
}

/**
 * The circle that most of an outline lies on, and the points that do. It tries circles through three points at set
 * spacings along the outline, so the same picture always gives the same answer.
 */
export function consensusCircle(
  outline: readonly Pixel[],
  tolerancePx: number,
): { circle: Circle; inliers: Pixel[] } | null {
  let best: Circle | null = null;
  let bestScore = 0;
  for (const share of [0.45, 0.3, 0.2]) {
    const gap = Math.max(1, Math.floor(share * outline.length));
    const stride = Math.max(1, Math.floor(outline.length / 12));
    for (let first = 0; first + 2 * gap < outline.length; first += stride) {
      const [a, b, c] = [outline[first], outline[first + gap], outline[first + 2 * gap]];
      const circle = a && b && c ? fitCircle([a, b, c]) : null;
      if (!circle) continue;
      let score = 0;
      for (const point of outline) {
        const miss = missPx(circle, point) / tolerancePx;
        if (miss * miss < 1) score += 1 - (miss * miss) / 2;
      }
      if (score > bestScore) [best, bestScore] = [circle, score];
    }
  }
  let inliers: Pixel[] = [];
  for (let round = 0; round < 2 && best; round++) {
    const circle = best;
    inliers = outline.filter((point) => Math.abs(missPx(circle, point)) < tolerancePx);
    best = fitCircle(inliers);
  }
  return best && { circle: best, inliers };
}
