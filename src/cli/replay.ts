import type { Command } from 'commander';
import { UserError } from '../errors.js';
import type { ReplayedTick } from '../recording/replay.js';
import { type CockpitSettings, listenOptions } from '../run/settings.js';
import { addListenFlags } from './flags.js';

interface Flags extends CockpitSettings {
  readonly json?: boolean;
  readonly rig?: string;
  readonly csv?: string;
  readonly gpx?: string;
}

async function replay(file: string, flags: Flags): Promise<void> {
  const { loadRig } = await import('../config/rig.js');
  const { openLog } = await import('../recording/reader.js');
  const { loggedRig } = await import('../recording/logged-rig.js');
  const { checkLog, describeReport } = await import('../recording/report.js');
  const { exportCsv } = await import('../recording/csv.js');
  const { exportGpx } = await import('../recording/gpx.js');
  const { whatIfOf } = await import('../cockpit/what-if.js');
  const { Player } = await import('../cockpit/player.js');

  const log = openLog(file);
  const otherRig = flags.rig === undefined ? undefined : loadRig(flags.rig, { driverTypes: 'any' });
  const rig = log.header && loggedRig(log.header, otherRig);
  const whatIf = log.header && otherRig ? whatIfOf(log.header, otherRig) : null;
  if (flags.gpx !== undefined) {
    const { points, segments } = exportGpx(log, flags.gpx);
    const parts =
      segments > 1 ? `, in ${segments} parts because the GPS lost its fix or the log has gaps` : '';
    console.error(`The track has ${points} ${points === 1 ? 'point' : 'points'}${parts}: ${flags.gpx}`);
  }
  const csv = flags.csv === undefined ? null : exportCsv(flags.csv);
  const onTick = csv && rig ? (tick: ReplayedTick) => csv.add(tick, rig.control) : undefined;
  const player = flags.cockpit && rig ? new Player(log, rig, onTick, whatIf) : null;
  const report = player?.report ?? checkLog(log, rig?.control ?? null, onTick);
  csv?.close();

  if (flags.json) console.log(JSON.stringify(report));
  else console.error(describeReport(report).join('\n'));
  if (report.mismatches > 0) process.exitCode = 1;
  if (!flags.cockpit) return;
  if (!player || report.ticks === 0)
    throw new UserError(
      `${file} ends before anything was recorded, so there is nothing to show in the cockpit.`,
      1,
    );

  const { serveReplay } = await import('../cockpit/replay-server.js');
  const { cockpitLink } = await import('../cockpit/link.js');
  const { onEndSignal } = await import('../runtime/process-guard.js');
  const options = listenOptions(flags);
  const server = await serveReplay(options, player);
  const releaseSignals = onEndSignal(() => server.close());
  console.error(`${cockpitLink(server, options)}\nPress Ctrl-C to end.`);
  await server.ended.finally(releaseSignals);
}

export function addReplayCommand(program: Command): void {
  const command = program
    .command('replay')
    .description('Play a log back through the controller, and check that it gives the same commands.')
    .argument('<file>', 'a log from `run` or `sim --record`')
    .option('--json', 'print the result as JSON')
    .option('--rig <rig>', 'ask "what if": replay with this preset or rig file instead of the one in the log')
    .option('--csv <file>', 'write a table with one row for each tick (one pass of the control loop)')
    .option('--gpx <file>', 'write the GPS track to a file that a map program can open')
    .option('--cockpit', 'show the log in the cockpit, with a time slider');
  addListenFlags(command).action(replay);
}
