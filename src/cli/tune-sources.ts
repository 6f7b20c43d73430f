import { UserError } from '../errors.js';
import type { Drivers } from '../hardware/devices/driver.js';
import { loggedRig } from '../recording/logged-rig.js';
import { openLog } from '../recording/reader.js';
import type { Rig } from '../runtime/types.js';
import { SegmentCollector, type Segment } from '../tuning/collector.js';
import { conductTune, type TuneEnding } from '../tuning/procedure.js';
import type { RunFlags } from './open-run.js';
import { printChanges } from './status-lines.js';

/** A run to fit, and the rig that the controller had during it. */
export interface TuneSource {
  readonly rig: Rig;
  readonly segments: readonly Segment[];
  readonly trueRig?: Rig;
}

function checkFinished(ending: TuneEnding | undefined, advice = ''): void {
  if (ending?.finished) return;
  throw new UserError(`Nothing was tuned. ${ending?.reason ?? 'Tuning was interrupted.'}${advice}`, 1);
}

export function fromLog(path: string): TuneSource {
  const log = openLog(path);
  if (!log.header)
    throw new UserError(
      `${path} ends before its first tick, so it has no driving to measure. Give a longer log.`,
    );
  const rig = loggedRig(log.header);
  const collector = new SegmentCollector(rig.control);
  for (const tick of log.ticks()) collector.add(tick);
  return { rig, segments: collector.segments() };
}

export async function fromBoard(rig: Rig, drivers: Drivers, flags: RunFlags): Promise<TuneSource> {
  const { openRun } = await import('./open-run.js');
  const collector = new SegmentCollector(rig.control);
  const { craft, say, ended } = await openRun(rig, drivers, flags, (tick) => collector.add(tick));
  printChanges(craft, say);
  let ending: TuneEnding | undefined;
  conductTune(craft, (result) => {
    ending = result;
    // Not from inside the tick that is still running.
    queueMicrotask(() => void craft.close());
  });
  await ended;
  const segments = collector.segments();
  checkFinished(
    ending,
    segments.length > 0
      ? '\nThe driving so far is in the log. To tune from that, run: twinhelm tune LOG'
      : '',
  );
  return { rig, segments };
}

/** The same procedure on a simulated craft, which differs from its rig file as a real one would. */
export async function fromSimulator(rig: Rig, drivers: Drivers, seed: number): Promise<TuneSource> {
  const { launchOnWorkbench, trueRigOf } = await import('../sim/launch.js');
  const { loadScenario } = await import('../sim/scenario/load.js');
  const { loadFileActions } = await import('../config/load-files.js');
  const { filesOf } = await import('../config/rig-files.js');
  const { arenaOf } = await import('../control/modes/tune/arena.js');
  const { still } = await import('../sim/world/routes.js');
  const trueRig = trueRigOf(rig, loadScenario('tune'), seed);
  const { nearM, farM } = arenaOf(rig.control);
  const id = rig.control.follow.markerId;
  const sizeM = rig.hardware.tracker?.markers.find((marker) => marker.id === id)?.sizeM ?? 0;
  const markers = [{ id, sizeM, heightM: 0, route: still({ x: (nearM + farM) / 2, y: 0 }) }];

  const collector = new SegmentCollector(rig.control);
  const sim = launchOnWorkbench({
    rig,
    trueRig,
    drivers,
    seed,
    setting: { markers },
    actions: await loadFileActions({ ...filesOf(rig), path: null, mission: null }, console.error),
    onTick: (tick) => collector.add(tick),
  });
  printChanges(sim.craft, console.error);
  const endings: TuneEnding[] = [];
  conductTune(sim.craft, (result) => endings.push(result));
  while (endings.length === 0) sim.advance(1);
  await sim.close();
  checkFinished(endings[0]);
  return { rig, trueRig, segments: collector.segments() };
}
