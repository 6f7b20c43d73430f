import { readFileSync, statSync, truncateSync, writeFileSync } from 'node:fs';
import { McapIndexedReader, TempBuffer } from '@mcap/core';
import { beforeAll, describe, expect, test } from 'vitest';
import { z } from 'zod';
import { setKeys } from '../../src/config/edit.js';
import { loadRig, parseRig, PRESETS } from '../../src/config/rig.js';
import { loggedRig } from '../../src/recording/logged-rig.js';
import { openLog } from '../../src/recording/reader.js';
import { describeReport } from '../../src/recording/report.js';
import { builtInScenarios } from '../../src/sim/scenario/load.js';
import {
  chunksOf,
  decompressHandlers,
  fly,
  recordsOf,
  replay,
  ticksOf,
  undeclaredIn,
  writeLog,
} from './support.js';

// TWINHELM_WHOLE_REPLAYS=1 flies each scenario to its end, on every preset.
const WHOLE = Boolean(process.env.TWINHELM_WHOLE_REPLAYS);

let flight;
beforeAll(async () => {
  flight = await fly({ durationS: 13 });
});

const OWN_RIGS = { track: ['desk-turret'], table: ['small-table'], 'table-path': ['small-table'] };
const flights = builtInScenarios().flatMap(({ name }, at) =>
  (OWN_RIGS[name] ?? (WHOLE ? PRESETS : [PRESETS[at % PRESETS.length]])).map((rig) => [name, rig]),
);
test.each(flights)(
  '%s on the %s replays with no mismatch, and declares every field',
  async (scenario, rig) => {
    const flown = await fly({ rig, scenario, durationS: WHOLE ? undefined : 4.5 });
    const ticks = ticksOf(flown.entries);
    expect(ticks.some(({ command }) => command.armed)).toBe(true);
    const path = writeLog(flown);
    expect(undeclaredIn(path)).toEqual([]);
    expect(replay(path)).toMatchObject({
      ticks: ticks.length,
      mismatches: 0,
      uncheckedTicks: 0,
      complete: true,
    });
  },
);

test('a log gives back the very ticks that went in', () => {
  expect([...openLog(writeLog(flight)).ticks()]).toEqual(ticksOf(flight.entries));
});

describe('what if', () => {
  const boatWith = (changes) => parseRig(setKeys(loadRig('boat').text, changes));

  test('a changed gain gives mismatches, and a checkpoint does not hide them', () => {
    const report = replay(writeLog(flight), boatWith({ 'gains.yaw_rate': 1.01 }));
    expect(report.mismatches).toBeGreaterThan(1000);
    expect(report.largestThrottleError).toBeGreaterThan(0);
    expect(describeReport(report)[1]).toMatch(
      /^The first mismatch is at \d.* (left|right) was .* and is now/,
    );
  });

  test('keeps what a flag changed after the file was read, unless the other rig changes it too', () => {
    const { control } = flight.header;
    const shape = { kind: 'waypoints', waypoints: [{ x: 1, y: 2 }], origin: null };
    const used = {
      ...control,
      path: { ...control.path, shape },
      follow: { ...control.follow, standoffM: 3 },
    };
    const header = { ...flight.header, control: used };
    expect(loggedRig(header).control).toEqual(used);
    expect(loggedRig(header, boatWith({ 'follow.standoff_m': 2 })).control).toMatchObject({
      path: { shape },
      follow: { standoffM: 2 },
    });
  });

  test('a setting that is newer than the log gets its default', () => {
    const control = { ...flight.header.control, gains: { heading: 1 }, retired: 4 };
    expect(loggedRig({ ...flight.header, control }).control).toEqual(flight.header.control);
  });
});

