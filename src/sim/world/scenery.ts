import { clamp } from '../../control/math/scalar.js';
import { cross, subtract, type Vec2 } from '../../control/math/vector.js';

export interface Wall {
  readonly fromM: Vec2;
  readonly toM: Vec2;
}

export interface Obstacle {
  readonly centreM: Vec2;
  readonly radiusM: number;
}

/** Every point within `radiusM` of a line. A wall has no radius, and an obstacle no length. */
export type Solid = Wall & { readonly radiusM: number };

export const solidsOf = (walls: readonly Wall[], obstacles: readonly Obstacle[]): Solid[] => [
  ...walls.map(({ fromM, toM }) => ({ fromM, toM, radiusM: 0 })),
  ...obstacles.map(({ centreM, radiusM }) => ({ fromM: centreM, toM: centreM, radiusM })),
];

/** From the nearest point of a line to the point (x, y). */
export function offsetFrom({ fromM, toM }: Wall, x: number, y: number): Vec2 {
  const alongX = toM.x - fromM.x;
  const alongY = toM.y - fromM.y;
  const lengthSquared = alongX * alongX + alongY * alongY;
  const share =
    lengthSquared > 0 ? clamp(((x - fromM.x) * alongX + (y - fromM.y) * alongY) / lengthSquared, 0, 1) : 0;
  return { x: x - fromM.x - share * alongX, y: y - fromM.y - share * alongY };
}

function straddles(line: Wall, other: Wall): boolean {
  const along = subtract(line.toM, line.fromM);
  return cross(along, subtract(other.fromM, line.fromM)) * cross(along, subtract(other.toM, line.fromM)) < 0;
}

export function blocks(solid: Solid, sight: Wall): boolean {
  if (solid.radiusM === 0) return straddles(solid, sight) && straddles(sight, solid);
  const { x, y } = offsetFrom(sight, solid.fromM.x, solid.fromM.y);
  return x * x + y * y < solid.radiusM * solid.radiusM;
}
