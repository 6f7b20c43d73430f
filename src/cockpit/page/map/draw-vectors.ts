import { angleOf, length, scale, type Vec2 } from '../../../control/math/vector.js';
import type { HomingStatus } from '../../../control/status.js';
import { COLOURS, type Painter } from './painter.js';
import type { MapPose } from './snapshot.js';

// Arrows keep their size at any zoom. The top speed, and all that the law can give, are these shares of the map.
const TOP_SPEED_SHARE = 0.24;
const FULL_STEERING_SHARE = 0.14;
const SHORTEST_PX = 6;

/** `vectorPx` is in the craft's own axes. */
function drawArrow(painter: Painter, craft: MapPose, vectorPx: Vec2, colour: string, widthPx: number): void {
  const tipPx = length(vectorPx);
  if (tipPx < SHORTEST_PX) return;
  const headPx = Math.min(widthPx + 8, tipPx);
  const outline = [
    [0, widthPx / 2],
    [tipPx - headPx, widthPx / 2],
    [tipPx - headPx, 0.6 * headPx],
  ] as const;
  painter.at(craft.positionM, craft.headingRad + angleOf(vectorPx), (context) => {
    for (const [x, y] of outline) context.lineTo(x, y);
    context.lineTo(tipPx, 0);
    for (const [x, y] of outline.toReversed()) context.lineTo(x, -y);
    context.closePath();
    painter.paint({ fill: colour, stroke: COLOURS.outline, widthPx: 1 });
  });
}

/** The widest goes first, since the three often lie on one line. */
export function drawVectors(
  painter: Painter,
  craft: MapPose,
  { desiredMps, velocityMps, steering }: NonNullable<HomingStatus['vectors']>,
  topSpeedMps: number,
): void {
  const mapPx = Math.min(painter.viewport.widthPx, painter.viewport.heightPx);
  const pxPerMps = (TOP_SPEED_SHARE * mapPx) / topSpeedMps;
  drawArrow(painter, craft, scale(desiredMps, pxPerMps), COLOURS.desired, 9);
  drawArrow(painter, craft, scale(steering, FULL_STEERING_SHARE * mapPx), COLOURS.steering, 6);
  drawArrow(painter, craft, scale(velocityMps, pxPerMps), COLOURS.velocity, 3);
}
