import { clamp } from '../../control/math/scalar.js';
import { Random } from '../random.js';
import { lumaOf, uOf, vOf, type Rgb } from './colour.js';
import type { Scene } from './scene.js';

/** The far surroundings as a 4:2:0 picture that repeats from side to side, with the horizon across its middle. */
export interface Panorama {
  /** Powers of two. */
  readonly widthPx: number;
  readonly heightPx: number;
  /** Each row ends with a copy of its start, so that four pixels can be read from any column. */
  readonly y: DataView;
  readonly u: DataView;
  readonly v: DataView;
}

export const ROW_PADDING = 4;
/** Levels keep this far from 0 and 255, so that noise can be added to four at once with no carry. */
export const HEADROOM = 6;

const LATTICE = 256;
/** Filled for each painting, so that a run which draws nothing pays nothing. */
const lattice = new Float32Array(LATTICE * LATTICE);

/** Smooth noise from -1 to 1, with `cells` bumps as `along` goes from 0 to 1, where it repeats. */
function bumps(along: number, cells: number, down: number): number {
  const x = along * cells;
  const column = Math.floor(x);
  const row = Math.floor(down);
  const ease = (share: number) => share * share * (3 - 2 * share);
  const alongRow = (at: number) => {
    const start = ((at + cells) & (LATTICE - 1)) * LATTICE;
    const from = lattice[start + (column % cells)] ?? 0;
    return from + ((lattice[start + ((column + 1) % cells)] ?? 0) - from) * ease(x - column);
  };
  const above = alongRow(row);
  return above + (alongRow(row + 1) - above) * ease(down - row);
}

const mix = (from: Rgb, to: Rgb, share: number): Rgb => {
  const part = clamp(share, 0, 1);
  return [
    from[0] + (to[0] - from[0]) * part,
    from[1] + (to[1] - from[1]) * part,
    from[2] + (to[2] - from[2]) * part,
  ];
};

/** `along` runs from 0 to 1, and `up` from -1 to 1 with the horizon at 0. */
type Painting = (along: number, up: number) => Rgb;

function sky(along: number, up: number): Rgb {
  const cloud = 0.7 * bumps(along, 10, up * 7) + 0.3 * bumps(along, 40, up * 22);
  return mix(mix([206, 222, 234], [128, 168, 212], up * 1.6), [244, 245, 246], 1.6 * cloud * (1 - up));
}

const treeTop = (along: number): number =>
  0.06 + 0.035 * bumps(along, 12, 0) + 0.016 * bumps(along, 64, 0) + 0.007 * bumps(along, 256, 0);

function pond(along: number, up: number): Rgb {
  if (up >= 0) {
    if (up > 0.12 || up > treeTop(along)) return sky(along, up);
    if (up < 0.006) return [150, 144, 126];
    return mix([50, 64, 56], [90, 106, 86], 0.4 + 0.5 * bumps(along, 256, up * 90));
  }
  // Ripples look longer and deeper as they come nearer.
  const near = -up;
  const rows = 60 * Math.sqrt(near);
  const fine = bumps(along, 96, 2.5 * rows);
  const ripple = (fine + (bumps(along, 24, rows) - fine) * Math.min(0.75, near * 2.5)) * (1 - near ** 4);
  const water = mix([142, 170, 186], [58, 92, 108], Math.sqrt(near) * 1.1 + 0.3 * ripple);
  return near > 0.2 ? water : mix(water, [62, 80, 76], 18 * (treeTop(along) + 0.03 * ripple - near) * 0.8);
}

function hall(along: number, up: number): Rgb {
  if (up < 0) return mix([176, 180, 184], [136, 141, 148], -up + 0.1 * bumps(along, 32, up * 30));
  if (up < 0.02) return [92, 88, 84];
  const bay = (along * 8) % 1;
  const isWindow = up > 0.16 && up < 0.42 && bay > 0.25 && bay < 0.75 && Math.abs(bay - 0.5) > 0.01;
  return isWindow ? sky(along, up) : mix([204, 202, 196], [178, 177, 174], up + 0.2 * bumps(along, 8, up));
}

const floor: Painting = (along, up) =>
  mix(
    [150, 154, 160],
    [176, 179, 183],
    0.5 + 0.3 * bumps(along, 8, up * 2) + 0.15 * bumps(along, 128, up * 32),
  );

const PAINTINGS: Record<Scene['place'], Painting> = { pond, hall, floor };

/** It is painted in blocks of two pixels by one, since the scenery's detail lies in level streaks. */
function paint(painting: Painting, widthPx: number): Panorama {
  const random = new Random(1);
  for (let at = 0; at < lattice.length; at++) lattice[at] = random.between(-1, 1);
  const heightPx = widthPx / 2;
  const stride = widthPx + ROW_PADDING;
  const halfStride = widthPx / 2 + ROW_PADDING;
  const y = new Uint8Array(stride * heightPx);
  const u = new Uint8Array((halfStride * heightPx) / 2);
  const v = new Uint8Array(u.length);
  const stored = (level: number) => clamp(Math.round(level), HEADROOM, 255 - HEADROOM) - HEADROOM;
  for (let row = 0; row < heightPx; row++) {
    // The top and the bottom are seldom seen, and are left plain.
    const up = clamp(1.5 - (3 * (row + 0.5)) / heightPx, -1, 1);
    for (let column = 0; column < halfStride; column++) {
      const [red, green, blue] = painting(((2 * column) % widthPx) / widthPx, up);
      const luma = lumaOf(red, green, blue);
      if (2 * column < stride) y[row * stride + 2 * column] = y[row * stride + 2 * column + 1] = stored(luma);
      u[(row >> 1) * halfStride + column] = stored(uOf(blue, luma));
      v[(row >> 1) * halfStride + column] = stored(vOf(red, luma));
    }
  }
  const view = ({ buffer }: Uint8Array) => new DataView(buffer);
  return { widthPx, heightPx, y: view(y), u: view(u), v: view(v) };
}

const painted = new Map<string, Panorama>();

/** Each is painted once for the whole process. */
export function panoramaOf(place: Scene['place'], widthPx: number): Panorama {
  const name = `${place} ${widthPx}`;
  const panorama = painted.get(name) ?? paint(PAINTINGS[place], widthPx);
  painted.set(name, panorama);
  return panorama;
}
