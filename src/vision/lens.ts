import type { Vec3 } from '../control/math/vector.js';
import type { PictureSize, Pixel } from './frame.js';

/** A ray at the angle a from the axis lands `focalPx * a * (1 + k1 a^2 + k2 a^4)` from the centre (Kannala and Brandt). */
export interface Distortion {
  readonly k1: number;
  readonly k2: number;
}

/** Plain data, for pictures of one size. */
export interface Lens extends PictureSize {
  readonly focalPx: number;
  readonly centreXPx: number;
  readonly centreYPx: number;
  /** Null for a pinhole, which keeps straight lines straight. */
  readonly distortion: Distortion | null;
}

/** What `calibrate camera` measures, with the size of the pictures that it used. */
export interface LensCalibration extends PictureSize, Distortion {
  readonly focalPx: number;
  readonly centreXPx: number;
  readonly centreYPx: number;
}

// Sizes such as 854x480 and 1280x720 are the same shape but for rounding.
const SAME_SHAPE = 0.01;
// Keeps a ray in front of the lens, whatever the coefficients do beyond the picture.
const MAX_ANGLE_RAD = 1.55;

export function lensFromFov({ widthPx, heightPx }: PictureSize, horizontalFovRad: number): Lens {
  const focalPx = widthPx / 2 / Math.tan(horizontalFovRad / 2);
  return { widthPx, heightPx, focalPx, centreXPx: widthPx / 2, centreYPx: heightPx / 2, distortion: null };
}

/** Null for a picture of another shape: the camera crops that differently, so the calibration does not apply. */
export function lensFromCalibration(
  { widthPx, heightPx }: PictureSize,
  calibration: LensCalibration,
): Lens | null {
  const across = widthPx / calibration.widthPx;
  const down = heightPx / calibration.heightPx;
  if (!(Math.abs(across / down - 1) < SAME_SHAPE)) return null;
  return {
    widthPx,
    heightPx,
    focalPx: calibration.focalPx * across,
    centreXPx: calibration.centreXPx * across,
    centreYPx: calibration.centreYPx * down,
    distortion: { k1: calibration.k1, k2: calibration.k2 },
  };
}

/** In focal lengths from the centre. */
function radiusAt(distortion: Distortion | null, angleRad: number): number {
  if (!distortion) return Math.tan(angleRad);
  const square = angleRad * angleRad;
  return angleRad * (1 + square * (distortion.k1 + square * distortion.k2));
}

function angleAt(distortion: Distortion | null, radius: number): number {
  let angleRad = Math.atan(radius);
  if (!distortion) return angleRad;
  for (let round = 0; round < 12; round++) {
    const square = angleRad * angleRad;
    const slope = Math.max(0.1, 1 + square * (3 * distortion.k1 + 5 * square * distortion.k2));
    const stepRad = (radiusAt(distortion, angleRad) - radius) / slope;
    angleRad = Math.min(MAX_ANGLE_RAD, Math.max(0, angleRad - stepRad));
    if (Math.abs(stepRad) < 1e-10) break;
  }
  return angleRad;
}

/** A unit vector: x along the lens axis, y left and z up. */
export function rayOf(lens: Lens, xPx: number, yPx: number): Vec3 {
  const left = (lens.centreXPx - xPx) / lens.focalPx;
  const up = (lens.centreYPx - yPx) / lens.focalPx;
  const radius = Math.sqrt(left * left + up * up);
  const angleRad = angleAt(lens.distortion, radius);
  const share = radius > 0 ? Math.sin(angleRad) / radius : 0;
  return { x: Math.cos(angleRad), y: left * share, z: up * share };
}

/** Where a ray of any length lands, which may be outside the picture. Null if it comes from behind the lens. */
export function pixelOf(lens: Lens, { x, y, z }: Vec3): Pixel | null {
  if (!(x > 0)) return null;
  const aside = Math.sqrt(y * y + z * z);
  const scalePx = aside > 0 ? (lens.focalPx * radiusAt(lens.distortion, Math.atan2(aside, x))) / aside : 0;
  return { xPx: lens.centreXPx - y * scalePx, yPx: lens.centreYPx - z * scalePx };
}

export const horizontalFovOf = ({ widthPx, focalPx, centreXPx, distortion }: Lens): number =>
  angleAt(distortion, centreXPx / focalPx) + angleAt(distortion, (widthPx - centreXPx) / focalPx);

export const anglesOf = ({ x, y, z }: Vec3): { bearingRad: number; elevationRad: number } => ({
  bearingRad: Math.atan2(y, x),
  elevationRad: Math.atan2(z, Math.sqrt(x * x + y * y)),
});
