import { crc32 } from 'node:zlib';
import { McapChunkBuilder, McapRecordBuilder, type MetadataIndex } from '@mcap/core';
import type { ControlConfig } from '../control/config.js';
import { toDeg, wrapAngle } from '../control/math/scalar.js';
import { CheckpointPacker } from './checkpoint-lists.js';
import { stringifyExact } from './exact-json.js';
import { CARRIED_INPUTS, FORMAT_VERSION, headerCrc, SIGNATURE, TOPICS } from './format.js';
import type { Entry, LoggedTick, LogHeader, Topic } from './format.js';
import { SCHEMAS } from './schemas.js';
import { usableFixes, type EarthFix } from './track.js';
import { compress, COMPRESSION } from './zstd.js';

/** The footer's opcode, length and two offsets: the summary's CRC covers these too. */
const FOOTER_BYTES_BEFORE_CRC = 25;
/** No tick can be replayed without the header, so a spare is written once the log is this many pages past it. */
const SPARE_HEADER_AFTER_BYTES = 8 * 4096;

const NS_PER_S = 1_000_000_000n;
const toNs = (timeS: number): bigint => BigInt(Math.round(timeS * 1e9));

function writeTopics(records: McapRecordBuilder): void {
  TOPICS.forEach((topic, id) => {
    const { name, schema } = SCHEMAS[topic];
    records.writeSchema({
      id: id + 1,
      name,
      encoding: 'jsonschema',
      data: Buffer.from(JSON.stringify(schema)),
    });
  });
  TOPICS.forEach((topic, id) => {
    records.writeChannel({ id, schemaId: id + 1, topic, messageEncoding: 'json', metadata: new Map() });
  });
}

/**
 * Turns entries into the bytes of one MCAP file. The library's own writer cannot be told to end a chunk,
 * and that is what bounds the loss in a power cut.
 */
export class LogEncoder {
  private readonly records = new McapRecordBuilder();
  private readonly chunk = new McapChunkBuilder({});
  /** Kept as bytes, which take a fraction of the memory: there are 9,000 in an hour. */
  private readonly chunkIndexes = new McapRecordBuilder();
  private readonly chunks = { chunkCount: 0, messageStartTime: 0n, messageEndTime: 0n };
  private readonly metadata: Map<string, string>;
  private readonly metadataIndexes: MetadataIndex[] = [];
  private spareHeaderAt: bigint | null;
  private readonly counts = new Map<number, bigint>();
  private readonly lastInputs = new Map<string, string>();
  private readonly checkpoints = new CheckpointPacker();
  private readonly startedAtNs: bigint;
  private readonly config: ControlConfig;
  private takenBytes = 0;
  private dataCrc = 0;
  /** How much larger the file would be with no compression. */
  savedBytes = 0;

  constructor(header: LogHeader) {
    this.startedAtNs = BigInt(Date.parse(header.startedAt)) * 1_000_000n;
    this.config = header.control;
    this.records.writeMagic();
    this.records.writeHeader({ profile: '', library: `${SIGNATURE} ${header.version}` });
    const control = stringifyExact(header.control);
    const scenery = stringifyExact(header.scenery);
    this.metadata = new Map(
      Object.entries({
        format: String(FORMAT_VERSION),
        crc: headerCrc(header.rigText, control, scenery),
        ...header,
        stateVersion: String(header.stateVersion),
        control,
        scenery,
      }),
    );
    this.writeHeader();
    writeTopics(this.records);
    this.spareHeaderAt = this.offset() + BigInt(SPARE_HEADER_AFTER_BYTES);
  }

  /** Of the whole file so far. The chunk in hand is not yet compressed. */
  get sizeBytes(): number {
    return this.takenBytes + this.waitingBytes;
  }

  /** What the next `take` will give, before compression. */
  get waitingBytes(): number {
    return this.records.length + this.chunk.byteLength;
  }

  add(entry: Entry): void {
    const logTime = this.startedAtNs + toNs(entry.topic === '/tick' ? entry.inputs.timeS : entry.timeS);
    this.addMessage(entry.topic, entry.index, logTime, this.toJson(entry));
    if (entry.topic !== '/tick') return;
    for (const fix of usableFixes(this.config, entry.inputs))
      this.addMessage('/gps', entry.index, logTime, this.fixToJson(fix));
  }

  /** Ends the chunk, and gives the bytes to append to the file. */
  take(): Uint8Array {
    this.endChunk();
    if (this.spareHeaderAt !== null && this.offset() >= this.spareHeaderAt) {
      this.writeHeader();
      this.spareHeaderAt = null;
    }
    const bytes = this.records.buffer;
    this.records.reset();
    this.takenBytes += bytes.length;
    if (bytes.length > 0) this.dataCrc = crc32(bytes, this.dataCrc);
    return bytes;
  }

