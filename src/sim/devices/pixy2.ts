import type { TrackerConfig } from '../../hardware/config.js';
import { Camera, type SimCameraFrame } from './camera.js';
import type { SensorFault } from './faults.js';
import type { Blob } from './lens.js';
import { type SimSensorParts, byteSum } from './parts.js';
import type { Responder } from './responder.js';

const GET_RESOLUTION = 0x0c;
const GET_VERSION = 0x0e;
const GET_BLOCKS = 0x20;
const ERROR = 0x03;
const BUSY = 0xfe;
const INVALID = 0xfd;
const UNKNOWN = 0xfc;
// Hardware 0x2200, firmware 3.0.10, "general".
const VERSION = [0x00, 0x22, 3, 0, 10, 0, ...Buffer.from('general'), 0, 0, 0];
const RESOLUTION = [0x3c, 0x01, 0xd0, 0x00];

const BOOT_S = 1;
const MAX_BLOCKS = 18;
// With the default filtering a block is reported after 48 ms, and stays for 24 ms after it has gone.
const APPEAR_FRAMES = 3;
const LINGER_FRAMES = 2;

interface BlockTrack {
  blob: Blob;
  readonly index: number;
  age: number;
  missed: number;
}

function packet(type: number, payload: readonly number[]): number[] {
  const sum = byteSum(payload);
  return [0xaf, 0xc1, type, payload.length, sum & 0xff, sum >> 8, ...payload];
}

export class SimPixy2 implements Responder {
  readonly filler = 0x80;
  // It answers from its interrupt handler.
  readonly answerS = 0;
  private readonly camera: Camera;
  private readonly tracks = new Map<number, BlockTrack>();
  private nextIndex = 0;
  private request: number[] = [];
  private fetched: SimCameraFrame | null = null;
  private bootedAtS: number;

  constructor(
    private readonly parts: SimSensorParts,
    { horizontalFovRad }: TrackerConfig,
  ) {
    this.bootedAtS = parts.clock.nowS() + BOOT_S;
    this.camera = new Camera(parts, { widthPx: 316, heightPx: 208, horizontalFovRad }, 60, {
      refine: (blobs) => this.track(blobs),
    });
  }

  receive(byte: number): number[] | null {
    if (this.request.length === 1 && byte !== 0xc1) this.request = [];
    const { request } = this;
    if (request.length > 0 || byte === 0xae || byte === 0xaf) request.push(byte);
    const checked = request[0] === 0xaf;
    const headerBytes = checked ? 6 : 4;
    if (request.length < headerBytes + (request[3] ?? 0)) return null;
    this.request = [];
    const payload = request.slice(headerBytes);
    if (checked && byteSum(payload) !== (request[4] ?? 0) + 256 * (request[5] ?? 0)) return [];
    return this.camera.spoil(this.answer(request[2] ?? 0, payload));
  }

  setFault(fault: SensorFault | null): void {
    if (this.camera.fault === 'absent') this.bootedAtS = this.parts.clock.nowS() + BOOT_S;
    this.camera.fault = fault;
  }

  close(): void {
    this.camera.close();
  }

  private answer(type: number, payload: readonly number[]): number[] {
    if (this.parts.clock.nowS() < this.bootedAtS) return packet(ERROR, [BUSY]);
    if (type === GET_VERSION) return packet(type + 1, VERSION);
    if (type === GET_RESOLUTION) return packet(type + 1, RESOLUTION);
    if (type !== GET_BLOCKS) return packet(ERROR, [UNKNOWN]);
    if (payload.length !== 2 || payload[0] === 0) return packet(ERROR, [INVALID]);
    const frame = this.camera.latest();
    if (!frame || frame === this.fetched) return packet(ERROR, [BUSY]);
    this.fetched = frame;

    let room = Math.min(payload[1] ?? 0, MAX_BLOCKS);
    const blocks: number[] = [];
    for (const { id, key, xPx, yPx, widthPx, heightPx } of frame.blobs) {
      const signature = id > 7 ? parseInt(String(id), 8) : id;
      if (!((payload[0] ?? 0) & (1 << Math.min(id - 1, 7))) || room-- <= 0) continue;
      const track = this.tracks.get(key);
      for (const word of [signature, xPx, yPx, widthPx, heightPx, 0]) blocks.push(word & 0xff, word >> 8);
      blocks.push(track?.index ?? 0, Math.min(track?.age ?? 255, 255));
    }
    return packet(type + 1, blocks);
  }

  private track(blobs: readonly Blob[]): Blob[] {
    const { tracks } = this;
    for (const track of tracks.values()) track.missed++;
    for (const blob of blobs) {
      const track = tracks.get(blob.key);
      if (track) {
        track.blob = blob;
        track.missed = 0;
      } else tracks.set(blob.key, { blob, index: this.nextIndex++ & 0xff, age: 0, missed: 0 });
    }
    const reported: Blob[] = [];
    for (const track of tracks.values()) {
      const established = track.age++ >= APPEAR_FRAMES;
      if (track.missed > (established ? LINGER_FRAMES : 0)) tracks.delete(track.blob.key);
      else if (established) reported.push(track.blob);
    }
    return reported;
  }
}
