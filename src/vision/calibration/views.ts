import type { MarkerFinder } from '../detection.js';
import { createMarkerFinder } from '../finder.js';
import type { Frame, PictureSize } from '../frame.js';
import { lensFromFov } from '../lens.js';
import { BOARD_IDS, type BoardView, boardViewOf, viewGapPx } from './board.js';

// More add time to the fit, and little else.
const MAX_VIEWS = 24;
// Both are shares of the picture's width.
const DIFFERENT = 0.02;
const STILL = 0.003;

/** Picks different views of the board out of any number of frames of one size. */
export class BoardViews {
  readonly views: BoardView[] = [];
  private readonly finder: MarkerFinder;
  private previous: BoardView | null = null;

  constructor(readonly size: PictureSize) {
    const markers = BOARD_IDS.map((id) => ({ id, sizeM: 1 }));
    // Only the corners are used, so any lens will do.
    this.finder = createMarkerFinder({ marker: 'tag', lens: lensFromFov(size, 1), markers, everyTag: true });
  }

  /** True if the frame gave a new view. With `onlyStill`, the board must be where it was in the frame before. */
  offer(frame: Frame, onlyStill: boolean): boolean {
    const { views, previous, size } = this;
    const view = (this.previous = boardViewOf(this.finder.find(frame)));
    if (!view || (onlyStill && !(previous && viewGapPx(view, previous) < STILL * size.widthPx))) return false;
    if (views.some((kept) => viewGapPx(view, kept) < DIFFERENT * size.widthPx)) return false;
    views.push(view);
    if (views.length <= MAX_VIEWS) return true;
    const nearestPx = views.map((one) =>
      Math.min(...views.map((other) => (other === one ? Infinity : viewGapPx(one, other)))),
    );
    return views.splice(nearestPx.lastIndexOf(Math.min(...nearestPx)), 1)[0] !== view;
  }
}
