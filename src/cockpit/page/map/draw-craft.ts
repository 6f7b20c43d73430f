import type { ControlConfig } from '../../../control/config.js';
import { TURN_RAD } from '../../../control/math/scalar.js';
import { distance } from '../../../control/math/vector.js';
import type { LockLight } from '../../../control/outputs.js';
import type { Scene } from '../../messages.js';
import type { Ghost } from './ghost.js';
import { COLOURS, type Painter } from './painter.js';
import type { MapSnapshot } from './snapshot.js';

/** However far the view is zoomed out. */
const MIN_RADIUS_PX = 15;

// A rig file gives no outline. A hull that resists sideslip is drawn as a catamaran, and any other as a disc.
const hasKeels = ({ craft }: ControlConfig): boolean =>
  craft.swayDrag.linear + craft.swayDrag.quadratic > 2 * (craft.surgeDrag.linear + craft.surgeDrag.quadratic);

function traceHull(context: CanvasRenderingContext2D, config: ControlConfig, size: number): void {
  if (!hasKeels(config)) {
    context.arc(0, 0, 0.85 * size, 0, TURN_RAD);
    return;
  }
  for (const y of [-0.42 * size, 0.42 * size]) {
    const beam = 0.19 * size;
    context.moveTo(-0.85 * size, y - beam);
    context.lineTo(0.2 * size, y - beam);
    context.quadraticCurveTo(0.75 * size, y - beam, 1.05 * size, y);
    context.quadraticCurveTo(0.75 * size, y + beam, 0.2 * size, y + beam);
    context.lineTo(-0.85 * size, y + beam);
    context.closePath();
  }
}

/** A plume points the way that the water goes: astern for forward thrust, and ahead for reverse. */
function drawPlume(painter: Painter, y: number, thrust: number, size: number): void {
  if (Math.abs(thrust) < 0.005) return;
  const { context } = painter;
  const from = thrust > 0 ? -0.8 * size : 0.8 * size;
  const to = from - Math.sign(thrust) * (0.4 + 2.4 * Math.sqrt(Math.abs(thrust))) * size;
  const colour = thrust > 0 ? '#c8f7ff' : '#ffc2a1';
  const fill = context.createLinearGradient(from, 0, to, 0);
  fill.addColorStop(0, colour);
  fill.addColorStop(1, `${colour}00`);
  context.beginPath();
  context.moveTo(from, y - 0.11 * size);
  context.quadraticCurveTo((from + to) / 2, y - 0.45 * size, to, y);
  context.quadraticCurveTo((from + to) / 2, y + 0.45 * size, from, y + 0.11 * size);
  painter.paint({ fill });
}

export function drawFieldOfView(
  painter: Painter,
  { craft, seenMarkers, mishap }: MapSnapshot,
  config: ControlConfig,
  lock: LockLight,
): void {
  if (!config.camera || mishap === 'capsized') return;
  const halfRad = config.camera.horizontalFovRad / 2;
  const lockedM = seenMarkers
    .filter(({ locked }) => locked)
    .map(({ positionM }) => distance(positionM, craft.positionM));
  const reachPx =
    Math.max(2.4 * config.follow.standoffM, ...lockedM.map((rangeM) => 1.4 * rangeM)) *
    painter.viewport.pxPerM;
  painter.at(craft.positionM, craft.headingRad + craft.panRad, (context) => {
    const fill = context.createRadialGradient(0, 0, 0, 0, 0, reachPx);
    fill.addColorStop(0, `${COLOURS[lock]}66`);
    fill.addColorStop(1, `${COLOURS[lock]}00`);
    context.moveTo(0, 0);
    context.arc(0, 0, reachPx, -halfRad, halfRad);
    painter.paint({ fill });
  });
}

function hullRadiusPx({ viewport }: Painter, { config, scenery }: Scene): number {
  const radiusM = scenery?.hullRadiusM ?? 1.3 * config.thrusters.separationM;
  return Math.max(radiusM * viewport.pxPerM, MIN_RADIUS_PX);
}

