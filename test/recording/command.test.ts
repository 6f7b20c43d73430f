import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { McapWriter, TempBuffer } from '@mcap/core';
import { parse } from 'csv-parse/sync';
import { expect, test } from 'vitest';
import { setKeys } from '../../src/config/edit.js';
import { loadRig } from '../../src/config/rig.js';
import { UserError } from '../../src/errors.js';
import { packagePath } from '../../src/package.js';
import { exportCsv } from '../../src/recording/csv.js';
import { openLog } from '../../src/recording/reader.js';
import { recordToFile } from '../../src/recording/recorder.js';
import { scratchDir, twinhelm } from '../support/cli.js';
import { inProcess } from '../support/in-process.js';
import { chunksOf, replay } from './support.js';

// Written by twinhelm 0.1.0. Never write it again: it stands for the logs that users have kept.
const FORMAT_1 = packagePath('test/recording/format-1.mcap');

test('a log of format 1 still opens', () => {
  const log = openLog(FORMAT_1);
  expect(log.header).toMatchObject({ version: '0.1.0', rigName: 'boat' });
  const ticks = [...log.ticks()];
  expect(ticks.at(-1).inputs).toMatchObject({ board: { link: 'up' }, operator: { present: true } });
  expect(ticks.some(({ command }) => command.left > 0)).toBe(true);
  // Mismatches are allowed: the controller may change, and the format may not.
  expect(replay(FORMAT_1)).toMatchObject({
    ticks: ticks.length,
    lostTicks: 0,
    damagedChunks: 0,
    complete: true,
  });
});

test('one that was cut off inside a chunk gives each tick before the cut', () => {
  const { to, indexes } = chunksOf(FORMAT_1)[1];
  const path = join(scratchDir(), 'cut.mcap');
  writeFileSync(path, readFileSync(FORMAT_1).subarray(0, to - 1));
  expect([...openLog(path).ticks()].at(-1).index).toBeGreaterThanOrEqual(indexes.at(-2));
});

test('sim records, and replay checks, exports and asks what if', async () => {
  const cwd = scratchDir();
  await inProcess(['sim', 'camera-lost', '--headless', '--record', 'run.mcap'], { cwd });
  writeFileSync(join(cwd, 'keen.toml'), setKeys(loadRig('boat').text, { 'gains.yaw_rate': 1.5 }));

  const same = await inProcess(['replay', 'run.mcap', '--json', '--csv', 'run.csv'], { cwd });
  const report = JSON.parse(same.stdout);
  expect(same.status).toBe(0);
  expect(report).toMatchObject({ mismatches: 0, firstTick: 0, lostTicks: 0, complete: true });
  expect(readFileSync(join(cwd, 'run.mcap')).length / report.toS).toBeLessThan(100e6 / 3600);
  const rows = parse(readFileSync(join(cwd, 'run.csv')), { columns: true });
  expect(rows).toHaveLength(report.ticks);
  expect(rows.every((row) => row.matches === '1' && row.left === row.replayedLeft)).toBe(true);
  expect(rows.some((row) => row.armed === '1' && row.events.startsWith('Armed'))).toBe(true);

  const whatIf = await inProcess(['replay', 'run.mcap', '--rig', 'keen.toml'], { cwd });
  expect(whatIf).toMatchObject({ status: 1, stdout: '', stderr: expect.stringMatching(/\d+ mismatches/) });
});

test('the export never overwrites the log', async () => {
  const path = join(scratchDir(), 'log');
  copyFileSync(FORMAT_1, path);
  const { status, stderr } = await inProcess(['replay', path, '--csv', path]);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/^--csv .* would overwrite a log.*\n$/)]);
  expect(readFileSync(path).equals(readFileSync(FORMAT_1))).toBe(true);
});

test('the export replaces an earlier export, and no other file', () => {
  const path = join(scratchDir(), 'out.csv');
  exportCsv(path).close();
  const header = readFileSync(path, 'utf8');
  for (const theirs of [
    loadRig('boat').text,
    'x,y\n0,0\n',
    'tick,timeS\n',
    header.replace('\n', ',my notes\n'),
  ]) {
    writeFileSync(path, theirs);
    expect(() => exportCsv(path)).toThrow(/would overwrite/);
    expect(readFileSync(path, 'utf8')).toBe(theirs);
  }
  for (const ours of ['', `${header}0,0.005\n`]) {
    writeFileSync(path, ours);
    exportCsv(path).close();
    expect(readFileSync(path, 'utf8')).toBe(header);
  }
});

test('recording never overwrites a file that is not a log', async () => {
  const path = join(scratchDir(), 'boat.toml');
  const rig = loadRig('boat');
  writeFileSync(path, rig.text);
  expect(() => recordToFile(path, rig)).toThrow(/would overwrite it/);
  const { status, stderr } = await twinhelm(['sim', '--no-cockpit', '--record', path]);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/would overwrite it/)]);
  expect(readFileSync(path, 'utf8')).toBe(rig.text);

  copyFileSync(FORMAT_1, path);
  recordToFile(path, rig).close();
  expect(replay(path)).toMatchObject({ ticks: 0, complete: true });
});

async function foreignMcap() {
  const writable = new TempBuffer();
  const writer = new McapWriter({ writable });
  await writer.start({ profile: 'ros2', library: 'another' });
  await writer.end();
  return writable.get();
}

const edited = (from, to) => Buffer.from(readFileSync(FORMAT_1, 'latin1').replace(from, to), 'latin1');

test.each([
  ['is empty', () => '', /is empty/],
  ['is text', () => 'name = "boat"\n', /is not a twinhelm log. Give a/],
  ["is another program's", foreignMcap, /from another program/],
  [
    'is of a later format',
    () => edited('format\x01\0\0\x001', 'format\x01\0\0\x003'),
    /format 3.*Update twinhelm/,
  ],
  ['has a damaged header', () => edited('{"craft"', '?"craft"'), /header .* is damaged/],
])('a file that %s gets a clear message', async (_, contents, message) => {
  const path = join(scratchDir(), 'file.mcap');
  writeFileSync(path, await contents());
  expect(() => openLog(path)).toThrow(UserError);
  expect(() => openLog(path)).toThrow(message);
});

test('so do a missing file and a folder', () => {
  const dir = scratchDir();
  expect(() => openLog(join(dir, 'none.mcap'))).toThrow(/does not exist/);
  expect(() => openLog(dir)).toThrow(/is not a file/);
});
