// Scenes with no tag in them.
import type { Random } from '../../sim/random.js';
import { type Frame, type PictureSize, TAG_COUNT, tagCells } from '../../vision/index.js';
import { Canvas, dimmed, grey, type Light, lightOf, lightOfLevel } from './canvas.js';
import { drawCells, placeAt, sheetAt } from './markers.js';

const LIGHTS = Array.from({ length: 256 }, (_, level) => grey(lightOfLevel(level)));

/** Boxes, discs and bars of every size and shade, some of them striped. */
export function clutter(size: PictureSize, random: Random): Canvas {
  const wall = grey(random.between(0.05, 0.5));
  const canvas = new Canvas(size).fill(() => wall);
  for (let count = (size.widthPx * size.heightPx) / 1500; count > 0; count--) {
    const box = {
      xPx: random.between(0, size.widthPx),
      yPx: random.between(0, size.heightPx),
      reachPx: 4 * 20 ** random.next(),
    };
    const angleRad = random.chance(0.5) ? random.normal(0.1) : random.between(0, Math.PI);
    const [cos, sin] = [Math.cos(angleRad), Math.sin(angleRad)];
    const thinness = random.between(1, 3) ** 2;
    const round = random.chance(0.25);
    const stripePx = random.chance(0.15) ? random.between(2, 8) : Infinity;
    const base = 0.9 * random.next() ** 2.2;
    const light: Light = [base * random.between(0.8, 1.1), base, base * random.between(0.8, 1.1)];
    const stripe = dimmed(light, 0.4);
    const shader = (xPx: number, yPx: number) => {
      const along = (xPx - box.xPx) * cos + (yPx - box.yPx) * sin;
      const aside = ((yPx - box.yPx) * cos - (xPx - box.xPx) * sin) * thinness;
      const out = round
        ? Math.sqrt(along * along + aside * aside)
        : Math.max(Math.abs(along), Math.abs(aside));
      if (out > 0.7 * box.reachPx) return null;
      return Math.floor(along / stripePx) & 1 ? stripe : light;
    };
    canvas.paint(box, shader, 1);
  }
  return canvas;
}

/** Sky, a bank, and rippled water that glitters. */
export function lake(size: PictureSize, random: Random): Canvas {
  const horizonPx = size.heightPx * random.between(0.1, 0.5);
  const [sky, bank, water] = [lightOf('#b8cce0'), lightOf('#4a5240'), lightOf('#506870')];
  const phase = random.between(0, 100);
  return new Canvas(size).fill((xPx, yPx) => {
    if (yPx < horizonPx - 14 - 6 * Math.sin(xPx / 17 + phase)) return sky;
    if (yPx < horizonPx) return dimmed(bank, random.between(0.5, 1.5));
    const wave = Math.sin(yPx / 1.7 + 2 * Math.sin(xPx / 13 + yPx / 5 + phase));
    return wave > 0.9 && random.chance(0.03) ? grey(3) : dimmed(water, 1 + 0.45 * wave);
  });
}

/** A part of a photograph, mirrored, so that any tags in it are no longer tags. */
function mirroredCrop(size: PictureSize, random: Random, photograph: Frame): Canvas {
  const zoom = Math.min(1, photograph.widthPx / size.widthPx, photograph.heightPx / size.heightPx);
  const left = random.between(0, photograph.widthPx - zoom * size.widthPx);
  const top = random.between(0, photograph.heightPx - zoom * size.heightPx);
  return new Canvas(size).fill((xPx, yPx) => {
    const at =
      Math.floor(top + zoom * yPx) * photograph.widthPx + Math.floor(left + zoom * (size.widthPx - xPx));
    return LIGHTS[photograph.y[at] ?? 0] ?? null;
  });
}

/** Half of them are from the photographs, if there are any. */
export function background(size: PictureSize, random: Random, photographs: readonly Frame[] = []): Canvas {
  const photograph = photographs[Math.floor(random.next() * 2 * photographs.length)];
  if (photograph) return mirroredCrop(size, random, photograph);
  return random.chance(0.7) ? clutter(size, random) : lake(size, random);
}

/** Adds what is most easily taken for a tag: mirrored tags, chessboards, and random cells in a tag's frame. */
export function addLookalikes(canvas: Canvas, random: Random, count: number): void {
  const optics = { focalPx: canvas.widthPx };
  for (let index = 0; index < count; index++) {
    const side = 8 + Math.floor(random.next() * 5);
    const chessboard = random.chance(0.15);
    const cells = random.chance(0.3)
      ? tagCells(Math.floor(random.next() * TAG_COUNT)).map((row) => row.toReversed())
      : Array.from({ length: side }, (_, row) =>
          Array.from({ length: side }, (_, column) => {
            const ring = Math.min(row, column, side - 1 - row, side - 1 - column);
            return ring < 2 ? ring === 0 : chessboard ? (row + column) % 2 === 0 : random.chance(0.5);
          }),
        );
    const pixel = { xPx: random.between(0, canvas.widthPx), yPx: random.between(0, canvas.heightPx) };
    const sheet = sheetAt(placeAt(canvas, optics, pixel, 1), {
      rollRad: random.between(0, 7),
      tiltRad: random.between(0, 1),
    });
    drawCells(canvas, optics, sheet, cells, random.between(1.5, 8) / optics.focalPx);
  }
}
