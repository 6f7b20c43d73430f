import { type Command, Option } from 'commander';
import type { BoardType } from '../hardware/config.js';
import { BOARD_PROFILES, BOARD_TYPES } from '../hardware/profiles.js';
import type { Progress } from '../setup/flash/avrdude.js';

interface FlashFlags {
  readonly rig?: string;
  readonly board?: BoardType;
  readonly port?: string;
  readonly sim?: boolean;
  readonly json?: boolean;
}

export function addFlashCommand(program: Command): void {
  program
    .command('flash')
    .description("Load twinhelm's firmware onto the Arduino. This replaces the sketch that is on it.")
    .option('--rig <rig>', "take the board's type and port from a rig file or preset")
    .addOption(new Option('--board <type>', "the board's type (default: detect it)").choices(BOARD_TYPES))
    .option('--port <path>', "the board's serial port (default: the only board on USB)")
    .addOption(new Option('--sim', 'flash an emulated board instead').conflicts('port'))
    .option('--json', 'print the result as JSON')
    .action(flash);
}

/** A bar on a terminal, and otherwise a line for each quarter. */
function progressPrinter(): (progress: Progress) => void {
  const { isTTY } = process.stderr;
  const steps = isTTY ? 25 : 4;
  let last = '';
  return function print({ stage, done }) {
    if (stage === 'verifying' && last.startsWith('Writing')) print({ stage: 'writing', done: 1 });
    const step = Math.floor(done * steps);
    const bar = isTTY ? `[${'#'.repeat(step).padEnd(steps)}] ` : '';
    const line = `${stage === 'writing' ? 'Writing  ' : 'Verifying'} ${bar}${(100 * step) / steps}%`;
    if (line !== last) process.stderr.write(line + (isTTY && step < steps ? '\r' : '\n'));
    last = line;
  };
}

async function flash(flags: FlashFlags): Promise<void> {
  const { loadRig } = await import('../config/rig.js');
  const { nodePorts } = await import('../hardware/node/ports.js');
  const { withoutSensorPorts } = await import('../hardware/port-names.js');
  const { flashBoard } = await import('../setup/flash/flash.js');
  const say = (line: string) => console.error(line);

  const hardware = flags.rig === undefined ? null : loadRig(flags.rig, { driverTypes: 'any' }).hardware;
  const inRig = hardware?.board;
  const wanted = flags.board ?? inRig?.type ?? null;
  const emulated = flags.sim
    ? await (await import('../sim/board/bootloader.js')).startBootloaderBoard(wanted ?? 'uno')
    : null;
  try {
    const { port, type } = await flashBoard({
      port: emulated?.port ?? flags.port ?? inRig?.port ?? null,
      type: wanted,
      ports: hardware ? withoutSensorPorts(nodePorts(), hardware) : nodePorts(),
      say,
      onProgress: progressPrinter(),
    });
    say(`The firmware is written and verified${emulated ? ', on an emulated board' : ''}.`);
    const found = BOARD_PROFILES[type];
    const listed = inRig && BOARD_PROFILES[inRig.type];
    if (listed?.chip !== found.chip || listed.survivesWatchdogReset !== found.survivesWatchdogReset) {
      const orNano = type === 'uno' && wanted === null ? ' (or "nano", if it is one)' : '';
      say(`In the rig file, [board] needs type = "${type}"${orNano}.`);
    }
    say('Next, check the wiring with `twinhelm doctor`.');
    if (flags.json) console.log(JSON.stringify({ port, board: type, verified: true }));
  } finally {
    await emulated?.close();
  }
}
