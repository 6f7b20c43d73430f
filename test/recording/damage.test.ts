import fs, { readFileSync, writeFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { openLog } from '../../src/recording/reader.js';
import { describeReport } from '../../src/recording/report.js';
import { Random } from '../../src/sim/random.js';
import { fly, replay, ticksOf, writeLog } from './support.js';

const PAGE = 4096;

let flight;
beforeAll(async () => {
  flight = await fly({ durationS: 0.8 });
});

/** A sound log, and the stretch of it that each chunk takes up. */
function soundLog() {
  const path = writeLog(flight, 20);
  const bytes = readFileSync(path);
  const chunks = [...openLog(path).chunks()].map(({ offset, entries }) => ({
    from: offset,
    to: offset + 9 + Number(bytes.readBigUInt64LE(offset + 1)),
    indexes: ticksOf(entries).map(({ index }) => index),
  }));
  const outside = (from, to) =>
    chunks.filter((chunk) => chunk.to <= from || chunk.from >= to).flatMap(({ indexes }) => indexes);
  return { path, bytes, chunks, outside };
}

const indexesIn = (log) => [...log.ticks()].map(({ index }) => index);
const random = new Random(1);

test.each([
  ['zeros', () => Buffer.alloc(PAGE)],
  ['ones', () => Buffer.alloc(PAGE, 0xff)],
  ['noise', () => Buffer.from(Array.from({ length: PAGE }, () => random.between(0, 256)))],
])('a page of %s anywhere, the header included, loses only the chunks that it touches', (_name, page) => {
  const { path, bytes, outside } = soundLog();
  const { header } = openLog(path);
  for (let at = 0; at < bytes.length; at += PAGE) {
    const damaged = Buffer.from(bytes);
    page().copy(damaged, at);
    writeFileSync(path, damaged);
    const log = openLog(path);
    expect(log.header, `at ${at}`).toEqual(header);
    expect(indexesIn(log), `at ${at}`).toEqual(outside(at, at + PAGE));
  }
});

test('a wrong bit in the framing between two chunks loses one at most', () => {
  const { path, bytes, chunks, outside } = soundLog();
  const framing = [chunks[2].to, chunks[3].from].flatMap((from) => [0, 1, 2, 3, 4, 8].map((at) => from + at));
  for (const at of framing) {
    const damaged = Buffer.from(bytes);
    damaged[at] ^= 4;
    writeFileSync(path, damaged);
    expect(indexesIn(openLog(path)), `at ${at}`).toEqual(outside(at, at + 1));
  }
});

test("zeros over a chunk's start are reported as damage, not as a cut", () => {
  const { path, bytes, chunks } = soundLog();
  writeFileSync(path, bytes.fill(0, chunks[2].from, chunks[2].from + PAGE));
  const report = replay(path);
  expect(report).toMatchObject({ complete: true, damagedChunks: 1, lostTicks: chunks[2].indexes.length });
  expect(describeReport(report).join(' ')).toMatch(/Damaged parts that were skipped: 1/);
});

test('a page that the card cannot read is damage like any other', () => {
  const { path, outside } = soundLog();
  const [badAt, { readSync }] = [7 * PAGE, fs];
  const failing = vi.spyOn(fs, 'readSync').mockImplementation((fd, bytes, into, length, at) => {
    if (at < badAt + PAGE && at + length > badAt) throw Object.assign(new Error('i/o'), { code: 'EIO' });
    return readSync(fd, bytes, into, length, at);
  });
  syncBuiltinESMExports();
  onTestFinished(() => {
    failing.mockRestore();
    syncBuiltinESMExports();
  });
  expect(indexesIn(openLog(path))).toEqual(outside(badAt, badAt + PAGE));
});
