import { BOARD_PROFILES } from '../../../src/hardware/profiles.js';
import { boardMessageParser, encodeHostMessage } from '../../../src/hardware/wire/index.js';
import { packagePath } from '../../../src/package.js';
import { createAvrBoard } from '../../../src/sim/board/avr.js';
import { createVirtualBoard } from '../../../src/sim/board/virtual.js';
import { SimClock } from '../../../src/sim/clock.js';

const CHIP_ADDRESS = 0x68;
export const KILL_PIN = 2;
export const [PAN_PIN, TILT_PIN] = [5, 6];
export const STOP_US = 1500;
export const FIRST_RELEASE_HEX = packagePath('test/compatibility/0.1.0/firmware/uno.hex');

export const virtualBoard = (options) => createVirtualBoard({ ...options, dialect: 'twinhelm' });
export const avrBoard = createAvrBoard;

export function setupFor(type, { escs, ...changes } = {}) {
  const [leftPin, rightPin] = BOARD_PROFILES[type].escPins;
  return {
    escs: { leftPin, rightPin, minUs: 1100, stopUs: STOP_US, maxUs: 1900, pulseHz: 50, ...escs },
    pan: { pin: PAN_PIN, minUs: 600, parkUs: 900, maxUs: 2400 },
    tilt: { pin: TILT_PIN, minUs: 1200, parkUs: 1800, maxUs: 1950 },
    killPin: KILL_PIN,
    indicatorPins: [7, 13],
    analogChannels: [1],
    i2cKhz: 400,
    watchdogMayReset: true,
    ...changes,
  };
}

/** A chip of 256 registers, each of which starts out holding its own number. */
function registerChip(clock) {
  const chip = {
    registers: Uint8Array.from({ length: 256 }, (_, i) => i),
    log: [],
    at: 0,
    pointing: false,
    start(address, read) {
      if (address !== CHIP_ADDRESS) return false;
      chip.pointing = !read;
      chip.log.push({ what: read ? 'read' : 'write', timeS: clock.nowS() });
      return true;
    },
    write(byte) {
      if (chip.pointing) chip.at = byte;
      else chip.registers[chip.at++ & 255] = byte;
      chip.pointing = false;
    },
    read: () => chip.registers[chip.at++ & 255],
    stop: () => chip.log.push({ what: 'stop', timeS: clock.nowS() }),
  };
  return chip;
}

/** A board with a scripted host on its cable and a logic analyser on its pins. */
export class Probe {
  clock = new SimClock();
  chip = registerChip(this.clock);
  killOpen = false;
  i2cStuck = false;
  pulses = [];
  levels = {};
  /** The level that something outside holds a pin at. */
  inputs = {};
  messages = [];
  /** All that each side has sent. */
  heard = [];
  said = [];
  session = 0;
  counter = 0;
  echoUs = 0;
  armKey = 0;

  constructor(create, type = 'uno') {
    this.type = type;
    [this.leftPin, this.rightPin] = BOARD_PROFILES[type].escPins;
    this.parser = boardMessageParser((message) => {
      this.messages.push({ ...message, arrivedS: this.nowS });
      this.echoUs = message.timeUs ?? this.echoUs;
    });
    const wiring = {
      i2c: [this.chip],
      i2cStuck: () => this.i2cStuck,
      inputLevel: (pin) => (pin === KILL_PIN && !this.killOpen ? false : (this.inputs[pin] ?? null)),
      analogV: (channel) => 0.25 * (channel + 1),
      pulse: (pin, exactUs) =>
        this.pulses.push({ pin, exactUs, widthUs: Math.round(exactUs), timeS: this.nowS }),
      level: (pin, high) => (this.levels[pin] = high),
      transmit: (bytes) => {
        this.heard.push(...bytes);
        this.parser.push(bytes);
      },
    };
    this.board = create({ clock: this.clock, type, wiring });
    this.wait(0.005);
  }

  get nowS() {
    return this.clock.nowS();
  }

  wait(durationS) {
    this.clock.advance(durationS);
  }

