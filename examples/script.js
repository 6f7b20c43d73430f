// Goes to a place, waits there and comes home. The same script runs in the simulator and on the craft.
//   node script.js                    simulated, as quickly as the computer can
//   node script.js --watch            simulated, in the cockpit
//   node script.js --real my-rig.toml on your own craft, which needs a GPS. It arms by itself: stand clear.
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { runRig, UserError } from 'twinhelm';
import { launch } from 'twinhelm/sim';

/** @type {import('twinhelm').Script} */
async function outAndBack(pilot) {
  await pilot.arm();
  const { home } = pilot.telemetry();
  if (!home) throw new UserError('This script needs a rig with a GPS.');

  await pilot.goTo({ xM: home.xM + 10, yM: home.yM + 5 }, { withinS: 90 });
  await pilot.wait(5);
  await pilot.returnHome({ withinS: 90 });
}

const { real, watch } = parseArgs({
  options: { real: { type: 'string' }, watch: { type: 'boolean' } },
}).values;
const craft = real
  ? await runRig({ rig: real, cockpit: true, record: true })
  : launch({ rig: fileURLToPath(new URL('gps-boat.toml', import.meta.url)), cockpit: watch }).craft;
craft.events$.subscribe(({ timeS, text }) => console.log(`${timeS.toFixed(1)} s  ${text}`));

try {
  await craft.runScript(outAndBack);
} catch (error) {
  // Somebody took over or pressed stop, a failsafe acted, or the craft refused an order.
  if (!(error instanceof UserError)) throw error;
  console.error(error.message);
  process.exitCode = 1;
} finally {
  await craft.close();
}
