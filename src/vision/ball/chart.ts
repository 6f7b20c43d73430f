// Away from the lens axis a ball's outline in the picture is an oval. In a stereographic projection it is a circle
// wherever it is, so circles are fitted on that chart. Its origin is the axis, where its scale is the picture's.
import type { Vec3 } from '../../control/math/vector.js';
import type { Pixel } from '../frame.js';
import { anglesOf, type Lens, pixelOf, rayOf } from '../lens.js';
import type { Circle } from './circle.js';

export function toChart(lens: Lens, xPx: number, yPx: number): Pixel {
  const { x, y, z } = rayOf(lens, xPx, yPx);
  const scale = (-2 * lens.focalPx) / (1 + x);
  return { xPx: y * scale, yPx: z * scale };
}

function rayOnChart({ focalPx }: Lens, xPx: number, yPx: number): Vec3 {
  const y = -xPx / focalPx;
  const z = -yPx / focalPx;
  return { x: 1 - (y * y + z * z) / 4, y, z };
}

/** A point of the picture, by its direction and distance from a circle's centre on the chart. */
export const pixelAround = (lens: Lens, circle: Circle, way: { x: number; y: number }, outPx: number) =>
  pixelOf(lens, rayOnChart(lens, circle.xPx + way.x * outPx, circle.yPx + way.y * outPx));

export function locateBall(lens: Lens, { xPx, yPx, radiusPx }: Circle, diameterM: number) {
  const offAxisPx = Math.hypot(xPx, yPx);
  const farRad = 2 * Math.atan((offAxisPx + radiusPx) / (2 * lens.focalPx));
  const nearRad = 2 * Math.atan((offAxisPx - radiusPx) / (2 * lens.focalPx));
  const scale = offAxisPx > 0 ? (2 * lens.focalPx * Math.tan((farRad + nearRad) / 4)) / offAxisPx : 0;
  return {
    ...anglesOf(rayOnChart(lens, xPx * scale, yPx * scale)),
    rangeM: diameterM / 2 / Math.sin((farRad - nearRad) / 2),
  };
}
