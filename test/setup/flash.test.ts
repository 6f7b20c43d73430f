import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test } from 'vitest';
import { nodePorts } from '../../src/hardware/node/ports.js';
import { BOARD_PROFILES } from '../../src/hardware/profiles.js';
import { packagePath } from '../../src/package.js';
import { judge, parseProgress } from '../../src/setup/flash/avrdude.js';
import { findBoard } from '../../src/setup/flash/find-board.js';
import { loadHex } from '../../src/sim/board/avr/hex.js';
import { BOOTLOADER_DIR, flashWithBootloader, startBootloaderBoard } from '../../src/sim/board/bootloader.js';
import { avrBoard, Probe } from '../sim/board/probe.js';
import { scratchDir, twinhelm } from '../support/cli.js';
import { inProcess } from '../support/in-process.js';
import { testNeeding } from '../support/programs.js';

describe('finding the board', () => {
  const [UNO, MEGA, CLONE, GPS] = ['2341:0043', '2341:0042', '1a86:7523', '1546:01a7'];
  const find = (choice, ...usbIds) =>
    findBoard(
      { port: null, type: null, ...choice },
      usbIds.map((usbId, i) => ({ path: `/dev/tty${i}`, usbId })),
    );

  test('goes by USB id, and tries each bootloader that a clone might have', () => {
    expect(find({}, GPS, MEGA)).toEqual({ port: '/dev/tty1', types: ['mega'] });
    expect(find({}, CLONE).types).toEqual(['uno', 'nano-old', 'mega']);
    expect(find({ type: 'nano' }, CLONE).types).toEqual(['nano', 'nano-old']);
    expect(find({ port: '/dev/tty1' }, MEGA, UNO)).toEqual({ port: '/dev/tty1', types: ['uno'] });
  });

  test('never guesses', () => {
    expect(() => find({}, GPS)).toThrow(/No board.*data cable/);
    expect(() => find({}, UNO, CLONE)).toThrow(/tty0 and \/dev\/tty1.*--port/);
    expect(() => find({ type: 'uno' }, MEGA)).toThrow(/Mega 2560.*--board mega/);
  });
});

describe("avrdude's output", () => {
  const bar = (name, length) => `${name} | ${'#'.repeat(length)}`;
  const written = `${bar('Reading', 50)} | 100% 0.00s\n${bar('Writing', 50)} | 100% 1.7s\n`;

  test('gives the progress', () => {
    expect(parseProgress(bar('Reading', 50))).toBeNull();
    expect(parseProgress(bar('Writing', 10))).toEqual({ stage: 'writing', done: 0.2 });
    expect(parseProgress(written + bar('Reading', 25))).toEqual({ stage: 'verifying', done: 0.5 });
  });

  test.each([
    ['verified', 0, `${written}avrdude: 10340 bytes of flash verified`],
    ['interrupted', 0, written],
    ['interrupted', 1, `${bar('Writing', 9)}\navrdude error: programmer is not responding`],
    ['mismatch', 1, `${written}avrdude error: verification mismatch`],
    ['mismatch', 1, `${written}avrdude: verification error; content mismatch`],
    ['wrong-chip', 1, 'avrdude error: expected signature for ATmega328P is 1E 95 0F'],
    ['no-answer', null, 'avrdude warning: attempt 1 of 10: not in sync: resp=0x00'],
  ])('is judged %s', (outcome, exitStatus, output) => {
    expect(judge(output, exitStatus).outcome).toBe(outcome);
  });
});

test('without avrdude, flash gives the command that installs it', async () => {
  const { status, stderr } = await twinhelm(['flash'], { env: { PATH: scratchDir() } });
  expect([status, stderr]).toEqual([1, expect.stringMatching(/^Flashing needs avrdude.*install avrdude\n$/)]);
});

describe('with the real avrdude and a real bootloader', () => {
  const withTools = testNeeding('avrdude', 'socat', BOOTLOADER_DIR);
  async function newBoard(type) {
    const board = await startBootloaderBoard(type);
    onTestFinished(() => board.close());
    return board;
  }

  function expectFlashed(board, type) {
    const wanted = flashWithBootloader(type).flash;
    loadHex(readFileSync(packagePath(BOARD_PROFILES[type].hexFile), 'utf8'), wanted);
    expect(Buffer.compare(board.flash, wanted)).toBe(0);
    expect(new Probe((options) => avrBoard({ ...options, flash: board.flash }), type).configure()).toBe('ok');
  }

  withTools('a Mega is written, and then runs the firmware', async () => {
    const board = await newBoard('mega');
    const { status, stdout, stderr } = await inProcess([
      'flash',
      '--board',
      'mega',
      '--port',
      board.port,
      '--json',
    ]);
    expect(stderr).toMatch(/Writing +50%[^]*Writing +100%[^]*Verifying 100%[^]*verified/);
    expect([status, JSON.parse(stdout)]).toEqual([0, { port: board.port, board: 'mega', verified: true }]);
    expectFlashed(board, 'mega');
  });

  withTools(
    'a Nano that turns out to have the old bootloader is written, and the user is told to correct the rig file',
    async () => {
      const board = await newBoard('nano-old');
      const rig = join(scratchDir(), 'rig.toml');
      const boat = readFileSync(packagePath('rigs/boat.toml'), 'utf8');
      writeFileSync(rig, boat.replace('type = "uno"', 'type = "nano"').replace('"auto"', `"${board.port}"`));
      const { status, stderr } = await inProcess(['flash', '--rig', rig]);
      expect(stderr).toMatch(/115200 baud[^]*57600 baud[^]*verified[^]*type = "nano-old"/);
      expect(status).toBe(0);
      expectFlashed(board, 'nano-old');
    },
  );

  withTools('--sim flashes an emulated Uno', async () => {
    const { status, stderr } = await inProcess(['flash', '--sim', '--rig', 'boat']);
    expect([status, stderr]).toEqual([0, expect.stringMatching(/verified, on an emulated board\.\nNext/)]);
  });

  withTools('a port that is missing, or that a running craft holds, is left alone', async () => {
    const missing = await inProcess(['flash', '--port', join(scratchDir(), 'tty')]);
    expect([missing.status, missing.stderr]).toEqual([1, expect.stringMatching(/does not exist/)]);

    const board = await newBoard('uno');
    const holder = await new Promise((resolve, failed) => {
      const port = nodePorts().open(board.port, 500000, { opened: () => resolve(port), data() {}, failed });
    });
    const busy = await twinhelm(['flash', '--port', board.port]);
    await new Promise((resolve) => holder.close(resolve));
    expect([busy.status, busy.stderr]).toEqual([1, expect.stringMatching(/is busy/)]);
  });
});
