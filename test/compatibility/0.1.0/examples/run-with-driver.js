// Runs a rig with a driver of your own:  node run-with-driver.js my-rig.toml
import { runRig } from 'twinhelm';
import { lsm6ds3 } from './lsm6ds3-driver.js';

const craft = await runRig({ rig: process.argv[2], drivers: { imu: { lsm6ds3 } } });

let last = '';
craft.telemetry$.subscribe(({ mode, reason }) => {
  if (reason !== last) console.log(mode, reason);
  last = reason;
});
