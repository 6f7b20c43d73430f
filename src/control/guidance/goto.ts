import { fromAngle, limit, scale, subtract, ZERO, type Vec2 } from '../math/vector.js';
import { OPERATOR_AIMS, type Demand, type Situation } from '../modes/mode.js';
import { driveTo, helmFor, surgeForceN, type HelmState } from './velocity.js';
import type { Goal } from './homing.js';
import { offsetTo } from '../estimation/navigation.js';

// What the behaviours that go by the map, and not by a marker, have in common.

/** Runs straight, at a velocity over the ground. */
export function cruise(situation: Situation, courseRad: number, speedMps: number, last: HelmState) {
  const { hull, own } = situation;
  const toward = fromAngle(courseRad);
  const velocityMps = scale(toward, speedMps);
  const correctionMps2 = limit(
    scale(subtract(velocityMps, own.velocityMps), hull.speedGainPerS),
    hull.maxAccelMps2,
  );
  const wish = {
    velocityMps,
    steadyMps: velocityMps,
    correctionMps2,
    courseMps2: ZERO,
    toward,
    towardRadps: 0,
    maxOffRad: Math.PI / 2,
    holdsRange: false,
    brakesSoon: false,
    steering: hull.steering,
    slackMps: 0.1 * speedMps,
  };
  const helm = helmFor(situation, wish, last);
  return { helm: helm.state, drive: driveTo(situation, helm, wish) };
}

/** A GPS has no compass: the heading shows only as the craft moves. */
export function findingHeading(situation: Situation): Demand {
  const forceN = surgeForceN(situation, 0.5 * situation.config.craft.maxSpeedMps);
  return {
    drive: { kind: 'turn', forceN, yawRateRadps: 0 },
    look: OPERATOR_AIMS,
    doing: 'Running straight ahead, to learn the heading from the position fixes.',
  };
}

/** How near a place counts as being at it: no nearer than the fixes can tell. */
export const placeToleranceM = ({ config }: Situation): number =>
  Math.max(config.position?.noiseM ?? 0, 0.1 * config.follow.standoffM);

export const goalAt = (situation: Situation, placeM: Vec2, standoffM: number): Goal => ({
  offsetM: offsetTo(situation.own, placeM),
  velocityMps: ZERO,
  standoffM,
  toleranceM: placeToleranceM(situation),
  solid: false,
});
