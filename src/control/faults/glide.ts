import type { ControlConfig } from '../config.js';
import type { StateEstimate } from '../estimation/estimator.js';
import { add, length, scale, subtract, ZERO, type Vec2 } from '../math/vector.js';
import { derivedGainsOf } from '../model/derived-gains.js';
import { distanceToSegment } from '../paths/segment.js';
import type { Fault } from './fault.js';

// A craft with no drag keeps any speed that a wrong sensor has made it add, and the filter does not know of it. So
// this carries an older estimate forward by the thrust alone, and measures how far the two have parted.

/** An estimate that takes no correction from the camera or the position source. */
interface Coasting {
  /** The velocity that dead reckoning leaves out. */
  readonly extraMps: Vec2;
  readonly pushMps2: Vec2;
  readonly thrustScale: number;
  readonly partedM: Vec2;
  readonly ageS: number;
}

export interface GlideMonitor {
  /** It is replaced by `next` once the sensors have borne that out. */
  readonly trusted: Coasting;
  readonly next: Coasting;
  /** Since `next` began: how long there has been a live fix, or else a marker in sight, in all, and with no break. */
  readonly seenS: number;
  readonly steadyS: number;
  /** The share of the last few seconds in which there was. */
  readonly seenShare: number;
}

// All chosen in simulation. A camera that is mirrored, turned or late keeps losing the marker, and a true one holds
// it. Wrong fixes come as steadily as true ones, so they are watched for longer.
const STEADY_S = { camera: 4, fixes: 8 };
const BREAK_S = 0.3;
// Glare also breaks up the sightings, and small true corrections must not add up for ever.
const SEEN_S = 15;
const SHARE_LAG_S = 4;
const MAX_PARTED_STANDOFFS = 6;

function beginCoasting({ own, reckoning }: StateEstimate): Coasting {
  const { velocityMps, pushMps2, thrustScale } = own;
  const extraMps = subtract(velocityMps, scale(reckoning.velocityMps, thrustScale));
  return { extraMps, pushMps2, thrustScale, partedM: ZERO, ageS: 0 };
}

function stepCoasting(last: Coasting, { own, reckoning }: StateEstimate, dtS: number): Coasting {
  const { pushMps2, thrustScale } = last;
  const extraMps = add(last.extraMps, scale(pushMps2, dtS));
  const partingMps = subtract(add(extraMps, scale(reckoning.velocityMps, thrustScale)), own.velocityMps);
  const partedM = add(last.partedM, scale(partingMps, dtS));
  return { extraMps, pushMps2, thrustScale, partedM, ageS: last.ageS + dtS };
}

/** Null unless such a craft is driving itself. */
export function stepGlide(
  config: ControlConfig,
  last: GlideMonitor | null,
  estimate: StateEstimate,
  { automatic, struck, fixFrozen }: Readonly<Record<'automatic' | 'struck' | 'fixFrozen', boolean>>,
  dtS: number,
): GlideMonitor | null {
  if (!automatic || struck || !derivedGainsOf(config).glides) return null;
  const { marker, hasFix } = estimate;
  const seen = hasFix ? !fixFrozen : marker?.status === 'locked' && marker.unseenS < BREAK_S;
  if (!last || last.steadyS > STEADY_S[hasFix ? 'fixes' : 'camera'] || last.seenS > SEEN_S) {
    const next = beginCoasting(estimate);
    return { trusted: last?.next ?? next, next, seenS: 0, steadyS: 0, seenShare: last?.seenShare ?? 0 };
  }
  return {
    trusted: stepCoasting(last.trusted, estimate, dtS),
    next: stepCoasting(last.next, estimate, dtS),
    seenS: last.seenS + (seen ? dtS : 0),
    steadyS: seen ? last.steadyS + dtS : 0,
    seenShare: last.seenShare + ((Number(seen) - last.seenShare) * dtS) / (SHARE_LAG_S + dtS),
  };
}

/** A slope that has been learnt since explains some of the parting, unless it was learnt from a few glimpses. */
function unexplainedM({ trusted, seenShare }: GlideMonitor, { own }: StateEstimate): number {
  const { partedM, pushMps2, ageS } = trusted;
  if (seenShare < 0.5) return length(partedM);
  const withSlopeM = add(partedM, scale(subtract(own.pushMps2, pushMps2), ageS ** 2 / 2));
  return distanceToSegment(partedM, withSlopeM, ZERO);
}

export function glideFault(
  { follow }: ControlConfig,
  glide: GlideMonitor | null,
  estimate: StateEstimate,
): Fault | null {
  if (!glide || unexplainedM(glide, estimate) <= MAX_PARTED_STANDOFFS * follow.standoffM) return null;
  return {
    code: 'runaway',
    text: estimate.hasFix
      ? 'The craft might have been gliding away, because its position did not move as the thrust should have moved it. Check that the position source is in metres and is not late, and that nothing is pushing the craft.'
      : 'The craft might have been gliding away, because what the camera showed did not fit the thrust. Check that its picture is not mirrored, turned or late, and that the table is level. The marker must also be the size that the rig file gives.',
  };
}