describe('a complete log', () => {
  test('passes the indexed reader with CRC checks, and every message fits its schema', async () => {
    const reader = await McapIndexedReader.Initialize({
      readable: new TempBuffer(readFileSync(writeLog(flight))),
      decompressHandlers,
    });
    const schemas = new Map(
      [...reader.schemasById].map(([id, { data }]) => [
        id,
        z.fromJSONSchema(JSON.parse(Buffer.from(data).toString()), { defaultTarget: 'openapi-3.0' }),
      ]),
    );
    const counts = {};
    for await (const { channelId, data } of reader.readMessages({ validateCrcs: true })) {
      const { topic, schemaId, messageEncoding } = reader.channelsById.get(channelId);
      expect(messageEncoding).toBe('json');
      schemas.get(schemaId).parse(JSON.parse(Buffer.from(data).toString()));
      counts[topic] = (counts[topic] ?? 0) + 1;
    }
    expect(counts).toMatchObject({ '/tick': ticksOf(flight.entries).length, '/checkpoint': 1 });
    expect(reader.statistics.messageCount).toBe(BigInt(flight.entries.length));
    const { metadata } = (await reader.readMetadata().next()).value;
    expect(Object.fromEntries(metadata)).toMatchObject({ format: '2', rigText: flight.header.rigText });
  });

  test('passes the stream reader', () => {
    const records = recordsOf(readFileSync(writeLog(flight)));
    expect(records.filter(({ type }) => type === 'Message')).toHaveLength(flight.entries.length);
  });
});

describe('a broken log', () => {
  test('cut at any byte, replays each chunk that lies wholly before the cut', () => {
    const entries = ticksOf(flight.entries).slice(0, 5);
    const path = writeLog({ ...flight, entries }, 3);
    const bytes = readFileSync(path);
    const tickEnds = chunksOf(path).flatMap(({ to, indexes }) => indexes.map(() => to));
    expect(tickEnds).toHaveLength(5);
    const wrong = [];
    for (let size = bytes.length - 1; size > 0; size--) {
      truncateSync(path, size);
      const whole = tickEnds.filter((end) => end <= size).length;
      if ([...openLog(path).ticks()].length !== whole) wrong.push(size);
      if (size % 500 === 0) expect(replay(path)).toMatchObject({ ticks: whole, mismatches: 0 });
    }
    expect(wrong).toEqual([]);
  });

  test('that ends in bytes which were never written replays up to them', () => {
    const path = writeLog(flight);
    const half = Math.floor(statSync(path).size / 2);
    truncateSync(path, half);
    const cut = replay(path);
    expect(describeReport(cut).at(-1)).toMatch(/cut off/);
    for (const zeros of [300, 1_000_000]) {
      truncateSync(path, half + zeros);
      const report = replay(path);
      expect(report).toMatchObject({ mismatches: 0, complete: false });
      expect(report.ticks).toBeGreaterThan(cut.ticks - 100);
    }
  });

  test('with one wrong byte loses that chunk, and is checked again from the next checkpoint', () => {
    const path = writeLog(flight);
    const bytes = readFileSync(path);
    const { index } = flight.entries.find(({ inputs }) => inputs?.timeS >= 7);
    bytes[chunksOf(path).find(({ indexes }) => indexes.includes(index)).from + 2000] ^= 1;
    writeFileSync(path, bytes);
    const report = replay(path);
    expect(report).toMatchObject({ mismatches: 0, damagedChunks: 1, complete: true });
    expect(report.ticks + report.lostTicks).toBe(ticksOf(flight.entries).length);
    expect(report.uncheckedTicks / 200).toBeCloseTo(2.7, 0);
  });

  const withGap = () => {
    const resumeAt = flight.entries.findIndex(({ topic }) => topic === '/checkpoint');
    return flight.entries.toSpliced(resumeAt - 400, 400);
  };

  test('with a gap says how many ticks are lost, and goes on from the checkpoint', () => {
    const entries = withGap();
    const lostTicks = ticksOf(flight.entries).length - ticksOf(entries).length;
    const report = replay(writeLog({ ...flight, entries }));
    expect(report).toMatchObject({ mismatches: 0, uncheckedTicks: 0, lostTicks });
    expect(describeReport(report)).toContain(`${lostTicks} ticks are missing from the middle of the log.`);
  });

  test('from another release uses its checkpoints if the state has the same version', () => {
    const report = replay(writeLog({ header: { ...flight.header, version: '0.0.1' }, entries: withGap() }));
    expect(report).toMatchObject({ mismatches: 0, uncheckedTicks: 0 });
  });

  test('with another version of the state does not trust that state, and says what went unchecked', () => {
    const entries = withGap().map((entry) => (entry.state ? { ...entry, state: { other: 'shape' } } : entry));
    const report = replay(
      writeLog({ header: { ...flight.header, version: '0.0.1', stateVersion: 1 }, entries }),
    );
    expect(report.mismatches).toBe(0);
    expect(report.uncheckedTicks / 200).toBeCloseTo(3, 0);
    expect(describeReport(report).join(' ')).toMatch(/could not be compared. twinhelm 0.0.1 can/);
  });
});
