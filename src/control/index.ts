// The public `twinhelm/control`. Every name here is a promise to keep it working.

export { stepSteering, type Arrival, type SteeringBody, type SteeringLaw } from './laws/steering.js';
export { turnRateToward, type TurnRateLaw } from './laws/turn-rate.js';
export { keyThrust, type KeyThrust, type ThrusterKeys, type ThrustLaw } from './laws/thrusters.js';
export { impactDamage, type DamageLaw } from './laws/damage.js';
export { cyclicPath, type CyclicLaw } from './paths/cyclic.js';
export { constantSpeedLoop } from './paths/loop.js';
export {
  attitudeQuaternion,
  initialAttitude,
  stepAttitude,
  type AttitudeHints,
  type AttitudeSample,
  type AttitudeState,
} from './estimation/attitude/attitude.js';

export type { Motors } from './estimation/attitude/bias.js';
export type { Term } from './config.js';
export type { Quaternion } from './math/space.js';
export type { Vec2, Vec3 } from './math/vector.js';
export type { TimedPath } from './paths/parametric.js';
