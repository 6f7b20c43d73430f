import { dot3 } from '../../control/math/space.js';
import type { Vec3 } from '../../control/math/vector.js';
import type { Viewpoint } from '../world/outlook.js';
import type { Solid } from '../world/scenery.js';
import type { Rgb } from './colour.js';

// What a simulated camera draws. Everything is in the world's axes, with z up from the water or the floor.

interface Placed {
  /** The same from one moment to the next. */
  readonly key: string;
  readonly centreM: Vec3;
  /** The height of the surface where it stands. */
  readonly surfaceM: number;
}

export interface Ball extends Placed {
  readonly kind: 'ball';
  readonly radiusM: number;
  /** The share of each light that it reflects. */
  readonly colour: Rgb;
}

/** A flat board of grey cells: a tag, or with one cell a post. */
export interface Board extends Placed {
  readonly kind: 'board';
  /** Row after row, the share of light that each cell reflects. */
  readonly cells: readonly (readonly number[])[];
  /** One cell along a row, and one down a column. */
  readonly acrossM: Vec3;
  readonly downM: Vec3;
}

export type Thing = Ball | Board;

export interface Scene {
  readonly timeS: number;
  /** A pond under the sky, a hall seen from its floor, or that floor seen from above. */
  readonly place: 'pond' | 'hall' | 'floor';
  readonly viewpoint: Viewpoint;
  /** Each is drawn over those before it. */
  readonly things: readonly Thing[];
  readonly solids: readonly Solid[];
  /** The light on the things, where 1 is what the camera is exposed for. */
  readonly light: number;
}

export const inLensAxes = ({ ahead, left, up }: Viewpoint, v: Vec3): Vec3 => ({
  x: dot3(ahead, v),
  y: dot3(left, v),
  z: dot3(up, v),
});
