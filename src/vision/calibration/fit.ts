// Fits a lens and each view's pose to the board's corners, by Levenberg and Marquardt's method.
import { inverse, Matrix, solve } from 'ml-matrix';
import type { PictureSize } from '../frame.js';
import type { Lens } from '../lens.js';
import type { BoardView } from './board.js';
import { type BoardPose, errorsPx, movedPose, POSE_UNKNOWNS, roughPose } from './pose.js';

export interface PosedView {
  readonly view: BoardView;
  readonly pose: BoardPose;
}

interface Estimate {
  readonly lens: Lens;
  readonly views: readonly PosedView[];
}

export interface LensFit extends Estimate {
  /** Of the steps that `movedLens` takes, if each corner is good to one pixel. */
  readonly covariance: Matrix;
}

export const LENS_UNKNOWNS = 5;
// Focal lengths to start from, in picture widths: from a fisheye to a view of 15 degrees.
const FIRST_FOCALS = [0.35, 0.5, 0.7, 1, 1.4, 2, 3.8];
// Between a fisheye, which has k1 = 0, and a pinhole, which has 1/3.
const USUAL_DISTORTION = { k1: 0.2, k2: 0.05 };
// A narrow view hardly shows k2. This slight pull toward the usual keeps it sane, as a corner that is 1 px out would.
const PULL = 1;
const NUDGE = 1e-6;
const MAX_ROUNDS = 60;

/** The focal length moves by a share of itself, and the centre by shares of the focal length. */
export function movedLens(lens: Lens, [focal = 0, x = 0, y = 0, k1 = 0, k2 = 0]: readonly number[]): Lens {
  return {
    ...lens,
    focalPx: lens.focalPx * Math.exp(focal),
    centreXPx: lens.centreXPx + x * lens.focalPx,
    centreYPx: lens.centreYPx + y * lens.focalPx,
    distortion: { k1: (lens.distortion?.k1 ?? 0) + k1, k2: (lens.distortion?.k2 ?? 0) + k2 },
  };
}

function product(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let index = 0; index < a.length; index++) sum += (a[index] ?? 0) * (b[index] ?? 0);
  return sum;
}

/** The pull on each of the lens's last two unknowns. */
const pullsOf = ({ distortion }: Lens): number[] =>
  (['k1', 'k2'] as const).map((key) => PULL * ((distortion?.[key] ?? 0) - USUAL_DISTORTION[key]));

const costOf = ({ lens, views }: Estimate): number =>
  views.reduce(
    (sum, { pose, view }) => {
      const errors = errorsPx(lens, pose, view);
      return sum + product(errors, errors);
    },
    pullsOf(lens).reduce((sum, pull) => sum + pull * pull, 0),
  );

export const nudges = (count: number): number[][] =>
  Array.from({ length: count }, (_, one) =>
    Array.from({ length: count }, (_, index) => (index === one ? NUDGE : 0)),
  );

function normalEquations({ lens, views }: Estimate) {
  const count = LENS_UNKNOWNS + POSE_UNKNOWNS * views.length;
  // The tiny diagonal keeps views that determine nothing from making it singular.
  const curvature = Matrix.eye(count, count, 1e-6);
  const downhill = Matrix.zeros(count, 1);
  const add = (to: Matrix, row: number, column: number, value: number) =>
    to.set(row, column, to.get(row, column) + value);
  views.forEach(({ pose, view }, index) => {
    const errors = errorsPx(lens, pose, view);
    const slopes = [
      ...nudges(LENS_UNKNOWNS).map((step) => errorsPx(movedLens(lens, step), pose, view)),
      ...nudges(POSE_UNKNOWNS).map((step) => errorsPx(lens, movedPose(pose, step), view)),
    ].map((nudged) => nudged.map((error, row) => (error - (errors[row] ?? 0)) / NUDGE));
    const place = (unknown: number) => (unknown < LENS_UNKNOWNS ? unknown : unknown + POSE_UNKNOWNS * index);
    slopes.forEach((slope, row) => {
      add(downhill, place(row), 0, -product(slope, errors));
      slopes.forEach((other, column) => add(curvature, place(row), place(column), product(slope, other)));
    });
  });
  pullsOf(lens).forEach((pull, index) => {
    const unknown = LENS_UNKNOWNS - 2 + index;
    add(downhill, unknown, 0, -PULL * pull);
    add(curvature, unknown, unknown, PULL * PULL);
  });
  return { curvature, downhill };
}

function estimateFor(
  { widthPx, heightPx }: PictureSize,
  focalPx: number,
  views: readonly BoardView[],
): Estimate {
  const middle = { centreXPx: widthPx / 2, centreYPx: heightPx / 2 };
  const lens = { widthPx, heightPx, focalPx, ...middle, distortion: USUAL_DISTORTION };
  return { lens, views: views.map((view) => ({ view, pose: roughPose(lens, view) })) };
}

const bestOf = <Kind extends Estimate>(estimates: readonly Kind[]): Kind =>
  estimates.reduce((best, other) => (costOf(other) < costOf(best) ? other : best));

export function fitLens(size: PictureSize, views: readonly BoardView[]): LensFit {
  const sidePx = Math.max(size.widthPx, size.heightPx);
  const first = descend(bestOf(FIRST_FOCALS.map((sides) => estimateFor(size, sides * sidePx, views))));
  // A board looks much the same tilted either way, so a fit can settle with some views the wrong way round.
  const others = [0.75, 1, 1.33].map((by) => descend(estimateFor(size, by * first.lens.focalPx, views)));
  return bestOf([first, ...others]);
}

function descend(start: Estimate): LensFit {
  let estimate = start;
  let cost = costOf(estimate);
  let equations = normalEquations(estimate);
  for (let round = 0, damping = 1e-3; round < MAX_ROUNDS && damping < 1e6; round++) {
    const damped = equations.curvature.clone();
    for (let index = 0; index < damped.rows; index++)
      damped.set(index, index, damped.get(index, index) * (1 + damping));
    const step = solve(damped, equations.downhill).getColumn(0);
    const tried = {
      lens: movedLens(estimate.lens, step),
      views: estimate.views.map(({ view, pose }, index) => ({
        view,
        pose: movedPose(pose, step.slice(LENS_UNKNOWNS + POSE_UNKNOWNS * index)),
      })),
    };
    const gain = cost - costOf(tried);
    if (gain > 0) {
      [estimate, cost] = [tried, cost - gain];
      equations = normalEquations(estimate);
    }
    if (Math.abs(gain) < 1e-5 * cost && damping < 1e-5) break;
    damping *= gain > 0 ? 0.1 : 10;
  }
  const covariance = inverse(equations.curvature).subMatrix(0, LENS_UNKNOWNS - 1, 0, LENS_UNKNOWNS - 1);
  return { ...estimate, covariance };
}
