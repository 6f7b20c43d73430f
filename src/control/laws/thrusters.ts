export interface ThrusterKeys {
  readonly left: boolean;
  readonly right: boolean;
}

export interface ThrustLaw {
  /** Of one thruster. */
  readonly thrust: number;
  /** A thruster's sideways offset from the centre. */
  readonly leverArm: number;
}

export interface KeyThrust {
  readonly force: number;
  /** Positive turns left, so the left key gives less than zero. */
  readonly torque: number;
  /** How many thrusters are burning. */
  readonly fuelRate: number;
}

/**
 * One key spins the craft on the spot, and both push it ahead.
 * A key may also be a share from 0 to 1, as a trigger gives: what the two have in common pushes, and the rest turns.
 */
export function keyThrust(
  keys: ThrusterKeys | { readonly left: number; readonly right: number },
  law: ThrustLaw,
): KeyThrust {
  const left = Number(keys.left);
  const right = Number(keys.right);
  return {
    force: 2 * Math.min(left, right) * law.thrust,
    torque: (right - left) * law.thrust * law.leverArm,
    fuelRate: left + right,
  };
}
