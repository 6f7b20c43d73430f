import { execFileSync } from 'node:child_process';
import {
  copyFileSync,
  createReadStream,
  createWriteStream,
  readdirSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { loadRig } from '../../src/config/rig.js';
import { LogEncoder } from '../../src/recording/encoder.js';
import { nextLogPath, pruneLogs } from '../../src/recording/folder.js';
import { recordToFile } from '../../src/recording/recorder.js';
import { LogWriter } from '../../src/recording/writer.js';
import { startSidecar } from '../../src/sidecar/sidecar.js';
import { scratchDir } from '../support/cli.js';
import { testNeeding } from '../support/programs.js';
import { fly, replay, ticksOf, writeLog } from './support.js';

const PATIENCE = { timeout: 20_000 };

let flight;
beforeAll(async () => {
  flight = await fly({ durationS: 32 });
});

function startWriter(place) {
  const paths = [];
  const warnings = [];
  const writer = new LogWriter(place, {
    opened: (path) => paths.push(path),
    warn: (text) => warnings.push(text),
  });
  writer.begin(flight.header);
  return { writer, paths, warnings };
}

/** Holds the writer's clocks still. The disk keeps its own time. */
function fakeTimers() {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'setInterval', 'clearInterval'] });
  onTestFinished(() => vi.useRealTimers());
}

async function until(holds) {
  while (!holds()) await new Promise(setImmediate);
}

test('ticks are in the file 0.4 s after they are handed over, with no more to follow', async () => {
  fakeTimers();
  const file = join(scratchDir(), 'run.mcap');
  const { writer } = startWriter({ file });
  const entries = flight.entries.slice(0, 20);
  writer.add(entries);
  vi.advanceTimersByTime(400);
  await until(() => statSync(file, { throwIfNoEntry: false })?.size > 0);
  expect(replay(file)).toMatchObject({ ticks: ticksOf(entries).length, complete: false });
  await writer.close();
  expect(replay(file).complete).toBe(true);
});

test('a long run is split into files that each replay, and the cap removes the oldest', async () => {
  const dir = scratchDir();
  const capBytes = 400_000;
  const { writer, paths, warnings } = startWriter({ dir, capBytes });
  writer.add(flight.entries);
  await writer.close();

  const kept = readdirSync(dir).map((name) => join(dir, name));
  expect(paths).toHaveLength(4);
  expect(kept.length).toBeLessThan(4);
  expect(kept).toEqual(paths.slice(-kept.length));
  expect(kept.reduce((sum, path) => sum + statSync(path).size, 0)).toBeLessThanOrEqual(capBytes);
  let index = replay(kept[0]).firstTick;
  for (const path of kept) {
    const report = replay(path);
    expect(report).toMatchObject({ firstTick: index, mismatches: 0, uncheckedTicks: 0, complete: true });
    index += report.ticks;
  }
  expect(index).toBe(ticksOf(flight.entries).length);
  expect(warnings).toEqual([]);
});

test('the index of a file that is hours long costs the next file no ticks', async () => {
  const finish = vi.spyOn(LogEncoder.prototype, 'finish').mockReturnValueOnce(new Uint8Array(3e6));
  onTestFinished(() => finish.mockRestore());
  const { writer, paths } = startWriter({ dir: scratchDir(), capBytes: 1e9 });
  const entries = flight.entries.slice(0, 20);
  writer.add(entries);
  writer.begin(flight.header);
  writer.add(entries);
  await writer.close();
  expect(paths).toHaveLength(2);
  expect(replay(paths[1])).toMatchObject({ ticks: ticksOf(entries).length, complete: true });
});

test('a second log under one name takes the next name that is free', async () => {
  const dir = scratchDir();
  writeFileSync(join(dir, 'run-2.mcap'), 'kept');
  const { writer, paths } = startWriter({ file: join(dir, 'run.mcap') });
  writer.add(flight.entries.slice(0, 5));
  writer.begin(flight.header);
  writer.add(flight.entries.slice(0, 5));
  await writer.close();
  expect(paths).toEqual([join(dir, 'run.mcap'), join(dir, 'run-3.mcap')]);
});

test("a run's cap leaves another run's log alone until it is finished", async () => {
  const dir = scratchDir();
  const entries = flight.entries.slice(0, 20);
  const [first, second] = [startWriter({ dir, capBytes: 1 }), startWriter({ dir, capBytes: 1 })];
  for (const { writer } of [first, second]) writer.add(entries);
  await until(() => first.paths.length + second.paths.length === 2);
  await second.writer.close();
  expect(readdirSync(dir).map((name) => join(dir, name))).toContain(first.paths[0]);
  await first.writer.close();
  expect(replay(first.paths[0])).toMatchObject({ ticks: ticksOf(entries).length, complete: true });
  expect([...first.warnings, ...second.warnings]).toEqual([]);
  await pruneLogs(dir, 0, '');
  expect(readdirSync(dir)).toEqual([]);
});