export function drawGhost(painter: Painter, { positionM, headingRad, trailM }: Ghost, scene: Scene): void {
  const size = hullRadiusPx(painter, scene);
  painter.line([...trailM, positionM], { stroke: `${COLOURS.ghost}99` });
  painter.at(positionM, headingRad, (context) => {
    traceHull(context, scene.config, size);
    context.moveTo(0, -0.2 * size);
    context.lineTo(0.4 * size, 0);
    context.lineTo(0, 0.2 * size);
    painter.paint({ fill: `${COLOURS.ghost}44`, stroke: COLOURS.ghost });
  });
}

function drawHull(painter: Painter, craft: MapSnapshot['craft'], config: ControlConfig, size: number): void {
  painter.at(craft.positionM, craft.headingRad, (context) => {
    drawPlume(painter, -0.42 * size, craft.left, size);
    drawPlume(painter, 0.42 * size, craft.right, size);
    context.beginPath();
    traceHull(context, config, size);
    painter.paint({ fill: COLOURS.hull, stroke: COLOURS.outline });
    context.beginPath();
    context.roundRect(-0.55 * size, -0.46 * size, 0.95 * size, 0.92 * size, 0.14 * size);
    context.moveTo(0.47 * size, -0.17 * size);
    context.lineTo(0.74 * size, 0);
    context.lineTo(0.47 * size, 0.17 * size);
    painter.paint({ fill: COLOURS.deck });
    context.beginPath();
    for (const y of [-0.42, 0.42])
      context.roundRect(-0.95 * size, (y - 0.12) * size, 0.32 * size, 0.24 * size, 2);
    painter.paint({ fill: COLOURS.outline });
  });
}

/** A capsized hull shows its underside, with the deck and the turret under water. A wrecked one is cracked across. */
function drawMishap(
  painter: Painter,
  { craft, mishap }: MapSnapshot,
  config: ControlConfig,
  size: number,
): void {
  const isCapsized = mishap === 'capsized';
  painter.at(craft.positionM, craft.headingRad, (context) => {
    context.rect(-0.55 * size, -0.46 * size, 0.95 * size, 0.92 * size);
    painter.paint({ fill: COLOURS.deck });
    context.beginPath();
    traceHull(context, config, size);
    painter.paint({ fill: isCapsized ? COLOURS.keel : COLOURS.passed, stroke: COLOURS.outline });
    context.beginPath();
    if (isCapsized) {
      for (const y of [-0.42 * size, 0.42 * size]) {
        context.moveTo(-0.65 * size, y);
        context.lineTo(0.65 * size, y);
      }
    } else {
      for (let at = -3; at <= 3; at++) context.lineTo((at % 2 ? 0.18 : -0.18) * size, 0.25 * at * size);
    }
    painter.paint({ stroke: COLOURS.outline, widthPx: isCapsized ? 1.5 : 3 });
  });
  painter.badge(isCapsized ? 'Capsized' : 'Wrecked', craft.positionM, size + 16, COLOURS.red);
}

export function drawCraft(painter: Painter, snapshot: MapSnapshot, scene: Scene, lock: LockLight): void {
  const { config } = scene;
  const { craft, estimated, mishap } = snapshot;
  const size = hullRadiusPx(painter, scene);
  if (mishap) {
    drawMishap(painter, snapshot, config, size);
    return;
  }
  if (config.hasThrusters) drawHull(painter, craft, config, size);
  else painter.circle(craft.positionM, 0.7 * size, { fill: COLOURS.deck, stroke: COLOURS.outline });
  painter.circle(craft.positionM, 0.3 * size, { fill: COLOURS.outline });
  painter.at(craft.positionM, craft.headingRad + craft.panRad, (context) => {
    // A camera, seen from above: a body and a lens hood.
    context.roundRect(-0.18 * size, -0.14 * size, 0.28 * size, 0.28 * size, 2);
    context.moveTo(0.06 * size, 0);
    context.lineTo(0.3 * size, -0.16 * size);
    context.lineTo(0.3 * size, 0.16 * size);
    painter.paint({ fill: COLOURS[lock] });
  });
  if (!estimated || !config.hasThrusters) return;
  painter.at(estimated.positionM, estimated.headingRad, (context) => {
    traceHull(context, config, 1.15 * size);
    painter.paint({ stroke: COLOURS.estimate, dash: [4, 4] });
  });
}
