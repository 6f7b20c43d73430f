import { inverse, Matrix, solve } from 'ml-matrix';

export interface Unknown {
  readonly guess: number;
  /** How far off the guess may be, as a standard deviation. It holds whatever the data cannot. */
  readonly priorStdDev: number;
  readonly min?: number;
  readonly max?: number;
  /** Where the search begins, if not at the guess. */
  readonly start?: number;
}

export interface LeastSquaresProblem {
  readonly unknowns: readonly Unknown[];
  /** For each error, the sensor that it belongs to. Each sensor's noise is found from its errors. */
  readonly sensors: readonly number[];
  /** For each error, a number that it shares with its neighbours in time. */
  readonly windows: readonly number[];
  /** No sensor is believed to be better than this. */
  readonly minNoise: readonly number[];
  /** Measurement less model, in a new array. */
  errors(values: readonly number[]): Float64Array;
}

export interface Solution {
  readonly values: readonly number[];
  /** Standard deviations. */
  readonly deviations: readonly number[];
  /** The root mean square of each sensor's errors. */
  readonly noise: readonly number[];
}

const MAX_ROUNDS = 30;
/** Errors beyond this many standard deviations count for less (Huber's rule): a ripple, a tug on a tether. */
const OUTLIER = 2.5;

export function noiseOf({ sensors, minNoise }: LeastSquaresProblem, errors: Float64Array): number[] {
  return minNoise.map((min, sensor) => {
    let [sum, count] = [0, 0];
    errors.forEach((error, row) => {
      if (sensors[row] !== sensor) return;
      sum += error * error;
      count++;
    });
    return Math.max(Math.sqrt(sum / Math.max(count, 1)), min);
  });
}

function product(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += (a[i] ?? 0) * (b[i] ?? 0);
  return sum;
}

/** The problem as a straight line near `values`, with errors in units of noise and unknowns in prior standard deviations. */
function linearise(problem: LeastSquaresProblem, values: readonly number[], raw: Float64Array) {
  const noise = noiseOf(problem, raw);
  const weights = raw.map((error, row) => {
    const deviation = noise[problem.sensors[row] ?? 0] ?? 1;
    return Math.sqrt(Math.min(1, (OUTLIER * deviation) / Math.abs(error))) / deviation;
  });
  const weigh = (errors: Float64Array): Float64Array =>
    errors.map((error, row) => error * (weights[row] ?? 0));
  const errors = weigh(raw);
  const NUDGE = 1e-4;
  const slopes = problem.unknowns.map(({ priorStdDev }, index) => {
    const slope = problem.errors(values.with(index, (values[index] ?? 0) + NUDGE * priorStdDev));
    for (let row = 0; row < slope.length; row++)
      slope[row] = (((slope[row] ?? 0) - (raw[row] ?? 0)) * (weights[row] ?? 0)) / NUDGE;
    return slope;
  });
  const curvature = Matrix.eye(slopes.length);
  slopes.forEach((a, i) => {
    slopes.slice(0, i + 1).forEach((b, j) => {
      const sum = curvature.get(i, j) + product(a, b);
      curvature.set(i, j, sum).set(j, i, sum);
    });
  });
  return { noise, weigh, errors, slopes, curvature };
}

/**
 * The textbook deviations assume that the errors are independent, and a model's errors never are.
 * So they are also found from how much the windows disagree (the sandwich estimate), and the larger is kept.
 */
function deviationsOf(
  problem: LeastSquaresProblem,
  { errors, slopes, curvature }: ReturnType<typeof linearise>,
): number[] {
  const covariance = inverse(curvature);
  const count = (problem.windows.at(-1) ?? 0) + 1;
  const pulls = Matrix.zeros(slopes.length, count);
  slopes.forEach((slope, index) => {
    problem.windows.forEach((window, row) => {
      pulls.set(index, window, pulls.get(index, window) + (slope[row] ?? 0) * (errors[row] ?? 0));
    });
  });
  const shifts = covariance.mmul(pulls);
  // The fit has already bent toward each window, which hides some of the disagreement.
  const unbend = count / Math.max(count - 4, 1);
  return problem.unknowns.map(({ priorStdDev }, index) => {
    const scatter = unbend * shifts.getRow(index).reduce((sum, shift) => sum + shift * shift, 0);
    return priorStdDev * Math.sqrt(Math.max(covariance.get(index, index), scatter));
  });
}

/** Levenberg and Marquardt's method, with a prior on each unknown. */
export function leastSquares(problem: LeastSquaresProblem, maxRounds = MAX_ROUNDS): Solution {
  const { unknowns } = problem;
  const strays = (values: readonly number[]): number[] =>
    unknowns.map(({ guess, priorStdDev }, index) => ((values[index] ?? 0) - guess) / priorStdDev);
  const costOf = (values: readonly number[], errors: Float64Array): number =>
    strays(values).reduce((sum, stray) => sum + stray * stray, product(errors, errors));

  let values = unknowns.map(({ guess, start }) => start ?? guess);
  let local = linearise(problem, values, problem.errors(values));
  let damping = 1e-3;
  for (let round = 0; round < maxRounds && damping < 1e4; round++) {
    const { errors, slopes, curvature, weigh } = local;
    const stray = strays(values);
    const downhill = slopes.map((slope, index) => -product(slope, errors) - (stray[index] ?? 0));
    const damped = curvature.clone();
    unknowns.forEach(({ min = -Infinity, max = Infinity }, index) => {
      const [value = 0, push = 0] = [values[index], downhill[index]];
      const pinned = (value <= min && push < 0) || (value >= max && push > 0);
      damped.set(index, index, curvature.get(index, index) * (pinned ? 1e9 : 1 + damping));
    });
    const step = solve(damped, Matrix.columnVector(downhill));
    const tried = unknowns.map(({ priorStdDev, min = -Infinity, max = Infinity }, index) =>
      Math.min(max, Math.max(min, (values[index] ?? 0) + priorStdDev * step.get(index, 0))),
    );
    const raw = problem.errors(tried);
    const gain = costOf(values, errors) - costOf(tried, weigh(raw));
    if (gain > 0) {
      values = tried;
      local = linearise(problem, values, raw);
    }
    // A gain of 1 is what moving an unknown by its own deviation makes.
    if (Math.abs(gain) < 0.1 && damping < 0.01) break;
    damping *= gain > 0 ? 0.1 : 10;
  }
  return { values, deviations: deviationsOf(problem, local), noise: local.noise };
}

export interface FittedValue {
  readonly value: number;
  readonly deviation: number;
}

export const fittedValueOf = ({ values, deviations }: Solution, index: number): FittedValue => ({
  value: values[index] ?? NaN,
  deviation: deviations[index] ?? Infinity,
});
