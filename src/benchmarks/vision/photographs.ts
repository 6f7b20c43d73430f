import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import sharp from 'sharp';
import { messageOf, UserError } from '../../errors.js';
import { createMarkerFinder, type Frame, lensFromFov } from '../../vision/index.js';
import { greatestGapPx } from '../../vision/tag/quad.js';
import type { BenchRow } from '../bench/report.js';
import { askOracle, type KnownTag } from './oracle.js';

export interface Photograph {
  readonly frame: Frame;
  /** From a `.txt` file of the same name, as in AprilTag's own test data. Null if there is none. */
  readonly listed: readonly KnownTag[] | null;
}

const PICTURE = /\.(jpe?g|png|webp|tiff?)$/i;
// 44 of 47.
const MIN_FOUND = 0.936;

/** Each line is an id, and four corners that run anticlockwise from the printed bottom left. */
function readList(path: string): KnownTag[] | null {
  if (!existsSync(path)) return null;
  return readFileSync(path, 'utf8')
    .split('\n')
    .filter((line) => line.trim())
    .map((line) => {
      const [id = 0, ...numbers] = (line.match(/-?[\d.]+/g) ?? []).map(Number);
      if (numbers.length !== 8) throw new Error(`each line of ${path} must be an id and four corners`);
      const corner = (index: number) => ({ xPx: numbers[2 * index] ?? 0, yPx: numbers[2 * index + 1] ?? 0 });
      return { id, corners: [corner(3), corner(2), corner(1), corner(0)] };
    });
}

async function readPhotograph(path: string): Promise<Photograph> {
  const { data, info } = await sharp(path)
    .removeAlpha()
    .greyscale()
    .raw()
    .toBuffer({ resolveWithObject: true });
  const u = new Uint8Array(((info.width + 1) >> 1) * ((info.height + 1) >> 1)).fill(128);
  return {
    frame: { widthPx: info.width, heightPx: info.height, y: new Uint8Array(data), u, v: u, fullRange: true },
    listed: readList(path.replace(PICTURE, '.txt')),
  };
}

export async function readPhotographs(folder: string): Promise<Photograph[]> {
  try {
    const names = readdirSync(folder).filter((name) => PICTURE.test(name));
    if (names.length === 0) throw new Error('it has no JPEG, PNG, WebP or TIFF files');
    return await Promise.all(names.sort().map((name) => readPhotograph(join(folder, name))));
  } catch (error) {
    throw new UserError(`The photographs in ${folder} cannot be read: ${messageOf(error)}.`);
  }
}

/** A photograph with no list of its tags is judged by those that libapriltag finds at full size. */
export function photographRows(photographs: readonly Photograph[]): BenchRow[] {
  const frames = photographs.map(({ frame }) => frame);
  const oracle = askOracle(frames, 'full size');
  let [total, ours, theirs, more, strange] = [0, 0, 0, 0, 0];
  photographs.forEach(({ frame, listed }, index) => {
    const theirTags = oracle[index]?.tags ?? [];
    const known = listed ?? theirTags;
    const settings = { marker: 'tag', lens: lensFromFov(frame, 1), markers: [{ id: 0, sizeM: 1 }] } as const;
    const found = createMarkerFinder({ ...settings, everyTag: true }).find(frame);
    const countIn = (tags: readonly (KnownTag | (typeof found)[number])[]) =>
      known.filter(({ id, corners: [a, b, c, d] }) => {
        const closePx = Math.max(4, Math.hypot(a.xPx - c.xPx, a.yPx - c.yPx) / 10);
        return tags.some(
          (tag) => tag.id === id && tag.corners && greatestGapPx(tag.corners, [a, b, c, d]) < closePx,
        );
      }).length;
    total += known.length;
    ours += countIn(found);
    theirs += countIn(theirTags);
    more += found.length - countIn(found);
    strange += found.filter((tag) => !known.some(({ id }) => id === tag.id)).length;
  });
  return [
    {
      what: `Tags in ${photographs.length} photographs, at full size, of ${total}`,
      baseline: `${theirs}`,
      ours: `${ours}`,
      target: { text: `${Math.ceil(MIN_FOUND * total)}`, met: ours >= MIN_FOUND * total },
    },
    {
      what: 'Other tags found in them',
      baseline: `${oracle.reduce((sum, { tags }) => sum + tags.length, 0) - theirs}`,
      ours: `${more}, ${strange} with an id that is not listed`,
      target: null,
    },
  ];
}
