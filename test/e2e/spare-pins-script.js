// A user's script: it follows the marker, and flickers a lamp for as long as the craft is following.
import { Button, Led, runRig, Sensor } from 'twinhelm';

const [rig, port] = process.argv.slice(2);
const craft = await runRig({ rig, port });
const { board } = craft;
const lamp = new Led({ board, pin: 8 });
const beacon = new Led({ board, pin: 11 });
new Button({ board, pin: 3, isPullup: true }).on('press', () => beacon.on());
new Sensor({ board, pin: 'A2' }).on('change', (counts) => console.log(`counts ${counts}`));

// A machine that stalls rightly disarms the craft, so it is armed again as often as that happens.
const pilot = craft.addOperator('script');
setInterval(() => {
  const { ready, armed, mode } = craft.telemetry();
  pilot.move({});
  if (!armed && ready) pilot.act({ kind: 'arm' });
  else if (mode === 'manual') pilot.act({ kind: 'mode', mode: 'follow' });
  else if (mode === 'follow') lamp.toggle();
}, 7);
