import { cross, dot, fromAngle, subtract, type Vec2 } from '../../control/math/vector.js';
import type { Solid } from '../world/scenery.js';

/** How far along a level ray the solid is met. Infinity if it is not. */
function reachM({ fromM, toM, radiusM }: Solid, atM: Vec2, way: Vec2): number {
  const offsetM = subtract(fromM, atM);
  if (radiusM > 0) {
    const halfChordM = Math.sqrt(radiusM ** 2 - cross(way, offsetM) ** 2);
    const nearM = dot(way, offsetM) - halfChordM;
    return nearM > 0 ? nearM : Infinity;
  }
  const alongM = subtract(toM, fromM);
  const share = cross(offsetM, way) / cross(way, alongM);
  const rangeM = cross(offsetM, alongM) / cross(way, alongM);
  return share >= 0 && share <= 1 && rangeM > 0 ? rangeM : Infinity;
}

/** The nearest wall or obstacle in one direction, with a luma that sets it apart from its neighbours. */
export function nearestSolid(
  solids: readonly Solid[],
  atM: Vec2,
  azimuthRad: number,
): { rangeM: number; luma: number } | null {
  const way = fromAngle(azimuthRad);
  let nearest = null;
  for (const solid of solids) {
    const rangeM = reachM(solid, atM, way);
    if (rangeM >= (nearest?.rangeM ?? Infinity)) continue;
    const { fromM, toM, radiusM } = solid;
    const facing =
      radiusM > 0
        ? cross(way, subtract(fromM, atM)) / radiusM
        : Math.cos(2 * Math.atan2(toM.y - fromM.y, toM.x - fromM.x));
    nearest = { rangeM, luma: Math.round(112 + 22 * facing) };
  }
  return nearest;
}
