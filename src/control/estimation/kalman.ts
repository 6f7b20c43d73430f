// The few operations that a Kalman filter is made of. They change a draft in place, because a step makes dozens
// of them; a draft is always a fresh copy, so the state that was passed in stays as it was.

export interface Belief {
  readonly mean: readonly number[];
  /** Row by row. */
  readonly covariance: readonly number[];
}

export interface Draft {
  readonly mean: number[];
  readonly covariance: number[];
}

/** How a measurement depends on the state: pairs of a state's index and the slope. */
export type Slopes = readonly (readonly [index: number, slope: number])[];

export const draftOf = ({ mean, covariance }: Belief): Draft => ({
  mean: mean.slice(),
  covariance: covariance.slice(),
});

/** Carries the uncertainty through `state[to] += factor * state[from]`. Any linear motion is a series of these. */
export function couple({ mean, covariance }: Draft, to: number, from: number, factor: number): void {
  if (factor === 0) return;
  const size = mean.length;
  for (let i = 0; i < size; i++) {
    covariance[to * size + i] =
      (covariance[to * size + i] ?? 0) + factor * (covariance[from * size + i] ?? 0);
  }
  for (let i = 0; i < size; i++) {
    covariance[i * size + to] =
      (covariance[i * size + to] ?? 0) + factor * (covariance[i * size + from] ?? 0);
  }
}

export function addVariance({ mean, covariance }: Draft, index: number, variance: number): void {
  const cell = index * (mean.length + 1);
  covariance[cell] = (covariance[cell] ?? 0) + variance;
}

/** Forgets all that was known of one state, and starts it afresh. */
export function restart({ mean, covariance }: Draft, index: number, value: number, deviation: number): void {
  const size = mean.length;
  for (let i = 0; i < size; i++) covariance[index * size + i] = covariance[i * size + index] = 0;
  covariance[index * size + index] = deviation * deviation;
  mean[index] = value;
}

/** How unsure the prediction of a measurement is. */
export function varianceOf({ mean, covariance }: Belief, slopes: Slopes): number {
  let variance = 0;
  for (const row of slopes) {
    for (const column of slopes) {
      variance += row[1] * column[1] * (covariance[row[0] * mean.length + column[0]] ?? 0);
    }
  }
  return variance;
}

/** Applies one measurement. `innovation` is what was measured, less what was predicted. */
export function correct(draft: Draft, slopes: Slopes, innovation: number, noiseVariance: number): void {
  const { mean, covariance } = draft;
  const size = mean.length;
  const shared = mean.slice();
  for (let i = 0; i < size; i++) {
    let sum = 0;
    for (const term of slopes) sum += term[1] * (covariance[term[0] * size + i] ?? 0);
    shared[i] = sum;
  }
  let variance = noiseVariance;
  for (const term of slopes) variance += term[1] * (shared[term[0]] ?? 0);
  for (let row = 0; row < size; row++) {
    const gain = (shared[row] ?? 0) / variance;
    if (gain === 0) continue;
    mean[row] = (mean[row] ?? 0) + gain * innovation;
    // Each pair is written from one sum, so that rounding cannot make the matrix lopsided.
    for (let column = row; column < size; column++) {
      const value = (covariance[row * size + column] ?? 0) - gain * (shared[column] ?? 0);
      covariance[row * size + column] = covariance[column * size + row] = value;
    }
  }
}
