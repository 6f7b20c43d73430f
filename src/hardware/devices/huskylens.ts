// DFRobot's first-generation HuskyLens, finding colours or tags. The packets are those of "HUSKYLENS Protocol".
import type { CameraFrame } from '../../control/inputs.js';
import type { TrackerConfig } from '../config.js';
import { joinBytes, sumOf, uint16LE } from './bytes.js';
import { type Channel, i2cChannel, serialChannel } from './channel.js';
import type { DeviceContext, TrackerDriver } from './driver.js';
import { FrameClock } from './frame-clock.js';
import { NoAnswer } from './i2c-context.js';
import type { ImageSize, PixelBlock } from './optics.js';
import { RangeFinder } from './range-finder.js';
import type { Steps } from './steps.js';

type Device = DeviceContext<TrackerConfig, CameraFrame>;

const PICTURE: ImageSize = { widthPx: 320, heightPx: 240 };
const FRAME_S = 1 / 30;

const HEADER = [0x55, 0xaa, 0x11];
const COMMAND = { learntBlocks: 0x24, blocksById: 0x27, knock: 0x2c, setAlgorithm: 0x2d };
const REPLY = { info: 0x29, block: 0x2a, ok: 0x2e };
const ALGORITHM = { colour: 4, tag: 5 };
const DATA_AT = 5;
const RESULT_DATA_BYTES = 10;
// The size of a result, and of the pieces in which the maker's library reads I2C.
const PIECE_BYTES = 16;

const PERIOD_S = 0.03;
// One answer takes about three pieces, and stock Firmata has room for 40 a second beside the gyro.
const SLOW_PERIOD_S = 0.08;
// The maker's library waits this long for each packet.
const PACKET_TIMEOUT_S = 0.1;
const NOT_READY_S = 0.004;
const BOOT_RETRY_S = 0.1;
// Its dial changes the algorithm, and what the others find must never be taken for a marker.
const SET_AGAIN_S = 2;
// Loading an algorithm can take a second, with no pictures meanwhile.
const SET_TIMEOUT_S = 2.5;
// A camera that pauses for longer than this would stop the thrusters each time that its algorithm was set.
const BRIEF_PAUSE_S = 0.15;
const MAX_RESULTS = 32;
const MAX_BAD_REPLIES = 3;

function request(command: number, word?: number): number[] {
  const data = word === undefined ? [] : [word & 0xff, word >> 8];
  const bytes = [...HEADER, data.length, command, ...data];
  return [...bytes, sumOf(bytes, 0, bytes.length) & 0xff];
}

/** The packets that answer one request, picked out from the filler between them. */
class Answer {
  constructor(
    private readonly device: Device,
    private readonly channel: Channel,
    private unread: Uint8Array,
  ) {}

  /** The next packet's data. Null if it is of another kind, or if no valid packet comes in time. */
  *next(command: number): Steps<Uint8Array | null> {
    const { device, channel } = this;
    const deadlineS = device.nowS() + PACKET_TIMEOUT_S;
    for (;;) {
      const packet = this.take();
      if (packet) return packet[DATA_AT - 1] === command ? packet.subarray(DATA_AT, -1) : null;
      if (device.nowS() > deadlineS) return null;
      if (this.unread.length === 0) yield* device.sleep(NOT_READY_S);
      const more = yield* channel.more(PIECE_BYTES);
      if (more.length === 0) return null;
      this.unread = joinBytes(this.unread, more);
    }
  }

  /** Waits out a slow command, past "busy" and silence. It asks nothing, since that could start the command again. */
  *isDone(timeoutS: number, onOverdue: () => void): Steps<boolean> {
    const { device, channel } = this;
    const startS = device.nowS();
    for (;;) {
      for (let packet = this.take(); packet; packet = this.take())
        if (packet[DATA_AT - 1] === REPLY.ok) return true;
      const waitedS = device.nowS() - startS;
      if (waitedS > timeoutS) return false;
      const overdue = waitedS > PACKET_TIMEOUT_S;
      if (overdue) onOverdue();
      if (this.unread.length === 0) yield* device.sleep(overdue ? SLOW_PERIOD_S : NOT_READY_S);
      try {
        this.unread = joinBytes(this.unread, yield* channel.listen(PIECE_BYTES));
      } catch (error) {
        // A camera that is busy may not even acknowledge its address.
        if (!(error instanceof NoAnswer)) throw error;
        this.unread = new Uint8Array(0);
      }
    }
  }

  private take(): Uint8Array | null {
    for (; this.unread.length > 0; this.unread = this.unread.subarray(1)) {
      const { unread } = this;
      const dataBytes = unread[HEADER.length] ?? 0;
      if (dataBytes > RESULT_DATA_BYTES || HEADER.some((byte, i) => (unread[i] ?? byte) !== byte)) continue;
      const sumAt = DATA_AT + dataBytes;
      if (unread.length <= sumAt) return null;
      if ((sumOf(unread, 0, sumAt) & 0xff) !== unread[sumAt]) continue;
      this.unread = unread.subarray(sumAt + 1);
      return unread.subarray(0, sumAt + 1);
    }
    return null;
  }
}

