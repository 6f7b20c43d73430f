// Searches the whole frame at half size until it sees a tag, and then looks only round that tag, at full size.
import type { Corners, Detection, FinderSettings, MarkerFinder } from '../detection.js';
import { type Frame, lumaOf, type Pixel, type Plane } from '../frame.js';
import type { Tag } from './decode.js';
import { TagDetector } from './detector.js';
import { locateTag } from './locate.js';
import { areaOf, contains, distancePx, longestSidePx, middleOf } from './quad.js';
import type { Region } from './threshold.js';

interface Track extends Tag {
  /** In the last frame that it was seen in. */
  readonly moved: Pixel;
  readonly missedFrames: number;
}

// No one threshold suits every tag. A low one parts a grey margin from the border when something bright is near, or a
// shadow lies across the tag. A high one joins up a border that blur or overexposure has thinned.
const SEARCH_SHARES = [0.42, 0.66];
const SHADOW_SHARE = 0.25;
const SPOT_SHARES = [0.55, 0.42, 0.65];
const ALL_SHARES = [0.5, 0.63, 0.38, SHADOW_SHARE, 0.77];
const MAX_TRACKS = 8;
const MAX_MISSED_FRAMES = 5;
// While it tracks, it still searches now and then: often if a marker is missing, and seldom for a second of the same id.
const MISSING_SEARCH_FRAMES = 4;
const ROUTINE_SEARCH_FRAMES = 30;
// A search that misses a marker looks at the busiest spots at full size, and at one of the next busiest in turn.
const BUSIEST_SPOTS = 3;
const OTHER_SPOTS = 8;
const SPOT_REACH_PX = 30;
const SHADOW_EVERY_SEARCHES = 8;
// From this width a tag is as sure to be found at half size.
const LARGE_PX = 48;
const WINDOW_MARGIN_PX = 24;

const wholeOf = ({ widthPx, heightPx }: Plane): Region => ({
  left: 0,
  top: 0,
  right: widthPx,
  bottom: heightPx,
});

function around({ widthPx, heightPx }: Plane, points: readonly Pixel[], marginPx: number): Region {
  const xs = points.map(({ xPx }) => xPx);
  const ys = points.map(({ yPx }) => yPx);
  return {
    left: Math.max(0, Math.floor(Math.min(...xs) - marginPx)),
    top: Math.max(0, Math.floor(Math.min(...ys) - marginPx)),
    right: Math.min(widthPx, Math.ceil(Math.max(...xs) + marginPx)),
    bottom: Math.min(heightPx, Math.ceil(Math.max(...ys) + marginPx)),
  };
}

export class TagFinder implements MarkerFinder {
  private readonly ids: readonly number[];
  private readonly detector: TagDetector;
  private tracks: Track[] = [];
  private framesSinceSearch = 0;
  private searches = 0;

  constructor(private readonly settings: FinderSettings) {
    this.ids = settings.markers.map(({ id }) => id);
    this.detector = new TagDetector(this.ids);
  }

  find(frame: Frame): Detection[] {
    const plane = lumaOf(frame);
    const { lens, markers, everyTag } = this.settings;
    const tags = everyTag ? this.findEvery(plane) : this.findWanted(plane);
    return tags.flatMap(({ id, corners }) => {
      const marker = markers.find((wanted) => wanted.id === id) ?? markers[0];
      if (!marker) return [];
      const clipped = corners.some(
        ({ xPx, yPx }) => xPx < 0 || yPx < 0 || xPx > plane.widthPx || yPx > plane.heightPx,
      );
      return { id, ...locateTag(lens, corners, marker.sizeM), clipped, outline: corners, corners };
    });
  }

  private findEvery(plane: Plane): Tag[] {
    const tags: Tag[] = [];
    const region = wholeOf(plane);
    this.detector.scan(plane, { region, shrink: 2, shares: [...SEARCH_SHARES, SHADOW_SHARE] }, tags);
    this.detector.scan(plane, { region, shrink: 1, shares: ALL_SHARES }, tags);
    return tags;
  }

