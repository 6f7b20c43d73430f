// Follows a marker for a simulated hour with the log on, and prints its memory after 6 and 60 minutes.
import { setImmediate as breathe } from 'node:timers/promises';
import { startSidecar } from '../../../sidecar/sidecar.js';
import { launchOnWorkbench } from '../../../sim/launch.js';
import { residentMb } from '../../processes.js';

const log = { dir: process.argv[2] ?? '', capBytes: 100e6 };
const sidecar = startSidecar({ cockpit: null, log, say: () => undefined });
const run = launchOnWorkbench({ rig: 'boat', scenario: 'follow', onTick: sidecar.onTick });
sidecar.attach(run.craft);

for (let second = 1; second <= 3600; second++) {
  run.advance(1);
  if (second % 60 === 0) run.operator.choose('follow');
  await breathe();
  if (second !== 360 && second !== 3600) continue;
  globalThis.gc?.();
  const { mode } = run.craft.telemetry();
  const logMb = residentMb(sidecar.pid() ?? 0);
  console.log(JSON.stringify({ mode, heapMb: process.memoryUsage().heapUsed / 1e6, logMb }));
}
await run.close();
await sidecar.close();
