// Each gives NaN for no values.

export const mean = (values: readonly number[]): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length;

/** The root mean square distance from `about`. */
export const rms = (values: readonly number[], about = 0): number =>
  Math.sqrt(mean(values.map((value) => (value - about) ** 2)));

/** The standard deviation. */
export const spread = (values: readonly number[]): number => rms(values, mean(values));
