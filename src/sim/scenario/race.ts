import { add, cross, distance, dot, scale, subtract, unit, type Vec2 } from '../../control/math/vector.js';
import type { Status } from '../../control/outputs.js';
import type { Wall } from '../world/scenery.js';
import type { Truth } from '../world/truth.js';

/** A `fly_through` point counts as reached from this far away. */
export const POINT_REACHED_STANDOFFS = 0.5;
/** From wall to wall on the built-in course. */
const HALF_WIDTH_STANDOFFS = 1.5;
/** A course may pass its own finish line early on, as a loop does at its start. */
const MIN_TRAVELLED_SHARE = 0.5;

/** A line across the way, which runs from right to left for a craft that crosses it forwards. */
function lineAcross(centreM: Vec2, forward: Vec2, halfWidthM: number): Wall {
  const leftM = scale({ x: -forward.y, y: forward.x }, halfWidthM);
  return { fromM: subtract(centreM, leftM), toM: add(centreM, leftM) };
}

function crossesForwards({ fromM, toM }: Wall, beforeM: Vec2, afterM: Vec2): boolean {
  const lineM = subtract(toM, fromM);
  const isBehind = (pointM: Vec2) => cross(lineM, subtract(pointM, fromM)) > 0;
  const share = dot(lineM, subtract(afterM, fromM)) / dot(lineM, lineM);
  return isBehind(beforeM) && !isBehind(afterM) && share >= 0 && share <= 1;
}

/** Times one run over a course, from the first thrust to the finish line. */
export class Race {
  readonly lines: { readonly start: Wall; readonly finish: Wall };
  /** Null until the first thrust. It stops at the finish. */
  timeS: number | null = null;
  /** How the craft was as it crossed the finish line. */
  result: (Pick<Status, 'fuel' | 'health'> & Pick<Truth, 'collisions'>) | null = null;
  private startedAtS: number | null = null;
  private lastM: Vec2;
  private toTravelM: number;

  constructor(startM: Vec2, pointsM: readonly Vec2[], standoffM: number) {
    const placesM = [startM, ...pointsM];
    const legsM = pointsM
      .map((toM, at) => subtract(toM, placesM[at] ?? toM))
      .filter(({ x, y }) => x !== 0 || y !== 0);
    const wayOf = (legM: Vec2 = { x: 1, y: 0 }) => unit(legM);
    const lastWay = wayOf(legsM.at(-1));
    // The scenario's own pilot lets go as soon as it is within reach of its last point.
    const finishM = subtract(pointsM.at(-1) ?? startM, scale(lastWay, POINT_REACHED_STANDOFFS * standoffM));
    this.lines = {
      start: lineAcross(startM, wayOf(legsM[0]), HALF_WIDTH_STANDOFFS * standoffM),
      finish: lineAcross(finishM, lastWay, HALF_WIDTH_STANDOFFS * standoffM),
    };
    this.lastM = startM;
    this.toTravelM = MIN_TRAVELLED_SHARE * legsM.reduce((sumM, { x, y }) => sumM + Math.hypot(x, y), 0);
  }

  sample({ timeS, positionM, escsNeutral, collisions }: Truth, status: () => Status): void {
    const { lastM } = this;
    this.lastM = positionM;
    if (!escsNeutral) this.startedAtS ??= timeS;
    if (this.startedAtS === null || this.result) return;
    this.timeS = timeS - this.startedAtS;
    this.toTravelM -= distance(lastM, positionM);
    if (this.toTravelM > 0 || !crossesForwards(this.lines.finish, lastM, positionM)) return;
    const { fuel, health } = status();
    this.result = { fuel, health, collisions };
  }
}
