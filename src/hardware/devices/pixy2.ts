// Charmed Labs' Pixy2, finding colour blocks. The packets are those of its protocol reference.
import type { CameraFrame } from '../../control/inputs.js';
import type { TrackerConfig } from '../config.js';
import { sumOf, uint16LE } from './bytes.js';
import { type Channel, i2cChannel, readUpTo, serialChannel } from './channel.js';
import type { DeviceContext, TrackerDriver } from './driver.js';
import { FrameClock } from './frame-clock.js';
import type { ImageSize, PixelBlock } from './optics.js';
import { RangeFinder } from './range-finder.js';
import type { Steps } from './steps.js';

type Device = DeviceContext<TrackerConfig, CameraFrame>;

const PICTURE: ImageSize = { widthPx: 316, heightPx: 208 };
const FRAME_S = 1 / 60;

const TYPE = { error: 0x03, getVersion: 0x0e, version: 0x0f, getBlocks: 0x20, blocks: 0x21 };
const ERROR = { busy: 0xfe, buttonHeld: 0xfb, changingProgram: 0xfa };
const HEADER_BYTES = 6;
const VERSION_BYTES = 16;
const BLOCK_BYTES = 14;
const LAST_SIGNATURE = 7;

// Every third gyro reading, and so a little faster than the frames: none is missed, and their timing shows.
const FAST = { periodS: 0.015, maxBlocks: 4, restS: 0 };
// Stock Firmata's link has room for one block at 30 Hz beside the gyro; a second is paid for by a rest.
const SLOW = { periodS: 0.032, maxBlocks: 2, restS: 0.02 };

const BOOT_RETRY_S = 0.1;
const MAX_BAD_REPLIES = 8;

interface Packet {
  readonly type: number;
  readonly payload: Uint8Array;
}

const request = (type: number, ...payload: number[]): number[] => [
  0xae,
  0xc1,
  type,
  payload.length,
  ...payload,
];

/** Null for an answer that is empty, cut off, longer than was asked for, or fails its checksum. */
function* readPacket(channel: Channel, start: Uint8Array, maxPayloadBytes: number): Steps<Packet | null> {
  let bytes = yield* readUpTo(channel, start, HEADER_BYTES);
  // On I2C the camera may send a filler byte or two before its answer is ready.
  const syncAt = bytes.indexOf(0xaf);
  if (syncAt < 0) return null;
  if (syncAt > 0) bytes = yield* readUpTo(channel, bytes.subarray(syncAt), HEADER_BYTES);
  const type = bytes[2] ?? 0;
  const end = HEADER_BYTES + (bytes[3] ?? 0);
  if (bytes[1] !== 0xc1 || end > HEADER_BYTES + maxPayloadBytes) return null;
  bytes = yield* readUpTo(channel, bytes, end);
  if (bytes.length < end || sumOf(bytes, HEADER_BYTES, end) !== uint16LE(bytes, 4)) return null;
  // A view of so small an array costs more than a copy.
  return { type, payload: bytes.slice(HEADER_BYTES, end) };
}

function blocksOf(payload: Uint8Array): PixelBlock[] {
  const blocks: PixelBlock[] = [];
  for (let at = 0; at < payload.length; at += BLOCK_BYTES) {
    const signature = uint16LE(payload, at);
    blocks.push({
      // A colour code has one octal digit for each of its colours, and PixyMon shows those digits.
      id: signature > LAST_SIGNATURE ? Number(signature.toString(8)) : signature,
      xPx: uint16LE(payload, at + 2),
      yPx: uint16LE(payload, at + 4),
      widthPx: uint16LE(payload, at + 6),
      heightPx: uint16LE(payload, at + 8),
    });
  }
  return blocks;
}

function* awaitBoot(device: Device, channel: Channel): Steps {
  for (;;) {
    const { bytes } = yield* channel.ask(request(TYPE.getVersion), HEADER_BYTES + VERSION_BYTES);
    const packet = yield* readPacket(channel, bytes, VERSION_BYTES);
    if (packet?.type === TYPE.version) {
      device.found(
        `Pixy2 (firmware ${packet.payload[2] ?? 0}.${packet.payload[3] ?? 0}.${uint16LE(packet.payload, 4)})`,
      );
      return;
    }
    yield* device.sleep(BOOT_RETRY_S);
  }
}

function* run(device: Device, channel: Channel, { periodS, maxBlocks, restS }: typeof FAST): Steps {
  const { config } = device;
  yield* awaitBoot(device, channel);

  // One bit for each signature, and the last for all colour codes.
  const wanted = config.markers.reduce((mask, { id }) => mask | (1 << Math.min(id - 1, LAST_SIGNATURE)), 0);
  const nextAnswer = channel.repeat(
    request(TYPE.getBlocks, wanted & 0xff, maxBlocks),
    HEADER_BYTES + BLOCK_BYTES,
    periodS,
  );
  const frames = new FrameClock(FRAME_S);
  const ranges = new RangeFinder(PICTURE, config);
  for (let badReplies = 0; badReplies < MAX_BAD_REPLIES;) {
    const { bytes, atS } = yield* nextAnswer();
    const packet = yield* readPacket(channel, bytes, maxBlocks * BLOCK_BYTES);
    const error = packet?.type === TYPE.error ? packet.payload[0] : null;
    if (packet?.type === TYPE.blocks && packet.payload.length % BLOCK_BYTES === 0) {
      badReplies = 0;
      const sightings = ranges.sightingsOf(blocksOf(packet.payload), atS);
      device.emit({ capturedAtS: frames.newFrame(atS) - config.delayS, sightings });
      if (packet.payload.length > BLOCK_BYTES && restS > 0) yield* device.sleep(restS);
    } else if (error === ERROR.busy || error === ERROR.changingProgram) frames.nothingNew(atS);
    else if (error === ERROR.buttonHeld)
      device.report('The Pixy2 is being taught by its button: finish that first.');
    else badReplies++;
  }
  const slower =
    config.connection.kind === 'i2c' ? ' If this keeps happening, lower board.i2c_khz in the rig file.' : '';
  throw new Error(
    `The Pixy2 gives broken answers or none: check its wiring, and keep it away from the motor leads.${slower}`,
  );
}

export const pixy2: TrackerDriver = {
  name: 'Pixy2',
  silenceS: 0.3,
  hint: 'It leaves the factory set to SPI: choose I2C or UART in PixyMon.',
  i2c: {
    addresses: [0x54],
    run: (device) =>
      run(device, i2cChannel(device, { timedByBoard: !device.slow }), device.slow ? SLOW : FAST),
  },
  serial: { baud: 19200, run: (device) => run(device, serialChannel(device), FAST) },
};
