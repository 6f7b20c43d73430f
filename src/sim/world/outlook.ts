import type { Vec3 } from '../../control/math/vector.js';
import type { Solid } from './scenery.js';

/** Where a lens is, and its axes as unit vectors. */
export interface Viewpoint {
  readonly atM: Vec3;
  readonly ahead: Vec3;
  readonly left: Vec3;
  readonly up: Vec3;
}

export interface MarkerInSight {
  readonly id: number;
  /** Tells apart markers that share an id. */
  readonly key: number;
  readonly centreM: Vec3;
  readonly sizeM: number;
  /** How far a wave has lifted the water under it. */
  readonly surfaceM: number;
}

/** What surrounds the turret's lens, in the world's axes, with z up from where the craft's centre lies at rest. */
export interface Outlook {
  readonly timeS: number;
  readonly viewpoint: Viewpoint;
  /** Those that no wall hides. */
  readonly markers: readonly MarkerInSight[];
  readonly solids: readonly Solid[];
}

/** The axes of a lens, from the function that gives any vector of the world as that lens sees it. */
export function axesOf(seen: (v: Vec3) => Vec3): Omit<Viewpoint, 'atM'> {
  const x = seen({ x: 1, y: 0, z: 0 });
  const y = seen({ x: 0, y: 1, z: 0 });
  const z = seen({ x: 0, y: 0, z: 1 });
  const axis = (name: keyof Vec3): Vec3 => ({ x: x[name], y: y[name], z: z[name] });
  return { ahead: axis('x'), left: axis('y'), up: axis('z') };
}