  private findWanted(plane: Plane): Tag[] {
    const tags: Tag[] = [];
    for (const track of this.tracks) this.follow(plane, track, tags);
    const seen = (id: number) => tags.some((tag) => tag.id === id);
    const lost = !this.ids.some(seen) || this.tracks.some(({ id }) => !seen(id));
    const dueFrames = this.ids.every(seen) ? ROUTINE_SEARCH_FRAMES : MISSING_SEARCH_FRAMES;
    if (++this.framesSinceSearch >= dueFrames || lost) this.search(plane, tags, () => this.ids.every(seen));
    const wanted = tags.filter(({ id }) => this.ids.includes(id));
    this.updateTracks(wanted);
    return wanted;
  }

  private search(plane: Plane, tags: Tag[], enough: () => boolean): void {
    this.framesSinceSearch = 0;
    const shares =
      this.searches % SHADOW_EVERY_SEARCHES === SHADOW_EVERY_SEARCHES - 1
        ? [...SEARCH_SHARES, SHADOW_SHARE]
        : SEARCH_SHARES;
    const spotShare = SPOT_SHARES[this.searches % SPOT_SHARES.length] ?? 0;
    const turn = BUSIEST_SPOTS + (this.searches++ % OTHER_SPOTS);
    this.detector.scan(plane, { region: wholeOf(plane), shrink: 2, shares, enough }, tags);
    if (enough()) return;
    for (const [rank, spot] of this.detector.busySpots(turn + 1).entries()) {
      if (enough() || (rank >= BUSIEST_SPOTS && rank !== turn)) continue;
      if (tags.some(({ corners }) => contains(corners, spot))) continue;
      this.detector.scan(
        plane,
        { region: around(plane, [spot], SPOT_REACH_PX), shrink: 1, shares: [spotShare] },
        tags,
      );
    }
  }

  private follow(plane: Plane, { id, corners, moved }: Track, tags: Tag[]): void {
    const sidePx = longestSidePx(corners);
    const marginPx = WINDOW_MARGIN_PX + sidePx / 4;
    // It covers the tag both if it keeps moving and if it stops.
    const region = around(plane, [...corners, ...shifted(corners, moved)], marginPx);
    const before = tags.length;
    const enough = () => tags.slice(before).some((tag) => tag.id === id);
    for (const shrink of areaOf(corners) / sidePx > LARGE_PX ? ([2, 1] as const) : ([1, 2] as const)) {
      this.detector.scan(plane, { region, shrink, shares: ALL_SHARES, enough }, tags);
      if (enough()) return;
    }
    // A reed or a rope across the tag joins it to the background, but its edges are still where they were heading.
    this.detector.read(plane, shifted(corners, moved), tags);
  }

  private updateTracks(tags: readonly Tag[]): void {
    const unmatched = new Set(this.tracks);
    const seen = tags.map((tag): Track => {
      const middle = middleOf(tag.corners);
      const gapPx = ({ corners }: Track) => distancePx(middleOf(corners), middle);
      const [old] = [...unmatched].filter(({ id }) => id === tag.id).sort((a, b) => gapPx(a) - gapPx(b));
      if (old) unmatched.delete(old);
      const from = old?.missedFrames === 0 ? middleOf(old.corners) : middle;
      return { ...tag, moved: { xPx: middle.xPx - from.xPx, yPx: middle.yPx - from.yPx }, missedFrames: 0 };
    });
    const missed = [...unmatched]
      .map((track) => ({ ...track, missedFrames: track.missedFrames + 1 }))
      .filter(({ missedFrames }) => missedFrames <= MAX_MISSED_FRAMES);
    seen.sort((a, b) => areaOf(b.corners) - areaOf(a.corners));
    this.tracks = [...seen, ...missed].slice(0, MAX_TRACKS);
  }
}

function shifted([a, b, c, d]: Corners, by: Pixel): Corners {
  const shift = ({ xPx, yPx }: Pixel): Pixel => ({ xPx: xPx + by.xPx, yPx: yPx + by.yPx });
  return [shift(a), shift(b), shift(c), shift(d)];
}
