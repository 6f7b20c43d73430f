// A dependent project's own copy of johnny-five, on the package's board. check-install runs it there.
import assert from 'node:assert/strict';
import five from 'johnny-five';
import { Led } from 'twinhelm';
import { launch } from 'twinhelm/sim';

assert.notEqual(five.Led, Led);
const sim = launch({ rig: 'examples/headlight.toml' });
const led = new five.Led({ board: sim.craft.board, pin: 8 });
sim.operator.arm();
assert.equal(sim.sparePins.isHigh(8), false);
led.on();
sim.advance(0.2);
assert.equal(sim.sparePins.isHigh(8), true);
await sim.close();
