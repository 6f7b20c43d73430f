import { clamp } from '../../../control/math/scalar.js';

/** A guess that covers a worn stick, and a thumb that means to go straight. */
const DEAD_ZONE = 0.12;

/** Exactly zero near the centre, and still reaching 1 at the rim. */
export const pastDeadZone = (value: number): number =>
  Math.sign(value) * clamp((Math.abs(value) - DEAD_ZONE) / (1 - DEAD_ZONE), 0, 1);
