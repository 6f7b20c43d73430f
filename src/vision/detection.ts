import type { Sighting } from '../control/inputs.js';
import type { Frame, Pixel } from './frame.js';
import type { Lens } from './lens.js';

/** The black square's top left, top right, bottom right and bottom left as printed, however the tag is turned. */
export type Corners = readonly [Pixel, Pixel, Pixel, Pixel];

export interface Detection extends Sighting {
  /** A closed polygon round the marker. */
  readonly outline: readonly Pixel[];
  /** Null for a ball. */
  readonly corners: Corners | null;
}

export interface FinderSettings {
  readonly marker: 'tag' | 'ball';
  /** For pictures of the size that `find` is given. */
  readonly lens: Lens;
  /** A size is the side of a tag's black square, or a ball's diameter. A ball is reported as the first of these. */
  readonly markers: readonly { readonly id: number; readonly sizeM: number }[];
  /** The ball's, as `#rrggbb`. With none, or one that `colourProblem` refuses, no ball is found. */
  readonly colour?: string | null;
  /**
   * Search the whole of every frame at full size, and report tags of every id. One that is not in `markers` is taken
   * to be the size of the first. This costs several times as much as a search.
   */
  readonly everyTag?: boolean;
}

export interface MarkerFinder {
  /** Give it a camera's frames in order: it looks first where it last saw a marker. It keeps no hold on the frame. */
  find(frame: Frame): Detection[];
}
