import { BlobFinder } from '../blobs.js';
import type { Corners } from '../detection.js';
import type { Pixel, Plane } from '../frame.js';
import { decode, type Tag } from './decode.js';
import { fitEdges } from './edges.js';
import { Homography } from './homography.js';
import { contains, greatestGapPx, middleOf, quadOf } from './quad.js';
import { couldBeTag } from './screen.js';
import { removeSpread } from './spread.js';
import { type Region, Thresholder } from './threshold.js';

const SETTLED_PX = 0.5;

export interface Scan {
  readonly region: Region;
  /** 2 looks for squares at half size. They are measured and read at full size either way. */
  readonly shrink: 1 | 2;
  /** Where to put the threshold between the darkest and the brightest level nearby. Each is a pass. */
  readonly shares: readonly number[];
  /** Ends the passes early. */
  readonly enough?: () => boolean;
}

/** Finds the tags in one picture. It remembers nothing but its working memory. */
export class TagDetector {
  private readonly thresholder = new Thresholder();
  private readonly blobs = new BlobFinder();

  constructor(private readonly expectedIds: readonly number[]) {}

  /** Adds to `tags` those that it does not hold yet. */
  scan(plane: Plane, { region, shrink, shares, enough }: Scan, tags: Tag[]): void {
    if (Math.min(region.right - region.left, region.bottom - region.top) < 2) return;
    this.thresholder.load(plane, region, shrink);
    for (const share of shares) {
      this.thresholder.findDark(share, this.blobs);
      this.blobs.forEach(shrink === 1 ? 6 : 4, shrink === 1 ? 24 : 14, (blob) => {
        const quad = quadOf(blob, region.left, region.top, shrink);
        if (quad && couldBeTag(plane, quad)) this.read(plane, quad, tags);
      });
      if (enough?.()) return;
    }
  }

  /** Where small tags are most likely to be, after a scan of the whole picture at half size. */
  busySpots(count: number): Pixel[] {
    return this.thresholder.busySpots(count).map(({ xPx, yPx }) => ({ xPx: 2 * xPx, yPx: 2 * yPx }));
  }

  /** Adds to `tags` the one that lies roughly under a quad, if there is one. */
  read(plane: Plane, rough: Corners, tags: Tag[]): void {
    if (isKnown(tags, rough)) return;
    const tag =
      this.readSquare(plane, rough) ??
      // Against something much brighter the margin is dark too, and the quad is the whole tag's.
      this.readInside(plane, rough);
    if (!tag || isKnown(tags, tag.corners)) return;
    const corners = fitEdges(plane, tag.corners, 'fine') ?? tag.corners;
    tags.push({ id: tag.id, corners: removeSpread(plane, { id: tag.id, corners }) });
  }

  private readSquare(plane: Plane, rough: Corners): Tag | null {
    const first = fitEdges(plane, rough, 'rough');
    const reading = first && decode(plane, first, this.expectedIds);
    if (reading !== 'unreadable') return reading;
    // A fit that hardly moved would read the same again.
    const second = first && greatestGapPx(first, rough) > SETTLED_PX ? fitEdges(plane, first, 'rough') : null;
    const again = second && decode(plane, second, this.expectedIds);
    return again === 'unreadable' ? null : again;
  }

  private readInside(plane: Plane, whole: Corners): Tag | null {
    const square = new Homography(whole).rectangle(0.1, 0.1, 0.9, 0.9);
    return couldBeTag(plane, square) ? this.readSquare(plane, square) : null;
  }
}

function isKnown(tags: readonly Tag[], quad: Corners): boolean {
  const middle = middleOf(quad);
  return tags.some(({ corners }) => contains(corners, middle));
}
