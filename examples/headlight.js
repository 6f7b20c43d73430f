// A headlight that comes on in the dark, or while a button is held.
//   node headlight.js                in the simulator
//   node headlight.js my-boat.toml   on your craft, whose rig file needs the [spare_pins] of headlight.toml
import { fileURLToPath } from 'node:url';
import { Button, Led, runRig, Sensor } from 'twinhelm';
import { launch } from 'twinhelm/sim';

const DARK_BELOW_V = 1;

/** @param {import('twinhelm').Craft} craft */
function fitHeadlight({ board }) {
  board.on('ready', () => {
    const headlight = new Led({ board, pin: 8 });
    const button = new Button({ board, pin: 3, isPullup: true });
    const daylight = new Sensor({ board, pin: 'A2' });

    const update = () => {
      if (button.isDown || daylight.fscaleTo(0, 5) < DARK_BELOW_V) headlight.on();
      else headlight.off();
    };
    button.on('press', update).on('release', update);
    daylight.on('change', update);
  });
}

async function simulate() {
  const sim = launch({ rig: fileURLToPath(new URL('headlight.toml', import.meta.url)) });
  const pins = sim.sparePins;
  /** @param {string} when */
  async function look(when) {
    await pins.settle();
    console.log(`${when}, the headlight is ${pins.isHigh(8) ? 'on' : 'off'}.`);
  }

  fitHeadlight(sim.craft);
  pins.setVolts('A2', 4);
  sim.operator.arm();
  sim.operator.choose('follow');
  await look('In daylight');
  pins.press(3);
  await look('With the button held');
  pins.release(3);
  await look('With the button released');
  pins.setVolts('A2', 0.5);
  await look('In the dark');
  sim.faults.set('link-cut');
  sim.advance(0.2);
  await look('With the link cut');
  await sim.close();
}

const rig = process.argv[2];
if (rig) fitHeadlight(await runRig({ rig }));
else await simulate();