  write(bytes) {
    this.said.push({ bytes, timeS: this.nowS });
    this.board.receive(Uint8Array.from(bytes));
  }

  send(message) {
    this.write(encodeHostMessage({ session: this.session, ...message }));
  }

  /** Waits for the next message of a kind. */
  next(kind) {
    const from = this.messages.length;
    for (const endS = this.nowS + 0.1; this.nowS < endS; this.wait(0.0005)) {
      const found = this.messages.slice(from).find((message) => message.kind === kind);
      if (found) return found;
    }
    throw new Error(`The board sent no ${kind}`);
  }

  ask(message, answerKind) {
    this.send(message);
    return this.next(answerKind);
  }

  /** The bytes that come back for plain Firmata, without any frames of ours. */
  askFirmata(bytes, waitS = 0.025) {
    const from = this.heard.length;
    this.write(bytes);
    this.wait(waitS);
    return hex(this.heard.slice(from))
      .replace(/f0 0[9a-c]( [0-7].)*( f7|$)/g, '')
      .trim();
  }

  configure(changes) {
    const { offer } = this.ask({ kind: 'hello', tag: 1 }, 'welcome');
    const setup = setupFor(this.type, changes);
    const { verdict } = this.ask({ kind: 'configure', session: offer, setup }, 'configured');
    if (verdict === 'ok') Object.assign(this, { session: offer, counter: 0, armKey: 0 });
    return verdict;
  }

  arm() {
    this.armKey = this.next('status').armKey;
  }

  commandFrame(changes) {
    const { session, echoUs, armKey } = this;
    const outputs = { leftUs: 1700, rightUs: 1300, panUs: 0, tiltUs: 0, indicators: 0 };
    return encodeHostMessage({
      kind: 'command',
      session,
      counter: ++this.counter,
      echoUs,
      armKey,
      ...outputs,
      ...changes,
    });
  }

  /** Commands at 200 Hz. */
  drive(durationS, changes) {
    for (let i = 0; i < Math.round(durationS / 0.005); i++) {
      this.write(this.commandFrame(changes));
      this.wait(0.005);
    }
  }

  poll(slot, periodUs, changes) {
    const job = { tag: 1, address: CHIP_ADDRESS, write: [0], readLength: 14, pauseUs: 0 };
    this.send({ kind: 'poll', slot, periodUs, ...job, ...changes });
  }

  transfer(changes) {
    const job = { tag: 9, address: CHIP_ADDRESS, write: [], readLength: 0, pauseUs: 0 };
    return this.ask({ kind: 'transfer', ...job, ...changes }, 'i2c');
  }

  replies(slot, fromS = 0) {
    return this.messages.filter((m) => m.kind === 'i2c' && m.slot === slot && m.arrivedS > fromS);
  }

  pulsesOn(pin, fromS = 0) {
    return this.pulses.filter((pulse) => pulse.pin === pin && pulse.timeS > fromS);
  }

  /** A pin's widths in order, each run of equal ones given once. */
  widths(pin, fromS = 0) {
    return this.pulsesOn(pin, fromS)
      .map((pulse) => pulse.widthUs)
      .filter((us, i, all) => us !== all[i - 1]);
  }

  escWidths(fromS) {
    return [this.widths(this.leftPin, fromS), this.widths(this.rightPin, fromS)];
  }

  /** From a moment until both ESCs have had a whole stop pulse. */
  stoppedAfterS(fromS) {
    const firstStopS = (pin) =>
      this.pulsesOn(pin, fromS).find((p) => p.widthUs === STOP_US)?.timeS ?? Infinity;
    return Math.max(firstStopS(this.leftPin), firstStopS(this.rightPin)) - fromS;
  }
}

export const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, '0')).join(' ');

/** Configured, armed and under way. */
export function driving(create, type, changes) {
  const probe = new Probe(create, type);
  probe.configure(changes);
  probe.arm();
  probe.drive(0.05);
  return probe;
}

export const gaps = (values) => values.slice(1).map((value, i) => value - values[i]);
