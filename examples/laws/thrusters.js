// Law 3, twin thrusters with fuel and damage. It compares what the law asks for with what two simulated craft do.
// Run it with: node thrusters.js
import { impactDamage, keyThrust } from 'twinhelm/control';
import { launch } from 'twinhelm/sim';

// Change these. They are the boat's: newtons from one thruster, and metres from the centre line.
const THRUSTERS = { thrust: 4, leverArm: 0.11 };
const DAMAGE = { threshold: 0.3, multiplier: 25 };

const KEYS = {
  left: { left: 1, right: 0 },
  right: { left: 0, right: 1 },
  both: { left: 1, right: 1 },
};

console.log('The law: force in N, torque in N m (above zero turns left), and fuel each second');
console.table(
  Object.fromEntries(Object.entries(KEYS).map(([name, keys]) => [name, keyThrust(keys, THRUSTERS)])),
);

console.log('\nThe left key, held for one second');
for (const rig of ['boat', 'hovercraft']) {
  const sim = launch({ rig });
  sim.operator.arm();
  sim.operator.move({ leftKey: 1 });
  sim.advance(1);
  const { left, right, headingRad, speedMps } = sim.truth();
  console.log(
    `  ${rig}: thrusts of ${left.forceN.toFixed(1)} and ${right.forceN.toFixed(1)} N,`,
    `turned ${((headingRad * 180) / Math.PI).toFixed(0)} degrees, moving at ${speedMps.toFixed(2)} m/s`,
  );
  await sim.close();
}

console.log('\nHealth lost, of 100, in coming to a dead stop');
for (const speedMps of [0.2, 0.4, 0.8, 1.6])
  console.log(`  from ${speedMps} m/s: ${impactDamage(speedMps, 0, DAMAGE).toFixed(0)}`);
