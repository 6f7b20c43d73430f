// One drawn marker at a time, with the truth beside what was found.
import { toRad } from '../../control/math/scalar.js';
import type { Random } from '../../sim/random.js';
import {
  createMarkerFinder,
  type Detection,
  type Frame,
  type Lens,
  lensFromFov,
  type PictureSize,
  TAG_COUNT,
} from '../../vision/index.js';
import { background, lake } from './backgrounds.js';
import { type Exposure, lightOf } from './canvas.js';
import { type BallLook, drawBall, drawTag, placeAt, sheetAt } from './markers.js';

export const FULL_SIZE = { widthPx: 640, heightPx: 480 };
/** 60 degrees across 640 pixels. */
export const OPTICS = { focalPx: 554 };
export const SIZE_M = 0.25;
const BALL_COLOURS = ['#20b040', '#2050e0', '#e020b0', '#ff6a00', '#e01818', '#f0d800'];

export interface TagCase extends Exposure {
  /** The black square's side. */
  readonly sidePx: number;
  readonly tiltDeg?: number;
  /** The share of the light that reaches the tag, or the half of it that is in shadow. */
  readonly dim?: number;
  readonly shadow?: number;
}

export interface Trial {
  readonly frame: Frame;
  readonly lens: Lens;
  readonly rangeM: number;
}

export interface TagTrial extends Trial {
  readonly id: number;
  /** The frame before, with the tag a few pixels away and easy to find. */
  readonly earlier: () => Frame;
}

export const lensFor = (size: PictureSize): Lens =>
  lensFromFov(size, 2 * Math.atan(size.widthPx / 2 / OPTICS.focalPx));

function cropFor(sidePx: number): PictureSize {
  const side = 2 * Math.round(sidePx + 36);
  return { widthPx: side, heightPx: side };
}

const somewhere = (size: PictureSize, random: Random, marginPx: number) => ({
  xPx: random.between(marginPx, size.widthPx - marginPx),
  yPx: random.between(marginPx, size.heightPx - marginPx),
});

/** The tag has any id and any roll. The picture is a crop round it, unless a size is given. */
export function tagTrial(
  tag: TagCase,
  random: Random,
  photographs: readonly Frame[] = [],
  size = cropFor(tag.sidePx),
): TagTrial {
  const id = Math.floor(random.next() * TAG_COUNT);
  const rangeM = (SIZE_M * OPTICS.focalPx) / tag.sidePx;
  const pixel = somewhere(size, random, tag.sidePx + 20);
  const rollRad = random.between(0, 2 * Math.PI);
  const canvas = background(size, random, photographs);
  const sheet = sheetAt(placeAt(canvas, OPTICS, pixel, rangeM), {
    rollRad,
    tiltRad: toRad(tag.tiltDeg ?? 0),
    tiltAxisRad: random.between(0, 2 * Math.PI),
  });
  const edgePx = pixel.xPx + random.between(-0.3, 0.3) * tag.sidePx;
  const lightAt = (xPx: number) => (tag.dim ?? 1) * (xPx > edgePx ? (tag.shadow ?? 1) : 1);
  drawTag(canvas, OPTICS, sheet, { id, sizeM: SIZE_M }, lightAt);
  const earlier = () => {
    const before = background(size, random);
    const from = { xPx: pixel.xPx + random.between(-8, 8), yPx: pixel.yPx + random.between(-4, 4) };
    const place = placeAt(before, OPTICS, from, (SIZE_M * OPTICS.focalPx) / Math.max(tag.sidePx, 24));
    drawTag(before, OPTICS, sheetAt(place, { rollRad }), { id, sizeM: SIZE_M });
    return before.expose(random);
  };
  return { id, rangeM, lens: lensFor(size), frame: canvas.expose(random, tag), earlier };
}

const tagFinderFor = ({ lens, id }: TagTrial) =>
  createMarkerFinder({ marker: 'tag', lens, markers: [{ id, sizeM: SIZE_M }] });

/** A search has this one frame to go by. Tracking has seen the frame before. */
export function findTag(trial: TagTrial, how: 'search' | 'track'): Detection | undefined {
  const finder = tagFinderFor(trial);
  if (how === 'track') finder.find(trial.earlier());
  return finder.find(trial.frame)[0];
}

export interface BallTrial extends Trial {
  readonly colour: string;
}

export const AFLOAT = { sunk: 0.2, reflected: true, shaded: true };

export function ballTrial(
  diameterPx: number,
  look: Omit<BallLook, 'colour'>,
  random: Random,
  size = cropFor(diameterPx),
): BallTrial {
  const colour = BALL_COLOURS[Math.floor(random.next() * BALL_COLOURS.length)] ?? '';
  const rangeM = (SIZE_M * OPTICS.focalPx) / diameterPx;
  const canvas = lake(size, random);
  const centre = placeAt(canvas, OPTICS, somewhere(size, random, diameterPx / 2 + 20), rangeM);
  drawBall(canvas, OPTICS, centre, SIZE_M, { ...look, colour: lightOf(colour) });
  return { colour, rangeM, lens: lensFor(size), frame: canvas.expose(random) };
}

export const ballFinderFor = ({ lens, colour }: Pick<BallTrial, 'lens' | 'colour'>) =>
  createMarkerFinder({ marker: 'ball', lens, colour, markers: [{ id: 1, sizeM: SIZE_M }] });
