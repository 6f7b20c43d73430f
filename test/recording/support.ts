import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import zstd from '@foxglove/wasm-zstd';
import { McapStreamReader } from '@mcap/core';
import { LogCollector, logHeader } from '../../src/recording/collector.js';
import { LogEncoder } from '../../src/recording/encoder.js';
import { loggedRig } from '../../src/recording/logged-rig.js';
import { openLog } from '../../src/recording/reader.js';
import { checkLog } from '../../src/recording/report.js';
import { launchOnWorkbench } from '../../src/sim/launch.js';
import { scratchDir } from '../support/cli.js';

/** Simulates, and gives what its log would hold. With no duration it runs to the scenario's end. */
export async function fly({ rig = 'boat', scenario = 'follow', actions, durationS }) {
  const sim = launchOnWorkbench({ rig, scenario, actions, seed: 3, onTick: (tick) => collector.add(tick) });
  const collector = new LogCollector(sim.craft.rig.control, () => undefined);
  if (durationS === undefined) sim.finish();
  else sim.advance(durationS);
  await sim.close();
  return { header: logHeader(sim.craft.rig), entries: collector.take() };
}

export function writeLog({ header, entries }, entriesPerChunk = 100) {
  const encoder = new LogEncoder(header);
  const parts = [];
  entries.forEach((entry, at) => {
    encoder.add(entry);
    if ((at + 1) % entriesPerChunk === 0) parts.push(encoder.take());
  });
  const path = join(scratchDir(), 'run.mcap');
  writeFileSync(path, Buffer.concat([...parts, encoder.finish()]));
  return path;
}

export function replay(path, whatIf) {
  const log = openLog(path);
  return checkLog(log, log.header && loggedRig(log.header, whatIf).control);
}

await zstd.isLoaded;
/** As Foxglove unpacks a chunk. */
export const decompressHandlers = { zstd: (bytes, size) => zstd.decompress(bytes, Number(size)) };

/** What the MCAP library reads from a whole file, with its CRCs checked. */
export function recordsOf(bytes) {
  const reader = new McapStreamReader({ validateCrcs: true, decompressHandlers });
  reader.append(bytes);
  const records = [];
  for (let record; (record = reader.nextRecord());) records.push(record);
  if (!reader.done()) throw new Error('The file ends early.');
  return records;
}

/** The fields in a log's messages that its own schemas leave out, or give another type. */
export function undeclaredIn(path) {
  const wrong = new Set();
  function check(value, schema, name) {
    const type = Array.isArray(value) ? 'array' : typeof value;
    const fits =
      value === null
        ? schema?.nullable
        : schema?.type === 'integer'
          ? Number.isInteger(value)
          : schema?.type === type;
    if (!fits) wrong.add(name);
    else if (type === 'array') for (const item of value) check(item, schema.items, `${name}[]`);
    else if (type === 'object')
      for (const key in value) check(value[key], schema.properties[key], `${name}.${key}`);
  }
  const [schemas, channels] = [new Map(), new Map()];
  for (const record of recordsOf(readFileSync(path))) {
    if (record.type === 'Schema') schemas.set(record.id, JSON.parse(Buffer.from(record.data)));
    if (record.type === 'Channel') channels.set(record.id, record);
    if (record.type !== 'Message') continue;
    const { schemaId, topic } = channels.get(record.channelId);
    check(JSON.parse(Buffer.from(record.data)), schemas.get(schemaId), topic);
  }
  return [...wrong];
}

/** Where each chunk lies in the file, and the numbers of its ticks. */
export function chunksOf(path) {
  const bytes = readFileSync(path);
  return [...openLog(path).chunks()].map(({ offset, entries }) => ({
    from: offset,
    to: offset + 9 + Number(bytes.readBigUInt64LE(offset + 1)),
    indexes: ticksOf(entries).map(({ index }) => index),
  }));
}

export const ticksOf = (entries) => entries.filter(({ topic }) => topic === '/tick');
