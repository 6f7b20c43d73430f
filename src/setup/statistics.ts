import { length3 } from '../control/math/space.js';
import { mean, spread } from '../control/math/statistics.js';
import type { Vec3 } from '../control/math/vector.js';

const eachAxis = (vectors: readonly Vec3[], sum: (values: number[]) => number): Vec3 => ({
  x: sum(vectors.map(({ x }) => x)),
  y: sum(vectors.map(({ y }) => y)),
  z: sum(vectors.map(({ z }) => z)),
});

export const mean3 = (vectors: readonly Vec3[]): Vec3 => eachAxis(vectors, mean);
export const spread3 = (vectors: readonly Vec3[]): number => length3(eachAxis(vectors, spread));

/** For a file that people read. Adding zero turns -0 into 0. */
export const rounded = (value: number, decimals: number): number => Number(value.toFixed(decimals)) + 0;
