import type { CompassConfig } from '../config.js';
import { length } from '../math/vector.js';
import type { CompassSample } from '../sensing/samples.js';
import { toLevel, type Attitude } from './pose.js';

/** What one sample of the compass says, once the deck's lean is taken out. */
export interface CompassHeading {
  readonly capturedAtS: number;
  /** From the gyro's axes to the map's, whose x is east. */
  readonly turnRad: number;
  /** The level part of the field, as a share of what the Earth gives here. */
  readonly strengthShare: number;
}

/** Null until a GPS has given the place, and so the Earth's field. */
export function compassHeadingOf(
  { declinationRad }: CompassConfig,
  { capturedAtS, fieldUt, earthFieldUt }: CompassSample,
  hull: Attitude,
): CompassHeading | null {
  if (!earthFieldUt) return null;
  const northRad = Math.PI / 2 - (declinationRad ?? Math.atan2(earthFieldUt.x, earthFieldUt.y));
  const levelUt = toLevel(hull, fieldUt);
  return {
    capturedAtS,
    turnRad: northRad - Math.atan2(levelUt.y, levelUt.x),
    strengthShare: length(levelUt) / length(earthFieldUt),
  };
}
