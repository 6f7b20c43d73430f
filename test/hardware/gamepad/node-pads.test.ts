import { execFileSync, spawn, spawnSync } from 'node:child_process';
import {
  closeSync,
  constants,
  existsSync,
  mkdirSync,
  openSync,
  readdirSync,
  symlinkSync,
  writeFileSync,
  writeSync,
} from 'node:fs';
import { open } from 'node:fs/promises';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { nodePads } from '../../../src/hardware/node/pads.js';
import { packagePath } from '../../../src/package.js';
import { scratchDir } from '../../support/cli.js';
import { testNeeding } from '../../support/programs.js';
import { eventually } from '../../support/waiting.js';
import { axis, button } from './records.js';

function makeFifo() {
  const path = join(scratchDir(), 'pad');
  execFileSync('mkfifo', [path]);
  return path;
}

function listen(path) {
  const heard = { opened: false, bytes: Buffer.alloc(0), problem: null };
  const close = nodePads().open(path, {
    opened: () => (heard.opened = true),
    data: (bytes) => (heard.bytes = Buffer.concat([heard.bytes, bytes])),
    failed: ({ kind }) => (heard.problem = kind),
  });
  onTestFinished(close);
  return heard;
}

test('a FIFO counts as a pad for as long as it has a writer, whichever opens it first', async () => {
  const path = makeFifo();
  for (const writerFirst of [false, true]) {
    const early = writerFirst && open(path, 'w');
    const heard = listen(path);
    if (!writerFirst) {
      await sleep(60);
      expect(heard).toMatchObject({ opened: false, problem: null });
    }
    const writer = await (early || open(path, 'w'));
    await eventually(() => expect(heard.opened).toBe(true));
    await writer.write(button(7, 1));
    await eventually(() => expect(heard.bytes).toEqual(button(7, 1)));
    await writer.close();
    await eventually(() => expect(heard.problem).toBe('unplugged'));
  }
});

test('what a FIFO holds already is read', async () => {
  const path = makeFifo();
  const writer = openSync(path, constants.O_RDWR);
  writeSync(writer, axis(1, -5));
  const heard = listen(path);
  await eventually(() => expect(heard.bytes).toEqual(axis(1, -5)));
  closeSync(writer);
});

testNeeding('socat')('a character device is read until it goes', async () => {
  const path = join(scratchDir(), 'js0');
  const socat = spawn('socat', ['-u', '-', `pty,rawer,link=${path}`]);
  onTestFinished(() => void socat.kill());
  await eventually(() => expect(existsSync(path)).toBe(true));
  const heard = listen(path);
  await eventually(() => expect(heard.opened).toBe(true));
  for (const value of [99, -99]) {
    socat.stdin.write(axis(0, value));
    await eventually(() => expect(heard.bytes.subarray(-8)).toEqual(axis(0, value)));
  }
  socat.kill();
  await eventually(() => expect(heard.problem).toBe('unplugged'));
});

test('a missing path, a plain file and a device that is no pad fail, and leave nothing open', async () => {
  const dir = scratchDir();
  writeFileSync(join(dir, 'file'), button(7, 1));
  const openFiles = readdirSync('/dev/fd').length;
  const heard = [listen(join(dir, 'none')), listen(join(dir, 'file')), listen('/dev/null')];
  expect(heard.map(({ problem }) => problem)).toEqual([null, null, null]);
  await eventually(() => expect(heard.map(({ problem }) => problem)).toEqual(['missing', 'other', 'other']));
  expect(readdirSync('/dev/fd').length).toBeLessThanOrEqual(openFiles);
});

test('silent pads hold neither the thread pool nor the end of the process', () => {
  const script = `
    import { openSync } from 'node:fs';
    import { stat } from 'node:fs/promises';
    import { nodePads } from ${JSON.stringify(packagePath('dist/hardware/node/pads.js'))};
    const [silent, unwritten] = process.argv.slice(1);
    openSync(silent, 'r+');
    const closes = [nodePads().open(unwritten, {})];
    await new Promise((opened) => closes.push(nodePads().open(silent, { opened })));
    await stat('.');
    for (const close of closes) close();`;
  const { status, stderr } = spawnSync(
    process.execPath,
    ['--input-type=module', '-e', script, makeFifo(), makeFifo()],
    {
      env: { UV_THREADPOOL_SIZE: '1' },
      encoding: 'utf8',
      timeout: 20_000,
    },
  );
  expect({ status, stderr }).toEqual({ status: 0, stderr: '' });
});

test('pads are listed in order, and identified from sysfs through a link', () => {
  const [devDir, sysDir] = [scratchDir(), scratchDir()];
  for (const name of ['js10', 'js2', 'event3']) writeFileSync(join(devDir, name), '');
  symlinkSync(join(devDir, 'js2'), join(devDir, 'by-id'));
  mkdirSync(join(sysDir, 'js2/device/id'), { recursive: true });
  mkdirSync(join(sysDir, 'js2/device/capabilities'));
  const files = {
    'capabilities/abs': '30003',
    'capabilities/key': '6',
    name: 'Wireless Controller',
    'id/bustype': '0005',
    'id/vendor': '054c',
    'id/product': '09cc',
    'id/version': '8100',
  };
  for (const [file, text] of Object.entries(files))
    writeFileSync(join(sysDir, 'js2/device', file), `${text}\n`);

  const pads = nodePads({ devDir, sysDir });
  expect(pads.list()).toEqual([join(devDir, 'js2'), join(devDir, 'js10')]);
  expect(pads.identify(join(devDir, 'by-id'))).toEqual({
    name: 'Wireless Controller',
    bus: 5,
    vendor: 0x054c,
    product: 0x09cc,
    version: 0x8100,
    capabilities: { axisCodes: [0, 1, 16, 17], keyCodes: [1, 2] },
  });
  expect(pads.identify(join(devDir, 'js10'))).toBeNull();
  expect(nodePads({ devDir: join(devDir, 'none') }).list()).toEqual([]);
});
