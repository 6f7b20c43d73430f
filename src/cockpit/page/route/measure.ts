import { distance, type Vec2 } from '../../../control/math/vector.js';

export const lengthM = (pointsM: readonly Vec2[]): number =>
  pointsM.reduce((sumM, pointM, at) => sumM + distance(pointM, pointsM[at - 1] ?? pointM), 0);

export const metresText = (valueM: number): string => `${valueM.toFixed(valueM < 10 ? 1 : 0)} m`;
