import { add, distance, rotate, scale, subtract, type Vec2 } from '../../control/math/vector.js';
import type { Random } from '../random.js';

/** Where a marker is, some seconds after it set off. Time never goes back. */
export type Route = (timeS: number) => Vec2;

export const still =
  (positionM: Vec2): Route =>
  () =>
    positionM;

/** In a straight line, and then still. */
export function glide(fromM: Vec2, toM: Vec2, speedMps: number): Route {
  const takesS = distance(fromM, toM) / speedMps;
  return (timeS) => (timeS < takesS ? add(fromM, scale(subtract(toM, fromM), timeS / takesS)) : toM);
}

/** x = A sin wt, y = (A/2) sin 2wt, where A is `reachM` and A w is `speedMps`. */
export function figureOfEight(startM: Vec2, headingRad: number, reachM: number, speedMps: number): Route {
  const rateRadps = speedMps / reachM;
  // The curve leaves its crossing at 45 degrees to its long axis.
  const turnRad = headingRad - Math.PI / 4;
  return (timeS) => {
    const phaseRad = rateRadps * timeS;
    const pointM = { x: reachM * Math.sin(phaseRad), y: (reachM / 2) * Math.sin(2 * phaseRad) };
    return add(startM, rotate(pointM, turnRad));
  };
}

/** At constant speed between random points of a box that is centred on the start. */
export function wander(startM: Vec2, boxM: Vec2, speedMps: number, random: Random): Route {
  let leg = still(startM);
  let goalM = startM;
  let leftAtS = 0;
  let arrivesAtS = 0;
  return (timeS) => {
    while (timeS > arrivesAtS) {
      const fromM = goalM;
      goalM = add(startM, { x: boxM.x * random.between(-0.5, 0.5), y: boxM.y * random.between(-0.5, 0.5) });
      leg = glide(fromM, goalM, speedMps);
      leftAtS = arrivesAtS;
      // The least time keeps a tiny box from needing endless legs.
      arrivesAtS += Math.max(distance(fromM, goalM) / speedMps, 0.01);
    }
    return leg(timeS - leftAtS);
  };
}
