import { length, type Vec2 } from '../math/vector.js';
import type { Sighting } from '../sensing/samples.js';
import { MARKER_OFFSET, MARKER_VELOCITY, PAN_ERROR, valueOf, vectorOf, type Filter } from './filter.js';
import { isLive, isLocked, type Track } from './track.js';

/** The marker as the later stages know it. Its offset and velocity are in the gyro's axes. */
export interface Marker {
  readonly id: number;
  /** `tentative` is too new to trust with thrust, and `lost` is only where it was. */
  readonly status: 'tentative' | 'locked' | 'lost';
  readonly offsetM: Vec2;
  readonly heightM: number;
  readonly rangeM: number;
  readonly velocityMps: Vec2;
  /** Since a frame last brought its range. */
  readonly unseenS: number;
  /** As the camera last reported it, untouched by the filter. */
  readonly sighting: Sighting;
  /** The share by which the turret is found to pan farther than it is told. */
  readonly panErrorShare: number;
}

export function trackedMarkerOf(filter: Filter, track: Track | null, timeS: number): Marker | null {
  if (!track) return null;
  const offsetM = vectorOf(filter, MARKER_OFFSET);
  return {
    id: track.id,
    status: isLocked(track, timeS) ? 'locked' : isLive(track, timeS) ? 'tentative' : 'lost',
    offsetM,
    heightM: track.heightM,
    rangeM: length(offsetM),
    velocityMps: vectorOf(filter, MARKER_VELOCITY),
    unseenS: timeS - track.rangedAtS,
    sighting: track.last,
    panErrorShare: valueOf(filter, PAN_ERROR),
  };
}
