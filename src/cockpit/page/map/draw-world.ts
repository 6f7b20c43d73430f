import type { ControlConfig } from '../../../control/config.js';
import { angleOf, length, type Vec2 } from '../../../control/math/vector.js';
import type { Scenery } from '../../../recording/truth.js';
import { COLOURS, type Painter } from './painter.js';
import type { MapSnapshot } from './snapshot.js';

const MIN_SQUARE_PX = 48;
const TRAIL_PARTS = 8;
const FLOW_ROW_PX = 68;

/** The grid, and a bar as long as one of its squares. */
export function drawGrid(painter: Painter): void {
  const { viewport, context } = painter;
  const minM = MIN_SQUARE_PX / viewport.pxPerM;
  const decadeM = 10 ** Math.floor(Math.log10(minM));
  const stepM = decadeM * ([1, 2, 5].find((factor) => factor * decadeM >= minM) ?? 10);
  const stepPx = stepM * viewport.pxPerM;
  const origin = viewport.toScreen({ x: 0, y: 0 });
  context.fillStyle = COLOURS.grid;
  for (let x = origin.x % stepPx; x < viewport.widthPx; x += stepPx)
    context.fillRect(x, 0, 1, viewport.heightPx);
  for (let y = origin.y % stepPx; y < viewport.heightPx; y += stepPx)
    context.fillRect(0, y, viewport.widthPx, 1);

  const [x, y] = [viewport.widthPx / 2, viewport.heightPx - 36];
  context.beginPath();
  context.moveTo(x - stepPx / 2, y - 4);
  context.lineTo(x - stepPx / 2, y);
  context.lineTo(x + stepPx / 2, y);
  context.lineTo(x + stepPx / 2, y - 4);
  painter.paint({ stroke: COLOURS.faint, widthPx: 1 });
  painter.text(`${Number(stepM.toPrecision(1))} m`, x, y - 10, COLOURS.faint);
}

export function drawScenery(painter: Painter, { walls, obstacles, currentMps }: Scenery): void {
  const { viewport } = painter;
  for (const { fromM, toM } of walls) painter.line([fromM, toM], { stroke: COLOURS.wall, widthPx: 5 });
  for (const { centreM, radiusM } of obstacles) {
    painter.circle(centreM, radiusM * viewport.pxPerM, {
      fill: COLOURS.deck,
      stroke: COLOURS.wall,
      widthPx: 3,
    });
  }
  drawFlow(painter, 'current', currentMps, 0, 2);
}

export const drawWind = (painter: Painter, windMps: Vec2): void => drawFlow(painter, 'wind', windMps, 1, 1);

/** An arrow that points the way that the water or the air goes. `row` counts down the left edge. */
function drawFlow(painter: Painter, name: string, flowMps: Vec2, row: number, digits: number): void {
  if (length(flowMps) < 0.005) return;
  const cornerM = painter.viewport.toWorld({ x: 48, y: 76 + row * FLOW_ROW_PX });
  painter.at(cornerM, angleOf(flowMps), (context) => {
    context.moveTo(-12, 0);
    context.lineTo(12, 0);
    context.moveTo(6, -5);
    context.lineTo(12, 0);
    context.lineTo(6, 5);
    painter.paint({ stroke: COLOURS.faint });
  });
  painter.label(name, cornerM, 24, COLOURS.faint);
  painter.label(`${length(flowMps).toFixed(digits)} m/s`, cornerM, 38, COLOURS.faint);
}

/** It fades with age. */
export function drawTrail(painter: Painter, trailM: readonly Vec2[]): void {
  const size = Math.ceil(trailM.length / TRAIL_PARTS);
  for (let part = 0; part < TRAIL_PARTS; part++) {
    painter.context.globalAlpha = (0.7 * (part + 1)) / TRAIL_PARTS;
    painter.line(trailM.slice(part * size, (part + 1) * size + 1), {
      stroke: COLOURS.trail,
      widthPx: 2.5,
      cap: 'butt',
    });
  }
  painter.context.globalAlpha = 1;
}

