import { drivenVelocityMps } from '../estimation/dead-reckoning.js';
import { dot, fromAngle, length } from '../math/vector.js';
import { dragOf } from '../model/derived-gains.js';
import type { ModeInput } from './mode-input.js';
import type { Drive } from './setpoints.js';

// Every automatic mode asks for no more than the top speed, but it trusts the filter to say how fast the craft is. This
// limit goes by dead reckoning instead, so that it holds however wrong the filter is.

// Leaves room for a craft that is a little weaker than its rig file says.
const MARGIN = 1.1;
// A craft with no drag may have to go from its top speed one way to its top speed the other.
const GLIDING_MARGIN = 2;
// Each m/s too many over the ground takes this much off the limit, down to a share that still steers.
const OVERSPEED_GAIN = 2;
const MIN_SHARE = 0.4;

/** The same drive, with no push that would take the craft past its top speed. It never adds a push. */
export function limitSpeed(
  { config, derived, pose, reckoning, measured, hasFix }: ModeInput,
  drive: Drive,
): Drive {
  if (drive.kind !== 'turn') return drive;
  const { massKg, surgeDrag, maxSpeedMps } = config.craft;
  const groundMps = hasFix && measured.track ? length(measured.track.velocityMps) : 0;
  const overMps = Math.max(groundMps - MARGIN * maxSpeedMps, 0);
  const limitMps = derived.glides
    ? GLIDING_MARGIN * maxSpeedMps
    : Math.max(MARGIN * maxSpeedMps - OVERSPEED_GAIN * overMps, MIN_SHARE * maxSpeedMps);
  const way = Math.sign(drive.forceN);
  const speedMps = way * dot(fromAngle(pose.headingRad), drivenVelocityMps(reckoning));
  const maxN = Math.max(
    dragOf(surgeDrag, limitMps) + massKg * derived.speedGainPerS * (limitMps - speedMps),
    0,
  );
  return Math.abs(drive.forceN) > maxN ? { ...drive, forceN: way * maxN } : drive;
}
