import { Matrix, solve } from 'ml-matrix';

/** Errors this far back predict the next. At ten a second that spans a small wave. */
const ORDER = 8;
/** Keeps the filter from trusting any frequency without limit: as if this share of the variance were white. */
const WHITE_SHARE = 0.02;

/**
 * The weights by which each error is best predicted from those before it (an autoregressive model, by Yule and
 * Walker's equations). The errors of `stride` sensors take turns in the array.
 */
export function predictorOf(errors: Float64Array, sensor: number, stride: number): number[] {
  const covariances = Array.from({ length: ORDER + 1 }, (_, lag) => {
    let sum = 0;
    for (let row = sensor + lag * stride; row < errors.length; row += stride)
      sum += (errors[row] ?? 0) * (errors[row - lag * stride] ?? 0);
    return lag === 0 ? sum * (1 + WHITE_SHARE) + Number.EPSILON : sum;
  });
  const lags = covariances.slice(1);
  const toeplitz = new Matrix(lags.map((_, i) => lags.map((_, j) => covariances[Math.abs(i - j)] ?? 0)));
  return solve(toeplitz, Matrix.columnVector(lags)).to1DArray();
}

/** Takes from each error, in place, what its sensor's earlier errors predict. Waves then weigh little in a fit. */
export function whiten(errors: Float64Array, predictors: readonly (readonly number[])[]): Float64Array {
  const stride = predictors.length;
  for (let row = errors.length - 1; row >= 0; row--) {
    const weights = predictors[row % stride] ?? [];
    let predicted = 0;
    for (let lag = 1; lag <= weights.length && lag * stride <= row; lag++)
      predicted += (weights[lag - 1] ?? 0) * (errors[row - lag * stride] ?? 0);
    errors[row] = (errors[row] ?? 0) - predicted;
  }
  return errors;
}
