import { distance, type Vec2 } from '../../control/math/vector.js';
import { distanceToSegment } from '../../control/paths/segment.js';

/** Follows the true craft along a route's waypoints, in order and for one round. */
export class AlongRoute {
  private reached = 0;
  private leg = 0;

  constructor(
    private readonly pointsM: readonly Vec2[],
    private readonly reachM: number,
  ) {}

  get pointsLeft(): number {
    return this.pointsM.length - this.reached;
  }

  /** The distance from the leg that the craft is on. Null before the first waypoint, and after the last. */
  look(positionM: Vec2): number | null {
    const { pointsM } = this;
    const isReached = (pointM?: Vec2) => pointM !== undefined && distance(pointM, positionM) <= this.reachM;
    while (isReached(pointsM[this.reached])) this.reached++;
    if (this.reached === 0 || this.pointsLeft === 0) return null;
    const offM = (leg: number) => {
      const [fromM, toM] = [pointsM[leg], pointsM[leg + 1]];
      return fromM && toM ? distanceToSegment(fromM, toM, positionM) : Infinity;
    };
    while (this.leg + 1 < this.reached && offM(this.leg + 1) <= offM(this.leg)) this.leg++;
    return offM(this.leg);
  }
}
