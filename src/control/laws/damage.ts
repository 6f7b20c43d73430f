export interface DamageLaw {
  /** The smallest impact that does damage. */
  readonly threshold: number;
  readonly multiplier: number;
}

/** How hard a collision was. The weights are the tutorial's. */
export const impactSize = (speed: number, yawRate: number): number =>
  0.8 * Math.abs(speed) + 0.2 * Math.abs(yawRate);

/** The health that a collision costs. On a craft, the arguments are the changes that the IMU measured. */
export function impactDamage(speed: number, yawRate: number, law: DamageLaw): number {
  const impact = impactSize(speed, yawRate);
  return impact < law.threshold ? 0 : impact * law.multiplier;
}
