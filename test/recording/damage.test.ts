import fs, { readFileSync, writeFileSync } from 'node:fs';
import { syncBuiltinESMExports } from 'node:module';
import { beforeAll, expect, onTestFinished, test, vi } from 'vitest';
import { openLog } from '../../src/recording/reader.js';
import { describeReport } from '../../src/recording/report.js';
import { compress, decompress } from '../../src/recording/zstd.js';
import { Random } from '../../src/sim/random.js';
import { chunksOf, fly, replay, ticksOf, writeLog } from './support.js';

const PAGE = 4096;

let flight;
beforeAll(async () => {
  flight = await fly({ durationS: 3 });
});

/** A sound log, and the stretch of it that each chunk takes up. */
function soundLog() {
  const path = writeLog(flight, 60);
  const bytes = readFileSync(path);
  const chunks = chunksOf(path);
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
  writeFileSync(path, bytes.fill(0, chunks[2].from, chunks[2].from + 500));
  const report = replay(path);
  expect(report).toMatchObject({ complete: true, damagedChunks: 1, lostTicks: chunks[2].indexes.length });
  expect(describeReport(report).join(' ')).toMatch(/Damaged parts that were skipped: 1/);
});

test('wrong bytes anywhere in a compressed chunk lose that chunk at most, and never change a tick', () => {
  const entries = ticksOf(flight.entries).slice(-30);
  const path = writeLog({ ...flight, entries }, 10);
  const bytes = readFileSync(path);
  const { from, to } = chunksOf(path)[1];
  for (let at = from; at < to; at += at < from + 80 ? 1 : 7) {
    const damaged = Buffer.from(bytes);
    damaged[at] = random.between(0, 256);
    writeFileSync(path, damaged);
    const read = [...openLog(path).ticks()];
    expect(read, `at ${at}`).toEqual(read.length < 30 ? entries.toSpliced(10, 10) : entries);
  }
});

test.each([2n ** 26n - 1n, 2n ** 32n + 5n, 2n ** 64n - 1n])(
  'a chunk that claims to hold %d bytes is skipped',
  (size) => {
    const { path, bytes, chunks, outside } = soundLog();
    const { from } = chunks[2];
    bytes.writeBigUInt64LE(size, from + 25);
    writeFileSync(path, bytes);
    expect(indexesIn(openLog(path))).toEqual(outside(from, from + 1));
    expect(replay(path)).toMatchObject({ damagedChunks: 1, complete: true });
  },
);

test('a chunk is not unpacked past the size that it claims', () => {
  const bytes = Buffer.from(JSON.stringify(flight.entries.slice(-20)));
  expect(decompress(compress(bytes), bytes.length)).toEqual(bytes);
  expect(decompress(compress(bytes), bytes.length - 1)).toBeNull();
});

test('ticks that would shrink past belief are stored so that they still open', () => {
  const [tick] = ticksOf(flight.entries);
  const actions = [{ kind: 'mission', waypoints: Array(10_000).fill({ xM: 1, yM: 2 }) }];
  const entries = [{ ...tick, inputs: { ...tick.inputs, actions } }];
  expect([...openLog(writeLog({ ...flight, entries })).ticks()]).toEqual(entries);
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
