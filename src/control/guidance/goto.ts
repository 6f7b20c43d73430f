import { headingRunM } from '../estimation/map-frame.js';
import { offsetTo } from '../estimation/own-motion.js';
import { fromAngle, limit, scale, subtract, ZERO, type Vec2 } from '../math/vector.js';
import type { Goal } from './goal.js';
import type { ModeInput } from './mode-input.js';
import { OPERATOR_AIMS, type Setpoints } from './setpoints.js';
import { driveTo, stepVelocity, surgeForceN, type VelocityState } from './velocity.js';

// What the modes that go by the map, and not by a marker, have in common.

// Chosen in simulation. In still water the heading shows well before the turn begins.
const HEADING_RUN_SPEED_SHARE = 0.5;
const STRAIGHT_RUNS = 1.5;
const HEADING_TURN_RADPS = 0.5;

/** Runs straight, at a velocity over the ground. */
export function cruise(input: ModeInput, courseRad: number, speedMps: number, last: VelocityState) {
  const { derived, own } = input;
  const toward = fromAngle(courseRad);
  const velocityMps = scale(toward, speedMps);
  const correctionMps2 = limit(
    scale(subtract(velocityMps, own.velocityMps), derived.speedGainPerS),
    derived.maxAccelMps2,
  );
  const setpoint = {
    velocityMps,
    steadyMps: velocityMps,
    correctionMps2,
    courseMps2: ZERO,
    toward,
    towardRadps: 0,
    maxOffRad: Math.PI / 2,
    holdsRange: false,
    brakesSoon: false,
    steering: derived.steering,
    slackMps: 0.1 * speedMps,
  };
  const velocity = stepVelocity(input, setpoint, last);
  return { velocity: velocity.state, drive: driveTo(input, velocity, setpoint) };
}

/** A GPS has no compass: the heading shows only as the craft moves. */
export function findingHeading(input: ModeInput): Setpoints {
  const { config, derived, map } = input;
  const forceN = surgeForceN(input, HEADING_RUN_SPEED_SHARE * config.craft.maxSpeedMps);
  // A stream on the bow can cancel a straight run. It cannot cancel a turn.
  const turns = (map?.sailedM ?? 0) > STRAIGHT_RUNS * headingRunM(config.position?.noiseM ?? 0);
  return {
    drive: {
      kind: 'turn',
      forceN,
      yawRateRadps: turns ? Math.min(HEADING_TURN_RADPS, derived.maxYawRateRadps) : 0,
    },
    look: OPERATOR_AIMS,
    objective: { kind: 'heading' },
    doing: `${turns ? 'Turning' : 'Running straight ahead'}, to learn the heading from the position fixes.`,
  };
}

/** How near a place counts as being at it: no nearer than the fixes can tell. */
export const placeToleranceM = ({ config }: Pick<ModeInput, 'config'>): number =>
  Math.max(config.position?.noiseM ?? 0, 0.1 * config.follow.standoffM);

export const goalAt = (input: ModeInput, placeM: Vec2, standoffM: number): Goal => ({
  offsetM: offsetTo(input.own, placeM),
  velocityMps: ZERO,
  standoffM,
  toleranceM: placeToleranceM(input),
  solid: false,
});
