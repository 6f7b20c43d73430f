import { hasThrusters, hasTurret } from '../../config.js';
import { BOARD_PROFILES } from '../../profiles.js';
import { FIRMATA, PIN_MODE } from '../../wire/index.js';
import { FELL_SILENT, WAS_RESET } from '../faults.js';
import type { FirmataClient } from '../firmata.js';
import type { PinFrame } from '../outputs.js';
import {
  batteryV,
  type BoardUp,
  NewestOnly,
  type LinkSession,
  type SessionContext,
  type SessionHealth,
  SILENCE_S,
  updated,
} from '../session.js';
import { StockBus } from './bus.js';
import { type PinPlan, PinSetup } from './pin-setup.js';

// Below this the board takes a width for an angle. Its own limits wrap unless they are near these two.
const SHORTEST_US = 544;
const LONGEST_US = 2700;
// Nothing is acknowledged, so everything is sent again this often to replace a lost write.
const REFRESH_S = 0.07;
const DEAF_S = 0.5;
// Questions that waited out the board's boot are answered in a row, 8 ms each. Meanwhile it reads nothing, and
// a set-up would overflow its buffer.
const QUIET_S = 0.03;
// A name that comes later than this is no answer, but a new boot.
const SETTLE_S = 1;

/** Stock StandardFirmata: no checksum and no deadline, so the host does what little it can about both. */
export class StockSession implements LinkSession {
  input: BoardUp | null = null;
  private bus: StockBus | null = null;
  private readonly outbox = new NewestOnly<PinFrame>((frame, sent) => this.write(frame, sent));
  private readonly written = new Map<number, number>();
  private readonly pins: PinSetup;
  private readonly startedAtS: number;
  private heardAtS: number;
  private namedAtS: number;
  private answeredAtS: number;
  private refreshedAtS = 0;
  private askedAtS: number | null = null;
  private roundTripS: number | null = null;
  private killSwitchOpen: boolean;
  private batteryV: number | null = null;
  private chunks = 0;

  constructor(
    private readonly context: SessionContext,
    private readonly client: FirmataClient,
  ) {
    this.startedAtS = this.namedAtS = this.heardAtS = this.answeredAtS = context.clock.nowS();
    this.killSwitchOpen = context.config.killSwitch !== null;
    this.pins = new PinSetup(client.io, this.planPins(), {
      flush: () => this.flushAfresh(),
      done: () => this.comeUp(),
      failed: (fault) => context.down(fault),
    });
  }

  start(): void {
    const { io } = this.client;
    const { clock, config, rest } = this.context;
    io.on('queryfirmware', () => (this.namedAtS = clock.nowS()));
    io.on('reportversion', () => {
      this.answeredAtS = clock.nowS();
      if (this.askedAtS !== null) this.roundTripS = this.answeredAtS - this.askedAtS;
      this.askedAtS = null;
    });
    const { killSwitch, battery } = config;
    if (killSwitch)
      io.on(`digital-read-${killSwitch.pin}`, (level: number) => (this.killSwitchOpen = level !== 0));
    if (battery)
      io.on(`analog-read-${battery.channel}`, (counts: number) => (this.batteryV = batteryV(config, counts)));
    // A board that was not reset may still hold a dead program's throttle.
    this.commitNow(rest);
  }

  private planPins(): PinPlan[] {
    const { io } = this.client;
    const { config, rest } = this.context;
    const pulsed = ([pin, wantedUs]: PinValue): PinPlan => {
      const pulseUs = Math.trunc(Math.max(wantedUs, SHORTEST_US));
      // Attaching starts 1500 us pulses, so the pin's own width follows in the same write.
      const stage = (): void => {
        io.servoConfig(pin, SHORTEST_US, LONGEST_US);
        io.servoWrite(pin, pulseUs);
      };
      return { pin, mode: PIN_MODE.servo, pulseUs, stage };
    };
    const plain = (pin: number, mode: number): PinPlan => ({ pin, mode, stage: () => io.pinMode(pin, mode) });
    return [
      ...[...this.escPins(rest), ...this.servoPins(rest)].map(pulsed),
      ...this.ledPins(rest).map(([pin]) => plain(pin, PIN_MODE.output)),
      ...(config.killSwitch ? [plain(config.killSwitch.pin, PIN_MODE.pullUp)] : []),
      { pin: BOARD_PROFILES[config.board.type].i2c.sda, mode: PIN_MODE.i2c, stage: () => io.i2cConfig(0) },
    ];
  }

