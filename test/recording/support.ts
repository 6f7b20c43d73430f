import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { LogCollector, logHeader } from '../../src/recording/collector.js';
import { LogEncoder } from '../../src/recording/encoder.js';
import { loggedRig } from '../../src/recording/logged-rig.js';
import { openLog } from '../../src/recording/reader.js';
import { checkLog } from '../../src/recording/report.js';
import { launchOnWorkbench } from '../../src/sim/launch.js';
import { scratchDir } from '../support/cli.js';

/** Simulates, and gives what its log would hold. With no duration it runs to the scenario's end. */
export async function fly({ rig = 'boat', scenario = 'follow', actions, durationS }) {
  const sim = launchOnWorkbench({ rig, scenario, actions, seed: 3, onTick: (tick) => collector.add(tick) });
  const collector = new LogCollector(sim.craft.rig.control, () => undefined);
  if (durationS === undefined) sim.finish();
  else sim.advance(durationS);
  await sim.close();
  return { header: logHeader(sim.craft.rig), entries: collector.take() };
}

export function writeLog({ header, entries }, entriesPerChunk = 100) {
  const encoder = new LogEncoder(header);
  const parts = [];
  entries.forEach((entry, at) => {
    encoder.add(entry);
    if ((at + 1) % entriesPerChunk === 0) parts.push(encoder.take());
  });
  const path = join(scratchDir(), 'run.mcap');
  writeFileSync(path, Buffer.concat([...parts, encoder.finish()]));
  return path;
}

export function replay(path, whatIf) {
  const log = openLog(path);
  return checkLog(log, log.header && loggedRig(log.header, whatIf).control);
}

export const ticksOf = (entries) => entries.filter(({ topic }) => topic === '/tick');
