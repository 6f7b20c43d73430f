import { UserError } from '../../errors.js';
import type { BoardType } from '../../hardware/config.js';
import type { Ports } from '../../hardware/host.js';
import { realPathOf } from '../../hardware/port-names.js';
import { BOARD_PROFILES } from '../../hardware/profiles.js';
import { LINK_BAUD } from '../../hardware/wire/index.js';
import { checkAvrdude, type Progress, type Upload, upload } from './avrdude.js';
import { type BoardChoice, checkPortIsFree, findBoard } from './find-board.js';

export interface FlashOptions extends BoardChoice {
  readonly ports: Ports;
  readonly say: (line: string) => void;
  readonly onProgress: (progress: Progress) => void;
}

/** Writes our firmware and verifies it. Gives the type whose bootloader answered. */
export async function flashBoard(options: FlashOptions): Promise<{ port: string; type: BoardType }> {
  const { ports, say, onProgress } = options;
  checkAvrdude();
  // A board that is named by a link still has its USB id.
  const choice = { ...options, port: options.port && realPathOf(ports, options.port) };
  const { port: realPort, types } = findBoard(choice, ports.list());
  const port = options.port ?? realPort;
  await checkPortIsFree(ports, port, LINK_BAUD);

  for (const type of types) {
    const profile = BOARD_PROFILES[type];
    say(`Contacting the bootloader on ${port}: ${profile.name}, ${profile.avrdude.baud} baud.`);
    const result = await upload(profile, port, onProgress);
    if (result.outcome === 'verified') return { port, type };
    if (result.outcome !== 'no-answer') throw new UserError(explain(port, result), 1);
  }
  throw new UserError(
    `No bootloader answered on ${port}, and nothing was written. Check that this is the board's port, that its ` +
      `type is right (tried ${types.join(', ')}; see --board), and that nothing is wired to pins 0, 1 or RESET.`,
    1,
  );
}

function explain(port: string, { outcome, detail }: Upload): string {
  const said = `(avrdude: ${detail.replace(/^avrdude:? ?/, '')})`;
  if (outcome === 'wrong-chip') {
    return (
      `The board on ${port} has an unsupported chip, and nothing was written ${said}. ` +
      'Use an Uno or Nano with an ATmega328P, or a Mega 2560, and name it with --board.'
    );
  }
  const what = outcome === 'mismatch' ? 'The firmware failed verification' : 'Flashing was cut off';
  return (
    `${what} on ${port} ${said}. The bootloader is unharmed, but the board will not run until this succeeds: ` +
    'unplug the servos, try another USB cable, and flash again.'
  );
}