  /** Each request is answered with a reading, which also replaces a lost report of the kill switch. */
  private requestReports(): void {
    const { killSwitch, battery } = this.context.config;
    if (killSwitch) this.client.io.reportDigitalPin(killSwitch.pin, 1);
    if (battery) this.client.io.reportAnalogPin(battery.channel, 1);
  }

  // The F7 first ends any sysex whose own end was lost, which would swallow every later command. The answer to
  // the F9 shows that the board still hears.
  private flushAfresh(): void {
    this.context.port.write(Uint8Array.of(FIRMATA.endSysex, FIRMATA.version, ...this.client.take()));
  }

  private comeUp(): void {
    const { clock, port } = this.context;
    const nowS = clock.nowS();
    const flush = (): void => port.write(this.client.take());
    this.requestReports();
    this.bus = new StockBus(this.client.io, clock, flush);
    flush();

    // The first pulse is at most one 20 ms frame after the set-up has crossed the link.
    const pulsesSinceS = nowS + 0.05;
    this.input = {
      link: 'up',
      pulsesSinceS,
      trip: null,
      killSwitchOpen: this.killSwitchOpen,
      batteryV: null,
    };
    this.answeredAtS = this.heardAtS = nowS;
    this.context.up(this.bus);
  }

  receive(bytes: Uint8Array): void {
    this.heardAtS = this.context.clock.nowS();
    this.chunks++;
    this.client.feed(bytes);
    if (this.namedAtS - this.startedAtS > SETTLE_S) {
      this.context.down(WAS_RESET);
      return;
    }
    this.input &&= updated(this.input, null, this.killSwitchOpen, this.batteryV);
    this.bus?.deliver();
    this.pins.takeAnswers(this.heardAtS);
  }

  commit(frame: PinFrame): void {
    if (this.input) this.outbox.offer(frame);
  }

  commitNow(frame: PinFrame): void {
    this.outbox.clear();
    this.written.clear();
    this.write(frame);
  }

  check(nowS: number): void {
    if (nowS - this.heardAtS > SILENCE_S || nowS - this.answeredAtS > DEAF_S) {
      this.context.down(FELL_SILENT);
    } else if (!this.input) {
      if (nowS - this.namedAtS > QUIET_S) this.pins.retry(nowS);
    } else if (nowS - this.refreshedAtS > REFRESH_S) {
      this.refreshedAtS = this.askedAtS = nowS;
      this.written.clear();
      if (this.pins.askNext()) this.requestReports();
      this.flushAfresh();
    }
  }

  health(): SessionHealth {
    return {
      goodFrames: this.chunks,
      badFrames: 0,
      boardBadFrames: 0,
      boardOverruns: null,
      roundTripS: this.roundTripS,
    };
  }

  close(): void {
    this.outbox.clear();
    this.pins.close();
    this.bus?.close();
  }

  private write(frame: PinFrame, sent?: () => void): void {
    const { io } = this.client;
    if (this.escPins(frame).filter(this.isNew).length > 0) this.stageEscs(frame);
    for (const [pin, pulseUs] of this.servoPins(frame).filter(this.isNew)) {
      io.servoWrite(pin, Math.max(pulseUs, SHORTEST_US));
    }
    for (const [pin, level] of this.ledPins(frame).filter(this.isNew)) io.digitalWrite(pin, level);
    const bytes = this.client.take();
    if (bytes.length > 0) this.context.port.write(bytes, sent);
    else sent?.();
  }

  private stageEscs(frame: PinFrame): void {
    for (const [pin, pulseUs] of this.escPins(frame))
      this.client.io.servoWrite(pin, Math.max(pulseUs, SHORTEST_US));
  }

  private readonly isNew = ([pin, value]: PinValue): boolean => {
    const was = this.written.get(pin);
    this.written.set(pin, value);
    return was !== value;
  };

  private escPins(frame: PinFrame): PinValue[] {
    if (!hasThrusters(this.context.config)) return [];
    const { left, right } = this.context.config.escs;
    return [
      [left.pin, frame.leftUs],
      [right.pin, frame.rightUs],
    ];
  }

  private servoPins(frame: PinFrame): PinValue[] {
    if (!hasTurret(this.context.config)) return [];
    const { pan, tilt } = this.context.config;
    return [
      [pan.pin, frame.panUs],
      [tilt.pin, frame.tiltUs],
    ];
  }

  private ledPins(frame: PinFrame): PinValue[] {
    const led = (pin: number | null = null, on: boolean): PinValue[] =>
      pin === null ? [] : [[pin, Number(on)]];
    const { lockLed } = this.context.config;
    return [...led(lockLed?.redPin, frame.red), ...led(lockLed?.greenPin, frame.green)];
  }
}

type PinValue = readonly [pin: number, value: number];