  /** The rest of the file, with its index. */
  finish(): Uint8Array {
    const data = this.take();
    const { records } = this;
    // Nothing but the summary may follow the end of the data.
    this.spareHeaderAt = null;
    records.writeDataEnd({ dataSectionCrc: this.dataCrc });
    const dataEnd = this.take();

    const summaryStart = this.offset();
    writeTopics(records);
    records.writeStatistics({
      messageCount: [...this.counts.values()].reduce((sum, count) => sum + count, 0n),
      schemaCount: TOPICS.length,
      channelCount: TOPICS.length,
      attachmentCount: 0,
      metadataCount: this.metadataIndexes.length,
      ...this.chunks,
      channelMessageCounts: this.counts,
    });
    for (const index of this.metadataIndexes) records.writeMetadataIndex(index);
    const indexes = Buffer.concat([records.buffer, this.chunkIndexes.buffer]);
    records.reset();
    const crcAt = indexes.length + FOOTER_BYTES_BEFORE_CRC;
    records.writeFooter({ summaryStart, summaryOffsetStart: 0n, summaryCrc: 0 });
    records.writeMagic();
    const summary = Buffer.concat([indexes, records.buffer]);
    summary.writeUInt32LE(crc32(summary.subarray(0, crcAt)), crcAt);
    return Buffer.concat([data, dataEnd, summary]);
  }

  private addMessage(topic: Topic, sequence: number, logTime: bigint, json: string): void {
    const channelId = TOPICS.indexOf(topic);
    this.chunk.addMessage({ channelId, sequence, logTime, publishTime: logTime, data: Buffer.from(json) });
    this.counts.set(channelId, (this.counts.get(channelId) ?? 0n) + 1n);
  }

  private writeHeader(): void {
    const offset = this.offset();
    const length = this.records.writeMetadata({ name: SIGNATURE, metadata: this.metadata });
    this.metadataIndexes.push({ name: SIGNATURE, offset, length });
  }

  private offset(): bigint {
    return BigInt(this.takenBytes + this.records.length);
  }

  private toJson(entry: Entry): string {
    switch (entry.topic) {
      case '/tick':
        return this.tickToJson(entry);
      case '/status':
        return stringifyExact({ timeS: entry.timeS, ...entry.status });
      case '/truth':
        return stringifyExact({ timeS: entry.timeS, ...entry.truth });
      case '/checkpoint':
        return stringifyExact({
          timeS: entry.timeS,
          state: stringifyExact(this.checkpoints.pack(entry.state, this.sizeBytes + this.savedBytes)),
        });
    }
  }

  private tickToJson({ inputs, command, events }: LoggedTick): string {
    let text = `{"inputs":{"timeS":${stringifyExact(inputs.timeS)}`;
    for (const name of CARRIED_INPUTS) {
      if (inputs[name] === undefined) continue;
      const part = stringifyExact(inputs[name]);
      if (part !== this.lastInputs.get(name)) text += `,"${name}":${part}`;
      this.lastInputs.set(name, part);
    }
    if (inputs.actions.length > 0) text += `,"actions":${stringifyExact(inputs.actions)}`;
    text += `},"command":${stringifyExact(command)}`;
    if (events.length > 0) text += `,"events":${stringifyExact(events)}`;
    return `${text}}`;
  }

  /** A foxglove.LocationFix. Height is not measured, and a covariance of type 0 is unknown. */
  private fixToJson({ place, capturedAtS }: EarthFix): string {
    const atNs = this.startedAtNs + toNs(capturedAtS);
    return JSON.stringify({
      timestamp: { sec: Number(atNs / NS_PER_S), nsec: Number(atNs % NS_PER_S) },
      frame_id: 'gps',
      latitude: toDeg(place.latRad),
      longitude: toDeg(wrapAngle(place.lonRad)),
      altitude: 0,
      position_covariance: Array<number>(9).fill(0),
      position_covariance_type: 0,
    });
  }

  private endChunk(): void {
    const { chunk, records } = this;
    if (chunk.numMessages === 0) return;
    const contents = chunk.buffer;
    const packed = compress(contents);
    const stored = packed ?? contents;
    this.savedBytes += contents.length - stored.length;
    const described = {
      messageStartTime: chunk.messageStartTime,
      messageEndTime: chunk.messageEndTime,
      uncompressedSize: BigInt(contents.length),
      compression: packed ? COMPRESSION : '',
    };
    const chunkStartOffset = this.offset();
    const chunkLength = records.writeChunk({
      ...described,
      uncompressedCrc: crc32(contents),
      records: stored,
    });
    const messageIndexOffsets = new Map<number, bigint>();
    let messageIndexLength = 0n;
    for (const index of chunk.indices) {
      messageIndexOffsets.set(index.channelId, this.offset());
      messageIndexLength += records.writeMessageIndex(index);
    }
    if (this.chunks.chunkCount++ === 0) this.chunks.messageStartTime = chunk.messageStartTime;
    this.chunks.messageEndTime = chunk.messageEndTime;
    this.chunkIndexes.writeChunkIndex({
      ...described,
      compressedSize: BigInt(stored.length),
      chunkStartOffset,
      chunkLength,
      messageIndexOffsets,
      messageIndexLength,
    });
    chunk.reset();
    // Each chunk's first tick is whole, so that a reader can begin at any chunk.
    this.lastInputs.clear();
  }
}
