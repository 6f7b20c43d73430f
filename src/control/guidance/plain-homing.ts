import { steer } from '../laws/steering.js';
import { turnRateToward } from '../laws/turn-rate.js';
import { cross, fromAngle, leftOf, scale, unit, ZERO, type Vec2 } from '../math/vector.js';
import { homingValues } from '../model/homing-values.js';
import type { ModeInput } from './mode-input.js';
import type { Drive, LawVectors } from './setpoints.js';
import { surgeForceN } from './velocity.js';

/** The plain laws, which only the simulator runs: constant speed, no standoff, and a bow that simply points the way. */
export function plainHoming(input: ModeInput, offsetM: Vec2): { drive: Drive; vectors: LawVectors } {
  const { config, gains, homing, pose } = input;
  const { law, speedMps: speed, steerForceMps2, rotateSpeedRadps } = homingValues(config, gains, homing);
  const forward = fromAngle(pose.headingRad);
  const forceN = surgeForceN(input, speed);
  if (law === 'turn-rate') {
    const yawRateRadps = turnRateToward(ZERO, forward, offsetM, { rotateSpeed: rotateSpeedRadps });
    return {
      drive: { kind: 'turn', forceN, yawRateRadps },
      vectors: {
        desiredMps: scale(unit(offsetM), speed),
        steering: scale(leftOf(forward), yawRateRadps / rotateSpeedRadps),
      },
    };
  }
  // The plain law's body moves along its heading, and turns as its velocity does.
  const body = { position: ZERO, velocity: scale(forward, speed) };
  const { desired, acceleration } = steer(body, offsetM, { speed, steerForce: steerForceMps2 });
  return {
    drive: { kind: 'turn', forceN, yawRateRadps: cross(forward, acceleration) / speed },
    vectors: { desiredMps: desired, steering: unit(acceleration) },
  };
}
