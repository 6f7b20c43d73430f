import type { ControlConfig } from '../../../control/config.js';
import { angleOf, length, type Vec2 } from '../../../control/math/vector.js';
import type { Scenery } from '../../../recording/truth.js';
import { INK, type Pen } from './pen.js';
import type { Picture } from './picture.js';

const MIN_SQUARE_PX = 48;
const TRAIL_PARTS = 8;

/** The grid, and a bar as long as one of its squares. */
export function drawGrid(pen: Pen): void {
  const { lens, context } = pen;
  const minM = MIN_SQUARE_PX / lens.pxPerM;
  const decadeM = 10 ** Math.floor(Math.log10(minM));
  const stepM = decadeM * ([1, 2, 5].find((factor) => factor * decadeM >= minM) ?? 10);
  const stepPx = stepM * lens.pxPerM;
  const origin = lens.toScreen({ x: 0, y: 0 });
  context.fillStyle = INK.grid;
  for (let x = origin.x % stepPx; x < lens.widthPx; x += stepPx) context.fillRect(x, 0, 1, lens.heightPx);
  for (let y = origin.y % stepPx; y < lens.heightPx; y += stepPx) context.fillRect(0, y, lens.widthPx, 1);

  const [x, y] = [lens.widthPx / 2, lens.heightPx - 36];
  context.beginPath();
  context.moveTo(x - stepPx / 2, y - 4);
  context.lineTo(x - stepPx / 2, y);
  context.lineTo(x + stepPx / 2, y);
  context.lineTo(x + stepPx / 2, y - 4);
  pen.paint({ stroke: INK.faint, widthPx: 1 });
  pen.text(`${Number(stepM.toPrecision(1))} m`, x, y - 10, INK.faint);
}

export function drawScenery(pen: Pen, { walls, obstacles, currentMps }: Scenery): void {
  const { lens } = pen;
  for (const { fromM, toM } of walls) pen.line([fromM, toM], { stroke: INK.wall, widthPx: 5 });
  for (const { centreM, radiusM } of obstacles) {
    pen.circle(centreM, radiusM * lens.pxPerM, { fill: INK.deck, stroke: INK.wall, widthPx: 3 });
  }
  if (length(currentMps) < 0.005) return;
  const cornerM = lens.toWorld({ x: 48, y: 76 });
  pen.at(cornerM, angleOf(currentMps), (context) => {
    context.moveTo(-12, 0);
    context.lineTo(12, 0);
    context.moveTo(6, -5);
    context.lineTo(12, 0);
    context.lineTo(6, 5);
    pen.paint({ stroke: INK.faint });
  });
  pen.label('current', cornerM, 24, INK.faint);
  pen.label(`${length(currentMps).toFixed(2)} m/s`, cornerM, 38, INK.faint);
}

/** It fades with age. */
export function drawTrail(pen: Pen, trailM: readonly Vec2[]): void {
  const size = Math.ceil(trailM.length / TRAIL_PARTS);
  for (let part = 0; part < TRAIL_PARTS; part++) {
    pen.context.globalAlpha = (0.7 * (part + 1)) / TRAIL_PARTS;
    pen.line(trailM.slice(part * size, (part + 1) * size + 1), {
      stroke: INK.trail,
      widthPx: 2.5,
      cap: 'butt',
    });
  }
  pen.context.globalAlpha = 1;
}

export function drawRoute(pen: Pen, curveM: readonly Vec2[], numberedM: readonly Vec2[]): void {
  pen.line(curveM, { stroke: INK.path, widthPx: 2.5, dash: [0.5, 7] });
  numberedM.forEach((pointM, at) => {
    pen.circle(pointM, 10, { fill: INK.path });
    pen.label(String(at + 1), pointM, 1, INK.outline);
  });
}

export function drawPlaces(pen: Pen, { homeM, fence }: Picture): void {
  if (fence) {
    const radiusPx = fence.radiusM * pen.lens.pxPerM;
    pen.circle(fence.centreM, radiusPx, { stroke: INK.red, dash: [12, 8] });
    pen.label('fence', fence.centreM, 12 - radiusPx, INK.red);
  }
  if (!homeM) return;
  pen.at(homeM, 0, (context) => {
    context.moveTo(0, -19);
    context.lineTo(17, -5);
    context.lineTo(17, 15);
    context.lineTo(-17, 15);
    context.lineTo(-17, -5);
    context.closePath();
    pen.paint({ stroke: INK.estimate, dash: [4, 4] });
  });
  pen.label('home', homeM, -30, INK.estimate);
}

export function drawMarkers(
  pen: Pen,
  { craft, trueMarkers, seenMarkers, homeM }: Picture,
  { follow, home }: ControlConfig,
): void {
  const { pxPerM } = pen.lens;
  const isHome = (id: number) => home?.kind === 'marker' && home.markerId === id;
  const standoffM = (id: number) =>
    home?.kind === 'marker' && isHome(id) ? home.standoffM : follow.standoffM;
  const ballPx = (sizeM: number) => Math.max((sizeM / 2) * pxPerM, 9);

  const locked = seenMarkers.find((marker) => marker.locked);
  const ringed = locked ?? [...trueMarkers, ...seenMarkers].find(({ id }) => id === follow.markerId);
  if (ringed) {
    const radiusPx = standoffM(ringed.id) * pxPerM;
    pen.circle(ringed.positionM, radiusPx, {
      stroke: `${INK.marker}aa`,
      fill: `${INK.marker}0d`,
      widthPx: 1.25,
    });
    // On the side away from the craft, which rides on the ring.
    const { x, y } = pen.lens.toScreen(ringed.positionM);
    const side = craft.positionM.x > ringed.positionM.x + standoffM(ringed.id) / 2 ? -1 : 1;
    if (radiusPx > 40) pen.text('standoff', x + side * (radiusPx + 34), y, INK.marker);
  }
  for (const { id, positionM, sizeM } of trueMarkers) {
    const fill = id === follow.markerId ? INK.marker : isHome(id) ? INK.trail : INK.wall;
    pen.circle(positionM, ballPx(sizeM), { fill, stroke: INK.outline });
    pen.label(String(id), positionM, 1, INK.outline);
    if (isHome(id) && !homeM) pen.label('home', positionM, -ballPx(sizeM) - 12, INK.trail);
  }
  for (const marker of seenMarkers) {
    const sizeM = trueMarkers.find(({ id }) => id === marker.id)?.sizeM;
    const radiusPx = ballPx(sizeM ?? 0) + 7;
    pen.circle(marker.positionM, radiusPx, {
      stroke: INK.estimate,
      widthPx: marker.locked ? 2.25 : 1,
      dash: [4, 5],
    });
    if (!marker.locked && sizeM === undefined)
      pen.label('not locked', marker.positionM, -radiusPx - 9, INK.estimate);
    if (sizeM !== undefined) continue;
    pen.circle(marker.positionM, ballPx(0), { fill: marker.locked ? INK.marker : INK.wall });
    pen.label(String(marker.id), marker.positionM, 1, INK.outline);
  }
}