test('a log that is being written is not replaced, under any of its names', async () => {
  const dir = scratchDir();
  const [file, link] = [join(dir, 'run.mcap'), join(dir, 'link.mcap')];
  const [first, second] = [startWriter({ file }), startWriter({ file })];
  first.writer.add(flight.entries.slice(0, 20));
  await until(() => first.paths.length > 0);
  symlinkSync(file, link);
  expect(() => recordToFile(link, loadRig('boat'))).toThrow(/Another run is recording to/);
  expect(() => startSidecar({ cockpit: null, log: { file }, say() {} })).toThrow(
    /Another run is recording to/,
  );
  // This one began before there was a file to find.
  second.writer.add(flight.entries.slice(0, 5));
  await second.writer.close();
  await first.writer.close();
  expect(second.paths).toEqual([join(dir, 'run-2.mcap')]);
  expect(replay(file)).toMatchObject({ ticks: ticksOf(flight.entries.slice(0, 20)).length, complete: true });

  recordToFile(link, loadRig('boat')).close();
  expect(replay(file)).toMatchObject({ ticks: 0, complete: true });
});

test('only our own logs are ever removed, by number and not by date', async () => {
  const dir = scratchDir();
  const log = writeLog({ ...flight, entries: [] });
  const put = async (year) => {
    const path = await nextLogPath(dir, new Date(year, 0, 1));
    copyFileSync(log, path);
    return path;
  };
  const impostor = await put(2020);
  writeFileSync(impostor, 'notes that happen to have such a name');
  const link = await nextLogPath(dir);
  symlinkSync(log, link);
  const renamed = join(dir, 'best-run.mcap');
  copyFileSync(log, renamed);
  await put(2031);
  const newer = await put(1970);
  const current = await put(1971);

  await pruneLogs(dir, statSync(log).size, current);
  const left = readdirSync(dir).map((name) => join(dir, name));
  expect(left.sort()).toEqual([impostor, link, renamed, newer, current].sort());
});

testNeeding('/dev/full')('a full disk gives one warning, however long it stays full', async () => {
  const { writer, warnings } = startWriter({ file: '/dev/full' });
  writer.add(flight.entries.slice(0, 100));
  await vi.waitFor(() => expect(warnings).toHaveLength(1), PATIENCE);
  writer.add(flight.entries.slice(100, 200));
  await writer.close();
  expect(warnings).toEqual([expect.stringMatching(/the disk is full.*The craft keeps running/)]);
});

test('a folder that cannot be made is named, with the fix', async () => {
  const file = join(scratchDir(), 'file');
  writeFileSync(file, '');
  const { writer, warnings } = startWriter({ dir: join(file, 'logs'), capBytes: 1e7 });
  writer.add(flight.entries.slice(0, 10));
  await writer.close();
  expect(warnings).toEqual([expect.stringMatching(/file\/logs cannot be written.*Choose another place/)]);
});

testNeeding('/proc/self')(
  'folders are made as deep as needed, and one that can never be made is given up',
  async () => {
    const dir = join(scratchDir(), 'a', 'b', 'c');
    await nextLogPath(dir);
    expect(statSync(dir).isDirectory()).toBe(true);
    await expect(nextLogPath('/proc/self/no/logs')).rejects.toThrow();
  },
);

// A pipe that nobody reads holds up its writer, as a bad card does.
testNeeding('mkfifo')(
  'a stalled disk gives one warning and a bounded queue, and the log still replays',
  async () => {
    fakeTimers();
    const dir = scratchDir();
    const [pipe, copy] = [join(dir, 'pipe'), join(dir, 'copy.mcap')];
    execFileSync('mkfifo', [pipe]);
    const { writer, warnings } = startWriter({ file: pipe });
    writer.add(flight.entries);
    vi.advanceTimersByTime(5000);
    expect(warnings).toEqual([expect.stringMatching(/the disk has stalled/)]);

    // Far more than the queue holds.
    const count = ticksOf(flight.entries).length;
    for (let lap = 1; lap <= 8; lap++) {
      writer.add(flight.entries.map((entry) => ({ ...entry, index: entry.index + lap * count })));
      vi.advanceTimersByTime(400);
    }
    await Promise.all([pipeline(createReadStream(pipe), createWriteStream(copy)), writer.close()]);
    expect(statSync(copy).size).toBeLessThan(4e6);
    expect(warnings).toHaveLength(1);
    const report = replay(copy);
    expect(report.complete).toBe(true);
    expect(report.firstMismatch?.tick ?? count).toBeGreaterThanOrEqual(count);
  },
);
