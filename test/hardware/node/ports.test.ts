import { execFileSync, spawn } from 'node:child_process';
import { existsSync, mkdirSync, readdirSync, readlinkSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { listUsbPorts } from '../../../src/hardware/node/port-list.js';
import { nodePorts } from '../../../src/hardware/node/ports.js';
import { scratchDir } from '../../support/cli.js';
import { testNeeding } from '../../support/programs.js';
import { eventually } from '../../support/waiting.js';

const openPtys = () =>
  readdirSync('/dev/fd').filter((fd) => {
    try {
      return readlinkSync(`/dev/fd/${fd}`).startsWith('/dev/pts/');
    } catch {
      return false; // The listing's own descriptor.
    }
  }).length;

function open(path) {
  const seen = { opened: false, text: '', problem: null };
  const port = nodePorts().open(path, 500000, {
    opened: () => (seen.opened = true),
    data: (bytes) => (seen.text += Buffer.from(bytes).toString('latin1')),
    failed: (problem) => (seen.problem = problem),
  });
  const close = () => new Promise((resolve) => port.close(resolve));
  onTestFinished(close);
  return { port, seen, close };
}

async function echoingPty(path) {
  const socat = spawn('socat', [`pty,raw,echo=0,link=${path}`, 'pipe'], { stdio: 'ignore' });
  onTestFinished(() => socat.kill());
  await eventually(() => expect(existsSync(path)).toBe(true));
  return async () => {
    socat.kill();
    await new Promise((resolve) => socat.once('close', resolve));
  };
}

testNeeding('socat')(
  'every byte value crosses a pty, and a second opener is told that it is busy',
  async () => {
    const path = join(scratchDir(), 'tty');
    await echoingPty(path);
    const { port, seen } = open(path);
    await eventually(() => expect(seen.opened).toBe(true));
    const bytes = Buffer.from(Array.from({ length: 256 }, (_, byte) => byte));
    port.write(bytes);
    await eventually(() => expect(seen.text).toBe(bytes.toString('latin1')));
    const second = open(path);
    await eventually(() => expect(second.seen.problem?.kind).toBe('busy'));
  },
);

testNeeding('socat')(
  'fifty devices that vanish are each reported, and leave no descriptor open',
  async () => {
    const dir = scratchDir();
    const counts = [];
    for (let replug = 0; replug < 50; replug++) {
      const path = join(dir, `tty${replug}`);
      const unplug = await echoingPty(path);
      const { seen, close } = open(path);
      await eventually(() => expect(seen.opened).toBe(true));
      await unplug();
      await eventually(() => expect(seen.problem?.kind).toBe('unplugged'));
      await close();
      counts.push(openPtys());
    }
    expect(counts.at(-1)).toBeLessThanOrEqual(counts[0]);
  },
);

test('a missing path and a plain file are told apart', async () => {
  const dir = scratchDir();
  writeFileSync(join(dir, 'notes.txt'), 'kept');
  const [missing, file] = [open(join(dir, 'nothing')), open(join(dir, 'notes.txt'))];
  await eventually(() => expect(missing.seen.problem?.kind).toBe('missing'));
  await eventually(() => expect(file.seen.problem?.detail).toMatch(/not a serial port/));
});

testNeeding('mkfifo')('a named pipe outlives its writers, and is never written', async () => {
  const path = join(scratchDir(), 'pipe');
  execFileSync('mkfifo', [path]);
  const { seen, port } = open(path);
  port.write(Buffer.from('telemetry '));
  writeFileSync(path, 'one ');
  writeFileSync(path, 'two');
  await eventually(() => expect(seen).toEqual({ opened: true, text: 'one two', problem: null }));
});

test('USB ports are listed from sysfs with their identity', () => {
  const root = scratchDir();
  const plug = (name, usb, below, ids) => {
    mkdirSync(join(root, usb, below), { recursive: true });
    mkdirSync(join(root, 'tty', name), { recursive: true });
    symlinkSync(join(root, usb, below), join(root, 'tty', name, 'device'));
    writeFileSync(join(root, usb, 'idVendor'), `${ids[0]}\n`);
    writeFileSync(join(root, usb, 'idProduct'), `${ids[1]}\n`);
  };
  plug('ttyACM0', '1-1', '1-1:1.0', ['2341', '0043']);
  plug('ttyUSB0', '1-2', '1-2:1.0/ttyUSB0', ['0403', '6001']);
  writeFileSync(join(root, '1-2/1-2:1.0/ttyUSB0/latency_timer'), '16\n');
  mkdirSync(join(root, 'tty/ttyS0'));
  expect(listUsbPorts(join(root, 'tty'))).toEqual([
    { path: '/dev/ttyACM0', usbId: '2341:0043', latencyTimerS: null },
    { path: '/dev/ttyUSB0', usbId: '0403:6001', latencyTimerS: 0.016 },
  ]);
});
