// Law 1, the steering force. Three bodies home on one marker: the plain law, the same law with braking, and the
// simulated boat. Run it with: node steering.js
import { stepSteering } from 'twinhelm/control';
import { launch } from 'twinhelm/sim';

// Change these. The boat uses its own rig file, whose standoff is 1.5 m.
const SPEED_MPS = 0.9;
const STEER_FORCE_MPS2 = 0.5;
const MARKER_M = { x: 5, y: 2 };

const plainLaw = { speed: SPEED_MPS, steerForce: STEER_FORCE_MPS2 };
// It plans to brake with 70% of its force, and keeps the rest to steer with.
const arrival = { standoff: 1.5, brake: 0.7 * STEER_FORCE_MPS2, delay: 0.5 };
const brakingLaw = { ...plainLaw, arrival, gain: 8 };

const STEPS_PER_S = 100;
let plain = { position: { x: 0, y: 0 }, velocity: { x: SPEED_MPS, y: 0 } };
let braking = plain;

const sim = launch({ rig: 'boat' });
sim.moveMarker(0, MARKER_M);
sim.operator.arm();
sim.operator.choose('follow');

/** @param {import('twinhelm/control').Vec2} place */
const range = ({ x, y }) => Math.hypot(MARKER_M.x - x, MARKER_M.y - y).toFixed(2);

console.log('Metres from the marker\n\nsecond\tplain\tbraking\tboat');
for (let second = 0; second <= 14; second++) {
  console.log([second, ...[plain.position, braking.position, sim.truth().positionM].map(range)].join('\t'));
  for (let step = 0; step < STEPS_PER_S; step++) {
    plain = stepSteering(plain, MARKER_M, plainLaw, 1 / STEPS_PER_S);
    braking = stepSteering(braking, MARKER_M, brakingLaw, 1 / STEPS_PER_S);
  }
  sim.advance(1);
}
await sim.close();
