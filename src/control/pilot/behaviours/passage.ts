import { fromAngle, limit, scale, subtract, ZERO, type Vec2 } from '../../math/vector.js';
import { OPERATOR_AIMS, type Demand, type Situation } from '../behaviour.js';
import { driveTo, helmFor, type Sense } from '../helm.js';
import type { Goal } from '../homing.js';
import { offsetTo } from '../navigation/navigation.js';

// What the behaviours that go by the map, and not by a marker, have in common.

/** Runs straight, at a velocity over the ground. */
export function cruise(situation: Situation, courseRad: number, speedMps: number, lastSense: Sense) {
  const { hull, own } = situation;
  const toward = fromAngle(courseRad);
  const velocityMps = scale(toward, speedMps);
  const correctionMps2 = limit(
    scale(subtract(velocityMps, own.velocityMps), hull.speedGainPerS),
    hull.mostAccelMps2,
  );
  const wish = { velocityMps, correctionMps2, toward, towardRadps: 0, mostOffRad: Math.PI / 2 };
  const helm = helmFor(situation, wish, lastSense);
  return { sense: helm.sense, drive: driveTo(situation, helm, 0) };
}

/** A GPS has no compass: the heading shows only as the craft moves. */
export function findingHeading(situation: Situation): Demand {
  const { drive } = cruise(situation, situation.pose.headingRad, 0.5 * situation.config.craft.maxSpeedMps, 1);
  return {
    drive: { kind: 'turn', forceN: drive.forceN, yawRateRadps: 0 },
    look: OPERATOR_AIMS,
    doing: 'Running straight ahead, to learn the heading from the position fixes.',
  };
}

/** How near a place counts as being at it: nearer than the fixes can tell would be a wild-goose chase. */
export const placeToleranceM = ({ config }: Situation): number =>
  Math.max(config.position?.noiseM ?? 0, 0.1 * config.follow.standoffM);

export const goalAt = (situation: Situation, placeM: Vec2, standoffM: number): Goal => ({
  offsetM: offsetTo(situation.own, placeM),
  velocityMps: ZERO,
  standoffM,
  toleranceM: placeToleranceM(situation),
});
