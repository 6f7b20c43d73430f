import { FrameParser, type FrameReader, FrameWriter } from './frame.js';
import {
  type BoardSetup,
  type HostMessage,
  type I2cJob,
  LIMITS,
  type ServoSetup,
  SPARE_MODES,
  type SpareSetup,
} from './messages.js';

const ID = { hello: 1, configure: 2, command: 3, transfer: 4, poll: 5, stopPoll: 6, declare: 7 } as const;

const writer = new FrameWriter();

export function encodeHostMessage(message: HostMessage): Uint8Array {
  switch (message.kind) {
    case 'command':
      writer.begin(ID.command).u16(message.session).u32(message.counter).u32(message.echoUs);
      writer.u8(message.armKey).u16(message.leftUs).u16(message.rightUs);
      writer.u16(message.panUs).u16(message.tiltUs).u8(message.indicators);
      if (message.spareLevels !== undefined) writer.u16(message.spareLevels);
      return writer.end();
    case 'hello':
      return writer.begin(ID.hello).u8(message.tag).end();
    case 'configure':
      writer.begin(ID.configure).u16(message.session);
      return writeSetup(message.setup).end();
    case 'transfer':
      writer.begin(ID.transfer).u16(message.session);
      return writeJob(message).end();
    case 'poll':
      writer.begin(ID.poll).u16(message.session).u8(message.slot).u32(Math.round(message.periodUs));
      return writeJob(message).end();
    case 'stop-poll':
      return writer.begin(ID.stopPoll).u16(message.session).u8(message.slot).end();
    case 'declare':
      writer.begin(ID.declare).u16(message.session);
      for (const { pin, mode } of message.pins) writer.u8(pin).u8(SPARE_MODES.indexOf(mode));
      return writer.end();
  }
}

function writeSetup(setup: BoardSetup): FrameWriter {
  const { escs } = setup;
  writer.u8(escs.leftPin).u8(escs.rightPin);
  writer.u16(escs.minUs).u16(escs.stopUs).u16(escs.maxUs).u16(escs.pulseHz);
  for (const servo of [setup.pan, setup.tilt]) {
    writer.u8(servo.pin).u16(servo.minUs).u16(servo.parkUs).u16(servo.maxUs);
  }
  writer.optional(setup.killPin);
  for (let i = 0; i < LIMITS.indicators; i++) writer.optional(setup.indicatorPins[i]);
  for (let i = 0; i < LIMITS.analogChannels; i++) writer.optional(setup.analogChannels[i]);
  return writer.u16(setup.i2cKhz).u8(Number(setup.watchdogMayReset));
}

const writeJob = (job: I2cJob) =>
  writer.u8(job.tag).u8(job.address).u8(job.readLength).u8(job.pauseUs).bytes(job.write);

function decode(r: FrameReader): HostMessage | null {
  switch (r.id) {
    case ID.command:
      return {
        kind: 'command',
        session: r.u16(),
        counter: r.u32(),
        echoUs: r.u32(),
        armKey: r.u8(),
        leftUs: r.u16(),
        rightUs: r.u16(),
        panUs: r.u16(),
        tiltUs: r.u16(),
        indicators: r.u8(),
        ...(r.remaining > 0 && { spareLevels: r.u16() }),
      };
    case ID.hello:
      return { kind: 'hello', tag: r.u8() };
    case ID.configure:
      return { kind: 'configure', session: r.u16(), setup: readSetup(r) };
    case ID.transfer:
      return { kind: 'transfer', session: r.u16(), ...readJob(r) };
    case ID.poll:
      return { kind: 'poll', session: r.u16(), slot: r.u8(), periodUs: r.u32(), ...readJob(r) };
    case ID.stopPoll:
      return { kind: 'stop-poll', session: r.u16(), slot: r.u8() };
    case ID.declare:
      return readDeclaration(r);
    default:
      return null;
  }
}

function readDeclaration(r: FrameReader): HostMessage | null {
  const session = r.u16();
  const pins: SpareSetup[] = [];
  do {
    const pin = r.u8();
    const mode = SPARE_MODES[r.u8()];
    if (!mode) return null;
    pins.push({ pin, mode });
  } while (r.remaining > 0 && pins.length < LIMITS.sparePins);
  return { kind: 'declare', session, pins };
}

function readSetup(r: FrameReader): BoardSetup {
  const servo = (): ServoSetup => ({ pin: r.u8(), minUs: r.u16(), parkUs: r.u16(), maxUs: r.u16() });
  const list = (length: number) => Array.from({ length }, () => r.optional());
  return {
    escs: {
      leftPin: r.u8(),
      rightPin: r.u8(),
      minUs: r.u16(),
      stopUs: r.u16(),
      maxUs: r.u16(),
      pulseHz: r.u16(),
    },
    pan: servo(),
    tilt: servo(),
    killPin: r.optional(),
    indicatorPins: list(LIMITS.indicators),
    analogChannels: list(LIMITS.analogChannels).filter((channel) => channel !== null),
    i2cKhz: r.u16(),
    watchdogMayReset: r.u8() !== 0,
  };
}

const readJob = (r: FrameReader) => ({
  tag: r.u8(),
  address: r.u8(),
  readLength: r.u8(),
  pauseUs: r.u8(),
  write: Array.from(r.rest()),
});

/** For the board's end of the link. */
export const hostMessageParser = (
  onMessage: (message: HostMessage) => void,
  onFirmata?: (bytes: Uint8Array) => void,
): FrameParser<HostMessage> => new FrameParser(decode, onMessage, onFirmata);
