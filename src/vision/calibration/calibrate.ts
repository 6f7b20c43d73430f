// Views that face the camera fit a wrong lens as closely as good views fit the right one. So a calibration is judged
// by the views' tilt and coverage and by its own uncertainty, and not only by its residual.
import { Matrix } from 'ml-matrix';
import { toRad } from '../../control/math/scalar.js';
import { cross3, dot3, length3, subtract3 } from '../../control/math/space.js';
import { rms } from '../../control/math/statistics.js';
import type { PictureSize } from '../frame.js';
import { type Lens, type LensCalibration, rayOf } from '../lens.js';
import type { BoardView } from './board.js';
import { fitLens, LENS_UNKNOWNS, type LensFit, movedLens, nudges } from './fit.js';
import { errorsPx } from './pose.js';

export interface MeasuredLens {
  readonly calibration: LensCalibration;
  readonly viewCount: number;
  /** The root mean square of the corners' errors. */
  readonly residualPx: number;
  /** The standard deviation of a range, as a share, where in the picture it is largest. */
  readonly rangeDeviation: number;
}

/** What is wrong with the views, and what to do about it. */
export interface Refusal {
  readonly refusal: string;
}

const MIN_VIEWS = 3;
const MIN_TILT_RAD = toRad(15);
/** Of the way from the picture's middle to each edge. Distortion is radial, so the sides, being further out, count most. */
const MIN_REACH = { across: 0.6, down: 0.45 };
// These three are for a picture 640 pixels wide.
const MAX_RESIDUAL_PX = 0.8;
const STRAY_RESIDUAL_PX = 0.3;
// Neighbouring corners err together, so the fit is never taken to be better than this.
const MIN_NOISE_PX = 0.2;
const MAX_RANGE_DEVIATION = 0.015;

const residualsOf = ({ lens, views }: LensFit): number[] =>
  views.map(({ pose, view }) => rms([...errorsPx(lens, pose, view)]));

function unreachedEdges({ widthPx, heightPx }: PictureSize, views: readonly BoardView[]): string[] {
  const xs = views.flat().map(({ xPx }) => (2 * xPx) / widthPx - 1);
  const ys = views.flat().map(({ yPx }) => (2 * yPx) / heightPx - 1);
  const reached = {
    left: Math.min(...xs) < -MIN_REACH.across,
    right: Math.max(...xs) > MIN_REACH.across,
    top: Math.min(...ys) < -MIN_REACH.down,
    bottom: Math.max(...ys) > MIN_REACH.down,
  };
  return Object.entries(reached).flatMap(([edge, isReached]) => (isReached ? [] : edge));
}

/** Two views must be tilted from the lens's axis, the line of sight and each other: parallel boards all say the same. */
function isTiltedTwoWays({ views }: LensFit): boolean {
  const limit = Math.cos(MIN_TILT_RAD);
  const tilted = views.flatMap(({ pose: { middle, across, down } }) => {
    const normal = cross3(across, down);
    return Math.max(Math.abs(normal.x), Math.abs(dot3(normal, middle)) / length3(middle)) < limit
      ? normal
      : [];
  });
  return tilted.some((a) => tilted.some((b) => Math.abs(dot3(a, b)) < limit));
}

/** For corners that are good to one pixel. A range is inversely as the angle that a pixel spans. */
function rangeDeviationOf({ lens, covariance }: LensFit): number {
  const deviations = [0.1, 0.3, 0.5, 0.7, 0.9].map((share) => {
    const [xPx, yPx] = [share * lens.widthPx, lens.heightPx / 2];
    const span = (of: Lens) => length3(subtract3(rayOf(of, xPx + 1, yPx), rayOf(of, xPx - 1, yPx)));
    const slopes = Matrix.rowVector(
      nudges(LENS_UNKNOWNS).map((step) => (span(movedLens(lens, step)) / span(lens) - 1) / Math.max(...step)),
    );
    return Math.sqrt(slopes.mmul(covariance).mmul(slopes.transpose()).get(0, 0));
  });
  return Math.max(...deviations);
}

export function calibrateLens(size: PictureSize, views: readonly BoardView[]): MeasuredLens | Refusal {
  if (views.length < MIN_VIEWS) {
    return {
      refusal:
        `The board was seen in only ${views.length} different view${views.length === 1 ? '' : 's'}. ` +
        'Show it in about ten, tilted and all over the picture.',
    };
  }
  const pixelScale = Math.max(1, size.widthPx / 640);
  const fit = fitLens(size, views);
  const residualsPx = residualsOf(fit);
  const [worstPx, middlePx = 0] = [
    Math.max(...residualsPx),
    residualsPx.toSorted((a, b) => a - b)[views.length >> 1],
  ];
  // A view that was taken on the move is skewed by the rolling shutter.
  if (views.length > MIN_VIEWS && worstPx > Math.max(2 * middlePx, STRAY_RESIDUAL_PX * pixelScale)) {
    return calibrateLens(size, views.toSpliced(residualsPx.indexOf(worstPx), 1));
  }
  const residualPx = rms(residualsPx);
  if (!(residualPx < MAX_RESIDUAL_PX * pixelScale)) {
    return {
      refusal:
        `No one lens explains the views: the corners are ${residualPx.toFixed(1)} pixels out. ` +
        'Stick the board to something flat, hold it still, and do not zoom or stretch the picture.',
    };
  }
  if (!isTiltedTwoWays(fit)) {
    return {
      refusal:
        'The views cannot determine the focal length, because the board is not tilted in enough ways. ' +
        'Tilt it about 30 degrees to the left, to the right, up and down.',
    };
  }
  const unreached = unreachedEdges(size, views);
  if (unreached.length > 0) {
    return {
      refusal:
        "The views cannot determine the distortion, because they miss the picture's edges. " +
        `Show the board at the ${new Intl.ListFormat('en-GB').format(unreached)} of the picture.`,
    };
  }
  const rangeDeviation = rangeDeviationOf(fit) * Math.max(residualPx, MIN_NOISE_PX * pixelScale);
  if (!(rangeDeviation < MAX_RANGE_DEVIATION)) {
    return {
      refusal:
        `The views leave ranges uncertain by ${(100 * rangeDeviation).toFixed(1)}%. ` +
        "Bring the board nearer, tilt it more, and show it in the picture's corners.",
    };
  }
  const { distortion, ...lens } = fit.lens;
  const calibration = { ...lens, k1: distortion?.k1 ?? 0, k2: distortion?.k2 ?? 0 };
  return { calibration, viewCount: views.length, residualPx, rangeDeviation };
}
