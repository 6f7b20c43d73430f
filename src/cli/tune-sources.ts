import { UserError } from '../errors.js';
import { loggedRig } from '../recording/logged-rig.js';
import { openLog } from '../recording/reader.js';
import type { Rig } from '../runtime/types.js';
import { Collector, type Stretch } from '../tuning/collector.js';
import { conductTune, type Ending } from '../tuning/procedure.js';
import type { RunFlags } from './open-run.js';
import { printChanges } from './status-lines.js';

/** A run to fit, and the rig that the controller had during it. */
export interface Source {
  readonly rig: Rig;
  readonly stretches: readonly Stretch[];
  readonly trueRig?: Rig;
}

function checkFinished(ending: Ending | undefined, advice = ''): void {
  if (ending?.finished) return;
  throw new UserError(`Nothing was tuned. ${ending?.reason ?? 'Tuning was interrupted.'}${advice}`, 1);
}

export function fromLog(path: string): Source {
  const log = openLog(path);
  if (!log.header) throw new UserError(`${path} ends before its first tick. Give a longer log.`);
  const rig = loggedRig(log.header);
  const collector = new Collector(rig.control);
  for (const tick of log.ticks()) collector.add(tick);
  return { rig, stretches: collector.stretches() };
}

export async function fromBoard(rig: Rig, flags: RunFlags): Promise<Source> {
  const { openRun } = await import('./open-run.js');
  const collector = new Collector(rig.control);
  const { craft, say, ended } = await openRun(rig, flags, (tick) => collector.add(tick));
  printChanges(craft, say);
  let ending: Ending | undefined;
  conductTune(craft, (result) => {
    ending = result;
    // Not from inside the tick that is still running.
    queueMicrotask(() => void craft.close());
  });
  await ended;
  const stretches = collector.stretches();
  checkFinished(
    ending,
    stretches.length > 0 ? '\nWhat it did drive is in the log: twinhelm tune LOG fits that.' : '',
  );
  return { rig, stretches };
}

/** The same procedure on a simulated craft, which differs from its rig file as a real one would. */
export async function fromSimulator(rig: Rig, seed: number): Promise<Source> {
  const { launch, trueRigOf } = await import('../sim/launch.js');
  const { loadScenario } = await import('../sim/scenario/load.js');
  const { arenaOf } = await import('../control/tune/arena.js');
  const { still } = await import('../sim/world/routes.js');
  const trueRig = trueRigOf(rig, loadScenario('tune'), seed);
  const { nearM, farM } = arenaOf(rig.control);
  const id = rig.control.follow.markerId;
  const sizeM = rig.hardware.tracker?.markers.find((marker) => marker.id === id)?.sizeM ?? 0;
  const markers = [{ id, sizeM, heightM: 0, route: still({ x: (nearM + farM) / 2, y: 0 }) }];

  const collector = new Collector(rig.control);
  const sim = launch({ rig, trueRig, seed, setting: { markers }, onTick: (tick) => collector.add(tick) });
  printChanges(sim.craft, console.error);
  const endings: Ending[] = [];
  conductTune(sim.craft, (result) => endings.push(result));
  while (endings.length === 0) sim.advance(1);
  await sim.close();
  checkFinished(endings[0]);
  return { rig, trueRig, stretches: collector.stretches() };
}
