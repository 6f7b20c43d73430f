// Draws tags and balls by tracing rays. Here x is right, y is down and z is along the lens axis.
import { addScaled3, cross3, dot3, length3, scale3, unit3 } from '../../control/math/space.js';
import type { Vec3 } from '../../control/math/vector.js';
import { type Pixel, tagCells } from '../../vision/index.js';
import { type Canvas, dimmed, grey, type Light } from './canvas.js';

export interface Optics {
  readonly focalPx: number;
  /** Equidistant, in place of a pinhole. */
  readonly fisheye?: boolean;
}

/** A flat sheet: its centre, and unit vectors along its rows and down its columns. */
export interface Sheet {
  readonly centre: Vec3;
  readonly across: Vec3;
  readonly down: Vec3;
}

export interface Attitude {
  readonly rollRad?: number;
  /** Away from facing the camera, about an axis in the sheet that is `tiltAxisRad` from upright. */
  readonly tiltRad?: number;
  readonly tiltAxisRad?: number;
}

// Laser toner and office paper, exposed so that the paper does not clip.
const INK = grey(0.03);
const PAPER = grey(0.75);

function rayAt(canvas: Canvas, { focalPx, fisheye }: Optics, xPx: number, yPx: number): Vec3 {
  const x = (xPx - canvas.widthPx / 2) / focalPx;
  const y = (yPx - canvas.heightPx / 2) / focalPx;
  const angleRad = Math.sqrt(x * x + y * y);
  return { x, y, z: fisheye && angleRad > 0 ? angleRad / Math.tan(angleRad) : 1 };
}

export const placeAt = (canvas: Canvas, optics: Optics, { xPx, yPx }: Pixel, rangeM: number): Vec3 =>
  scale3(unit3(rayAt(canvas, optics, xPx, yPx)), rangeM);

function boxRound(canvas: Canvas, { focalPx, fisheye }: Optics, centre: Vec3, radiusM: number) {
  const aside = Math.hypot(centre.x, centre.y);
  const angleRad = Math.atan2(aside, centre.z);
  const outPx = (rad: number) => focalPx * (fisheye ? rad : Math.tan(Math.min(rad, 1.5)));
  const scale = aside > 0 ? outPx(angleRad) / aside : 0;
  const halfRad = Math.asin(Math.min(1, radiusM / length3(centre)));
  return {
    xPx: canvas.widthPx / 2 + centre.x * scale,
    yPx: canvas.heightPx / 2 + centre.y * scale,
    reachPx: (outPx(angleRad + halfRad) - outPx(angleRad)) * (fisheye ? 1.3 : 1) + 2,
  };
}

function turn(v: Vec3, axis: Vec3, angleRad: number): Vec3 {
  const flat = addScaled3(scale3(v, Math.cos(angleRad)), cross3(axis, v), Math.sin(angleRad));
  return addScaled3(flat, axis, dot3(axis, v) * (1 - Math.cos(angleRad)));
}

export function sheetAt(centre: Vec3, { rollRad = 0, tiltRad = 0, tiltAxisRad = 0 }: Attitude = {}): Sheet {
  const away = unit3(centre);
  const right = unit3(cross3({ x: 0, y: 1, z: 0 }, away));
  const below = cross3(away, right);
  const posed = (v: Vec3) => turn(turn(v, away, rollRad), turn(below, away, tiltAxisRad), tiltRad);
  return { centre, across: posed(right), down: posed(below) };
}

/** Draws rows of square cells, centred on the sheet. True is white. */
export function drawCells(
  canvas: Canvas,
  optics: Optics,
  { centre, across, down }: Sheet,
  cells: readonly (readonly boolean[])[],
  cellM: number,
  lightAt: (xPx: number, yPx: number) => number = () => 1,
): void {
  const normal = cross3(across, down);
  const columns = cells[0]?.length ?? 0;
  const box = boxRound(canvas, optics, centre, (cellM * Math.hypot(columns, cells.length)) / 2);
  const [depth, left, top] = [dot3(centre, normal), dot3(centre, across), dot3(centre, down)];
  const shader = (xPx: number, yPx: number) => {
    const ray = rayAt(canvas, optics, xPx, yPx);
    const far = depth / dot3(ray, normal);
    const column = Math.floor((far * dot3(ray, across) - left) / cellM + columns / 2);
    const row = Math.floor((far * dot3(ray, down) - top) / cellM + cells.length / 2);
    if (!(far > 0 && column >= 0 && row >= 0 && column < columns && row < cells.length)) return null;
    return dimmed(cells[row]?.[column] ? PAPER : INK, lightAt(xPx, yPx));
  };
  canvas.paint(box, shader, box.reachPx > 100 ? 2 : 4);
}

export const drawTag = (
  canvas: Canvas,
  optics: Optics,
  sheet: Sheet,
  { id, sizeM }: { readonly id: number; readonly sizeM: number },
  lightAt?: (xPx: number, yPx: number) => number,
): void => drawCells(canvas, optics, sheet, tagCells(id), sizeM / 8, lightAt);

export interface BallLook {
  readonly colour: Light;
  /** The share of its height that is under water. */
  readonly sunk?: number;
  readonly reflected?: boolean;
  /** Lit from the upper left, with a highlight, and with a hard shadow over its right half. */
  readonly shaded?: boolean;
}

export function drawBall(
  canvas: Canvas,
  optics: Optics,
  centre: Vec3,
  diameterM: number,
  look: BallLook,
): void {
  const radiusM = diameterM / 2;
  const box = boxRound(canvas, optics, centre, radiusM);
  const sun = unit3({ x: -0.5, y: -0.7, z: -0.5 });
  const glint = unit3(addScaled3(sun, unit3(centre), -1));
  const waterYPx = box.yPx + (box.reachPx - 2) * (1 - 2 * (look.sunk ?? -0.2));
  const ball = (xPx: number, yPx: number): Light | null => {
    const ray = unit3(rayAt(canvas, optics, xPx, yPx));
    const along = dot3(ray, centre);
    const inside = radiusM * radiusM - dot3(centre, centre) + along * along;
    if (inside < 0) return null;
    if (!look.shaded) return dimmed(look.colour, 0.8);
    const normal = unit3(addScaled3(scale3(ray, along - Math.sqrt(inside)), centre, -1));
    const lit = xPx < box.xPx ? 1 : 0;
    const [red, green, blue] = dimmed(look.colour, 0.2 + lit * 0.75 * Math.max(0, dot3(normal, sun)));
    const shine = 0.004 + lit * Math.max(0, dot3(normal, glint)) ** 60;
    return [red + shine, green + shine, blue + shine];
  };
  canvas.paint(box, (xPx, yPx) => (yPx < waterYPx ? ball(xPx, yPx) : null), 3);
  if (!look.reflected) return;
  const mirror = { ...box, yPx: 2 * waterYPx - box.yPx, reachPx: 1.2 * box.reachPx };
  const reflection = (xPx: number, yPx: number) => {
    const ripplePx = 0.1 * box.reachPx * Math.sin(((yPx - waterYPx) * 18) / box.reachPx);
    const seen = yPx >= waterYPx ? ball(xPx + ripplePx, 2 * waterYPx - yPx) : null;
    return seen && dimmed(seen, 0.55);
  };
  canvas.paint(mirror, reflection, 2);
}
