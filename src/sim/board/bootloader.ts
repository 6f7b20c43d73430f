import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '../../errors.js';
import type { BoardType } from '../../hardware/config.js';
import { BOARD_PROFILES } from '../../hardware/profiles.js';
import { SimClock } from '../clock.js';
import { blankFlash, createAvrBoard } from './avr.js';
import { loadHex } from './avr/hex.js';
import type { BoardWiring } from './wiring.js';

/** From Debian's arduino-core-avr. They are GPL, so they are not shipped. */
export const BOOTLOADER_DIR = '/usr/share/arduino/hardware/arduino/avr/bootloaders';

// Debian's build of Optiboot is 20 bytes too long for its place. Its jumps are relative, so it runs as well lower down.
const OPTIBOOT = { file: 'optiboot/optiboot_atmega328.hex', address: 0x7c00, movedBy: -0x200 };
const BOOTLOADERS: Readonly<Record<BoardType, typeof OPTIBOOT>> = {
  uno: OPTIBOOT,
  nano: OPTIBOOT,
  'nano-old': { file: 'atmega/ATmegaBOOT_168_atmega328.hex', address: 0x7800, movedBy: 0 },
  mega: { file: 'stk500v2/stk500boot_v2_mega2560.hex', address: 0x3e000, movedBy: 0 },
};

/** Long enough for any of them to finish blinking, and too short for any to give up waiting. */
const BLINKING_S = 0.4;
/** avrdude opens with two calls whose answers it throws away. Answering them late would put it out of step. */
const OPENING_BYTES = 4;
const STEP_S = 0.0005;
const LONGEST_ANSWER_S = 0.1;
const INSTALL = 'Run: sudo apt install socat arduino-core-avr';

/** Program memory as a new board has it: its bootloader and nothing else. */
export function flashWithBootloader(type: BoardType): { flash: Uint8Array; bootAddress: number } {
  const { file, address, movedBy } = BOOTLOADERS[type];
  const path = join(BOOTLOADER_DIR, file);
  if (!existsSync(path)) throw new UserError(`An emulated board needs Arduino's bootloaders. ${INSTALL}`, 1);
  return { flash: loadHex(readFileSync(path, 'utf8'), blankFlash(type), movedBy), bootAddress: address };
}

export interface BootloaderBoard {
  readonly port: string;
  /** Program memory, with whatever has been written so far. `createAvrBoard` can run it. */
  readonly flash: Uint8Array;
  readonly bootAddress: number;
  close(): Promise<void>;
}

async function openPty(port: string) {
  const socat = spawn('socat', [`pty,link=${port},rawer`, 'stdio'], { stdio: ['pipe', 'pipe', 'ignore'] });
  await once(socat, 'spawn').catch(() => {
    throw new UserError(`An emulated board needs socat. ${INSTALL}`, 1);
  });
  const ended = once(socat, 'close');
  socat.stdin.on('error', () => undefined);
  while (!existsSync(port)) {
    if (socat.exitCode !== null) throw new UserError(`socat could not make a pty at ${port}.`, 1);
    await sleep(10);
  }
  return { socat, ended };
}

/**
 * A new board on a pty, just reset, for avrdude to flash once. It hears nothing until the pty is at its baud
 * rate. Its time passes only while it has something to answer, so it cannot time out on a busy computer.
 */
export async function startBootloaderBoard(type: BoardType): Promise<BootloaderBoard> {
  const memory = flashWithBootloader(type);
  const dir = mkdtempSync(join(tmpdir(), 'twinhelm-'));
  const port = join(dir, 'board');
  const { socat, ended } = await openPty(port).catch((error: unknown) => {
    rmSync(dir, { recursive: true });
    throw error;
  });

  const clock = new SimClock();
  let answers = 0;
  const wiring: BoardWiring = {
    i2c: [],
    i2cStuck: () => false,
    inputLevel: () => null,
    analogV: () => 0,
    pulse: () => undefined,
    level: () => undefined,
    transmit(bytes) {
      answers++;
      socat.stdin.write(bytes);
    },
  };
  const board = createAvrBoard({ clock, type, wiring, ...memory });
  const ptyBaud = () => Number(execFileSync('stty', ['-F', port, 'speed'], { encoding: 'utf8' }));
  board.reset('external');
  clock.advance(BLINKING_S);
  let called = false;
  let toMiss = BOARD_PROFILES[type].avrdude.programmer === 'arduino' ? OPENING_BYTES : 0;

  socat.stdout.on('data', (chunk: Buffer) => {
    called ||= ptyBaud() === board.baud;
    if (!called) return;
    const bytes = chunk.subarray(toMiss);
    toMiss -= chunk.length - bytes.length;
    if (bytes.length === 0) return;
    const before = answers;
    const endS = clock.nowS() + LONGEST_ANSWER_S;
    board.receive(bytes);
    while (clock.nowS() < endS && (answers === before || board.serialBusy)) clock.advance(STEP_S);
  });

  return {
    port,
    ...memory,
    async close() {
      board.close();
      socat.stdout.removeAllListeners('data');
      socat.kill();
      await ended;
      rmSync(dir, { recursive: true, force: true });
    },
  };
}
