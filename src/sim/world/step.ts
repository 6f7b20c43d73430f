/**
 * The world moves on a fixed grid of time, so that looking at it never changes it.
 * This is half a control tick, and a twentieth of a collision.
 */
export const STEP_S = 0.0025;

/** The share of the way that a first-order lag covers in one step. */
export const lagShare = (lagS: number): number => (lagS > 0 ? 1 - Math.exp(-STEP_S / lagS) : 1);