export function drawPath(painter: Painter, curveM: readonly Vec2[], numberedM: readonly Vec2[]): void {
  painter.line(curveM, { stroke: COLOURS.path, widthPx: 2.5, dash: [0.5, 7] });
  numberedM.forEach((pointM, at) => {
    painter.circle(pointM, 10, { fill: COLOURS.path });
    painter.label(String(at + 1), pointM, 1, COLOURS.outline);
  });
}

export function drawPlaces(painter: Painter, { homeM, fence }: MapSnapshot): void {
  if (fence) {
    const radiusPx = fence.radiusM * painter.viewport.pxPerM;
    painter.circle(fence.centreM, radiusPx, { stroke: COLOURS.red, dash: [12, 8] });
    painter.label('fence', fence.centreM, 12 - radiusPx, COLOURS.red);
  }
  if (!homeM) return;
  painter.at(homeM, 0, (context) => {
    context.moveTo(0, -19);
    context.lineTo(17, -5);
    context.lineTo(17, 15);
    context.lineTo(-17, 15);
    context.lineTo(-17, -5);
    context.closePath();
    painter.paint({ stroke: COLOURS.estimate, dash: [4, 4] });
  });
  painter.label('home', homeM, -30, COLOURS.estimate);
}

export function drawMarkers(
  painter: Painter,
  { craft, trueMarkers, seenMarkers, homeM }: MapSnapshot,
  { follow, home, hasThrusters }: ControlConfig,
): void {
  const { pxPerM } = painter.viewport;
  const isHome = (id: number) => home?.kind === 'marker' && home.markerId === id;
  const standoffM = (id: number) =>
    home?.kind === 'marker' && isHome(id) ? home.standoffM : follow.standoffM;
  const ballPx = (sizeM: number) => Math.max((sizeM / 2) * pxPerM, 9);

  const locked = seenMarkers.find((marker) => marker.locked);
  const ringed = locked ?? [...trueMarkers, ...seenMarkers].find(({ id }) => id === follow.markerId);
  if (ringed && hasThrusters) {
    const radiusPx = standoffM(ringed.id) * pxPerM;
    painter.circle(ringed.positionM, radiusPx, {
      stroke: `${COLOURS.marker}aa`,
      fill: `${COLOURS.marker}0d`,
      widthPx: 1.25,
    });
    // On the side away from the craft, which rides on the ring.
    const { x, y } = painter.viewport.toScreen(ringed.positionM);
    const side = craft.positionM.x > ringed.positionM.x + standoffM(ringed.id) / 2 ? -1 : 1;
    const besidePx = x + side * (radiusPx + 34);
    const fits = besidePx > 30 && besidePx < painter.viewport.widthPx - 30;
    if (radiusPx > 40)
      painter.text('standoff', fits ? besidePx : x, fits ? y : y - radiusPx - 10, COLOURS.marker);
  }
  for (const { id, positionM, sizeM } of trueMarkers) {
    const fill = id === follow.markerId ? COLOURS.marker : isHome(id) ? COLOURS.trail : COLOURS.wall;
    painter.circle(positionM, ballPx(sizeM), { fill, stroke: COLOURS.outline });
    painter.label(String(id), positionM, 1, COLOURS.outline);
    if (isHome(id) && !homeM) painter.label('home', positionM, -ballPx(sizeM) - 12, COLOURS.trail);
  }
  for (const marker of seenMarkers) {
    const sizeM = trueMarkers.find(({ id }) => id === marker.id)?.sizeM;
    const radiusPx = ballPx(sizeM ?? 0) + 7;
    painter.circle(marker.positionM, radiusPx, {
      stroke: COLOURS.estimate,
      widthPx: marker.locked ? 2.25 : 1,
      dash: [4, 5],
    });
    if (!marker.locked && sizeM === undefined)
      painter.label('not locked', marker.positionM, -radiusPx - 9, COLOURS.estimate);
    if (sizeM !== undefined) continue;
    painter.circle(marker.positionM, ballPx(0), { fill: marker.locked ? COLOURS.marker : COLOURS.wall });
    painter.label(String(marker.id), marker.positionM, 1, COLOURS.outline);
  }
}