function* answersKnock(device: Device, channel: Channel): Steps<boolean> {
  const { bytes } = yield* channel.ask(request(COMMAND.knock), PIECE_BYTES);
  return (yield* new Answer(device, channel, bytes).next(REPLY.ok)) !== null;
}

function* setAlgorithm(device: Device, channel: Channel): Steps {
  const { algorithm } = device.config;
  const { bytes } = yield* channel.ask(request(COMMAND.setAlgorithm, ALGORITHM[algorithm]), PIECE_BYTES);
  const overdue = () => device.report(`Waiting for the HuskyLens to change to ${algorithm} recognition.`);
  if (!(yield* new Answer(device, channel, bytes).isDone(SET_TIMEOUT_S, overdue))) throw brokenAnswers();
}

const brokenAnswers = (): Error =>
  new Error('The HuskyLens gives broken answers or none: check its wiring and its power supply.');

interface Results {
  readonly frameNumber: number;
  /** How many ids the running algorithm has been taught. */
  readonly learntCount: number;
  readonly blocks: PixelBlock[];
}

function* readResults(answer: Answer): Steps<Results | null> {
  const info = yield* answer.next(REPLY.info);
  if (info?.length !== RESULT_DATA_BYTES || uint16LE(info, 0) > MAX_RESULTS) return null;
  const blocks: PixelBlock[] = [];
  while (blocks.length < uint16LE(info, 0)) {
    const data = yield* answer.next(REPLY.block);
    if (data?.length !== RESULT_DATA_BYTES) return null;
    blocks.push({
      xPx: uint16LE(data, 0),
      yPx: uint16LE(data, 2),
      widthPx: uint16LE(data, 4),
      heightPx: uint16LE(data, 6),
      id: uint16LE(data, 8),
    });
  }
  return { frameNumber: uint16LE(info, 4), learntCount: uint16LE(info, 2), blocks };
}

function* run(device: Device, channel: Channel, periodS: number): Steps {
  const { config } = device;
  while (!(yield* answersKnock(device, channel))) yield* device.sleep(BOOT_RETRY_S);
  device.found('HuskyLens');

  const [first, second] = config.markers;
  const wanted = first && !second ? request(COMMAND.blocksById, first.id) : request(COMMAND.learntBlocks);
  const nextAnswer = channel.repeat(wanted, PIECE_BYTES, periodS);
  const frames = new FrameClock(FRAME_S);
  const ranges = new RangeFinder(PICTURE, config);
  let setAtS = -Infinity;
  let setIsDue = true;
  /** How long the camera gave no pictures when its algorithm was last set; null until they resume. */
  let pauseS: number | null = null;
  let learntCount: number | null = null;
  let lastNumber: number | null = null;
  for (let badReplies = 0; badReplies < MAX_BAD_REPLIES;) {
    const setIsCheap = pauseS !== null && pauseS < BRIEF_PAUSE_S;
    if (setIsDue || (setIsCheap && device.nowS() - setAtS > SET_AGAIN_S)) {
      setAtS = device.nowS();
      yield* setAlgorithm(device, channel);
      setIsDue = false;
      pauseS = learntCount = null;
    }
    const { bytes, atS } = yield* nextAnswer();
    const results = yield* readResults(new Answer(device, channel, bytes));
    badReplies = results ? 0 : badReplies + 1;
    if (!results) continue;
    // Each algorithm has ids of its own, so another count of them is a sign that the dial was turned.
    learntCount ??= results.learntCount;
    setIsDue = results.learntCount !== learntCount;
    if (setIsDue) continue;
    // It answers with the same picture for as long as it has no other, and only the number shows that.
    const newFrames = (results.frameNumber - (lastNumber ?? results.frameNumber)) & 0xffff;
    if (newFrames === 0) frames.nothingNew(atS);
    else {
      pauseS ??= atS - setAtS;
      const sightings = ranges.sightingsOf(results.blocks, atS);
      device.emit({ capturedAtS: frames.newFrame(atS, newFrames) - config.delayS, sightings });
    }
    lastNumber = results.frameNumber;
  }
  throw brokenAnswers();
}

export const huskyLens: TrackerDriver = {
  name: 'HuskyLens',
  hint: 'Its protocol type, under General Settings in its menu, must match the way that it is wired.',
  i2c: {
    addresses: [0x32],
    // A request on the board's timer could come before the last was answered, which it refuses.
    run: (device) =>
      run(device, i2cChannel(device, { timedByBoard: false }), device.slow ? SLOW_PERIOD_S : PERIOD_S),
  },
  serial: { baud: 9600, run: (device) => run(device, serialChannel(device), PERIOD_S) },
};
