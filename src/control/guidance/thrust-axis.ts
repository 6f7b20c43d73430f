// A reversible craft can push along one line at a time. This chooses which: the way it is going, or across that.

/** The craft lies along its way (0), or across it with its bow to the left (1) or to the right (-1). */
export type ThrustAxis = 1 | 0 | -1;

/** The force that one axis needs, and how fast the craft is drifting along it, both in units of the slack. */
export interface AxisNeed {
  readonly force: number;
  readonly drift: number;
}

// In units of the slack, and chosen in simulation.
const WORTH_TURNING = 1.5;
const URGENT = 3;
const STOPPED_DRIFT = 0.7;
// A smaller push is not deflected. The first is larger because a range is far noisier than a bearing.
const MIN_PUSH_ALONG = 4;
const MIN_PUSH_ACROSS = 0.5;

export function nextThrustAxis(
  last: ThrustAxis,
  setpoint: { readonly brakesSoon: boolean; readonly holdsRange: boolean },
  along: AxisNeed,
  across: AxisNeed,
  bowRad: number,
): ThrustAxis {
  if (setpoint.brakesSoon) return 0;
  if (last === 0) {
    const nearerBeam = bowRad < 0 ? -1 : 1;
    return worthTurning(along, across) ? nearerBeam : 0;
  }
  const rangeSlips = setpoint.holdsRange && Math.abs(along.force) > Math.max(1, Math.abs(across.force));
  return rangeSlips || worthTurning(across, along) ? 0 : last;
}

/**
 * The other axis takes a quarter turn. Unless that is urgent, the craft first stops along the axis that it will
 * leave. Otherwise it would coast on along that one, and swing between the two for ever.
 */
function worthTurning(served: AxisNeed, neglected: AxisNeed): boolean {
  const need = Math.abs(neglected.force);
  if (need < Math.max(WORTH_TURNING, 1.5 * Math.abs(served.force))) return false;
  return Math.abs(served.drift) < STOPPED_DRIFT || need > URGENT;
}

/** Where the bow should point, from the craft's way. */
export function bowOffsetRad(axis: ThrustAxis, along: AxisNeed, across: AxisNeed): number {
  if (axis === 0) return deflectionRad(along.force, across.force, MIN_PUSH_ALONG);
  return (axis * Math.PI) / 2 - deflectionRad(across.force, along.force, MIN_PUSH_ACROSS);
}

/** The turn that gives a push a sideways part. It fades with the push, whose sign may then be only noise. */
const deflectionRad = (push: number, aside: number, minPush: number): number =>
  Math.atan((aside * push) / (push * push + minPush * minPush));
