import type { Lies } from './lies.js';
import type { Look } from './light.js';
import type { SimSensorParts } from './parts.js';
import type { ObjectInView } from './truth.js';

export interface ImageSensor {
  readonly widthPx: number;
  readonly heightPx: number;
  readonly horizontalFovRad: number;
}

/** A blob's bounding box by its centre, in whole pixels from the top left. */
export interface Blob {
  readonly id: number;
  readonly key: number;
  readonly xPx: number;
  readonly yPx: number;
  readonly widthPx: number;
  readonly heightPx: number;
}

interface Outline {
  readonly middle: number;
  readonly half: number;
}

// The Pixy2's default; smaller blobs are taken for noise.
const MIN_AREA_PX = 20;

/**
 * The middle and half-size of a ball's image along one side of the picture, for a focal length of 1.
 * Its edges are the two slopes k at which the plane `aside = k * ahead` touches the ball.
 */
function outline(aheadM: number, asideM: number, radiusM: number): Outline {
  const depth = aheadM * aheadM - radiusM * radiusM;
  return { middle: (aheadM * asideM) / depth, half: (radiusM * Math.sqrt(depth + asideM * asideM)) / depth };
}

/** One side of an outline through a barrel lens, which takes a radius r to r / sqrt(1 + 2 k r^2). */
function distorted({ middle, half }: Outline, other: Outline, barrel: number, sizeFactor: number): Outline {
  const shrink = 1 / Math.sqrt(1 + 2 * barrel * (middle * middle + other.middle * other.middle));
  const slope = shrink * (1 - 2 * barrel * (middle * shrink) ** 2);
  return { middle: middle * shrink, half: half * slope * sizeFactor };
}

/** An outline with shares of its length taken off its positive and its negative end. A negative share adds. */
const trimmed = ({ middle, half }: Outline, plus: number, minus: number): Outline => ({
  middle: middle + (minus - plus) * half,
  half: half * (1 - plus - minus),
});

/** A disc that is hidden past its centre shows only a chord the other way. This is the share lost at each end. */
const lostByChord = (hiddenShare: number): number =>
  hiddenShare <= 0.5 ? 0 : 0.5 - Math.sqrt(hiddenShare * (1 - hiddenShare));

/** What shows of a ball and its reflection. Whatever hides it from below hides the reflection too. */
function showing(across: Outline, down: Outline, look: Look, lies: Lies): { across: Outline; down: Outline } {
  const hidden = (side: 'left' | 'right' | 'above' | 'below') => lies.get(`camera-hidden-${side}`) ?? 0;
  const [left, right, above, below] = [hidden('left'), hidden('right'), hidden('above'), hidden('below')];
  const narrower = lostByChord(Math.max(above, below));
  const shorter = lostByChord(Math.max(left, right));
  const bottom = below > 0 ? Math.max(below, shorter) : shorter - look.reflectionShare;
  return {
    across: trimmed(across, Math.max(left, narrower), Math.max(right, narrower)),
    down: trimmed(down, Math.max(above, shorter), bottom),
  };
}

/** The share of an ellipse's full breadth that is left when the picture's edge cuts it the other way. */
function chordShare(middlePx: number, halfPx: number, picturePx: number): number {
  const outside = Math.max(0, -middlePx, middlePx - picturePx) / halfPx;
  return Math.sqrt(Math.max(0, 1 - outside * outside));
}

function shownSpan(
  middlePx: number,
  halfPx: number,
  picturePx: number,
): { middlePx: number; sizePx: number } {
  const lowPx = Math.max(0, middlePx - halfPx);
  const highPx = Math.min(picturePx, middlePx + halfPx);
  return { middlePx: (lowPx + highPx) / 2, sizePx: Math.round(highPx - lowPx) };
}

/** The blob that a ball makes through the lens, or null if it makes none. */
export function blobOf(
  object: ObjectInView,
  sensor: ImageSensor,
  look: Look,
  { random, flaws, lies }: SimSensorParts,
): Blob | null {
  const { x, y, z } = object.offsetM;
  const radiusM = object.sizeM / 2;
  if (x <= radiusM * 1.01) return null;
  const focalPx = sensor.widthPx / 2 / Math.tan(sensor.horizontalFovRad / 2);
  const pinhole = { across: outline(x, y, radiusM), down: outline(x, z, radiusM) };
  const { across, down } = showing(
    distorted(pinhole.across, pinhole.down, flaws.barrel, look.sizeFactor),
    distorted(pinhole.down, pinhole.across, flaws.barrel, look.sizeFactor),
    look,
    lies,
  );
  if (across.half <= 0 || down.half <= 0) return null;
  const xPx = sensor.widthPx / 2 - focalPx * across.middle;
  const yPx = sensor.heightPx / 2 - focalPx * down.middle;
  const halfWidthPx = focalPx * across.half * chordShare(yPx, focalPx * down.half, sensor.heightPx);
  const halfHeightPx = focalPx * down.half * chordShare(xPx, focalPx * across.half, sensor.widthPx);
  if (halfWidthPx === 0 || halfHeightPx === 0) return null;

  const noisePx = flaws.pixelNoisePx;
  const wide = shownSpan(
    xPx + random.normal(noisePx),
    halfWidthPx + random.normal(noisePx) / 2,
    sensor.widthPx,
  );
  const high = shownSpan(
    yPx + random.normal(noisePx),
    halfHeightPx + random.normal(noisePx) / 2,
    sensor.heightPx,
  );
  if (wide.sizePx <= 0 || wide.sizePx * high.sizePx < MIN_AREA_PX) return null;
  return {
    id: object.id,
    key: object.key,
    xPx: Math.round(wide.middlePx),
    yPx: Math.round(high.middlePx),
    widthPx: wide.sizePx,
    heightPx: high.sizePx,
  };
}
