import {
  type BoardMessage,
  boardMessageParser,
  type BoardStatus,
  type Configured,
  encodeHostMessage,
  type HostMessage,
  LINK_BAUD,
  OVERRUN_COUNTS,
  type Readings,
  type Welcome,
} from '../../wire/index.js';
import { FELL_SILENT } from '../faults.js';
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
import { BoardTime } from './board-time.js';
import { CheckedBus } from './bus.js';
import { boardSetup, refusedFault, resetFault, TRIP_REASONS, welcomeFault } from './setup.js';

const CONFIGURE_WITHIN_S = 1;
const PING_PERIOD_S = 0.5;
const BYTE_S = 10 / LINK_BAUD;
// The shortest frame that carries a time, less its data.
const FRAME_BYTES = 16;
// Fewer could all be lost to noise.
const UNHEARD_COMMANDS = 8;

/** Our firmware's dialect, in which every frame is checked and the board has the veto. See docs/protocol.md. */
export class CheckedSession implements LinkSession {
  input: BoardUp | null = null;
  readings: Readings | null = null;
  private readonly parser = boardMessageParser((message) => this.onMessage(message));
  private readonly outbox = new NewestOnly<PinFrame>((frame, sent) => this.write(frame, sent));
  private readonly time = new BoardTime();
  private session: number | null = null;
  private bus: CheckedBus | null = null;
  private status: BoardStatus | null = null;
  private firstStatus: BoardStatus | null = null;
  /** Taken from the board when the operator arms and never renewed, so nothing but the operator clears a trip. */
  private armKey = 0;
  private counter = 0;
  private boardOverruns: number | null = null;
  private unheard = { count: 0, sinceS: 0 };
  private ping = { tag: 0, atS: 0 };
  private roundTripS: number | null = null;
  private readonly startedAtS: number;
  private heardAtS: number;
  private closed = false;

  constructor(private readonly context: SessionContext) {
    this.startedAtS = this.heardAtS = context.clock.nowS();
  }

  start(): void {
    this.sayHello();
  }

  receive(bytes: Uint8Array): void {
    this.parser.push(bytes);
  }

  commit(frame: PinFrame): void {
    this.takeKey(frame);
    this.outbox.offer(frame);
  }

  commitNow(frame: PinFrame): void {
    this.takeKey(frame);
    this.outbox.clear();
    this.write(frame);
  }

  check(nowS: number): void {
    if (!this.input) {
      if (nowS - this.startedAtS > CONFIGURE_WITHIN_S) this.context.down(FELL_SILENT);
      else this.askAgain();
      return;
    }
    const deaf = this.unheard.count >= UNHEARD_COMMANDS && nowS - this.unheard.sinceS > SILENCE_S;
    if (deaf || nowS - this.heardAtS > SILENCE_S) {
      this.context.down(FELL_SILENT);
      return;
    }
    if (nowS - this.ping.atS > PING_PERIOD_S) this.sayHello();
    this.bus?.check(nowS);
  }

  health(): SessionHealth {
    const { goodFrames, badFrames } = this.parser;
    const boardBadFrames = ((this.status?.badFrames ?? 0) - (this.firstStatus?.badFrames ?? 0)) & 0xffff;
    return {
      goodFrames,
      badFrames,
      boardBadFrames,
      boardOverruns: this.boardOverruns,
      roundTripS: this.roundTripS,
    };
  }

  close(): void {
    this.closed = true;
    this.outbox.clear();
    this.bus?.close();
  }

  private onMessage(message: BoardMessage): void {
    if (this.closed) return;
    const nowS = this.context.clock.nowS();
    this.heardAtS = nowS;
    switch (message.kind) {
      case 'i2c': {
        if (!this.input) return;
        const wireS = (FRAME_BYTES + message.bytes.length) * BYTE_S;
        this.bus?.receive(message, this.time.observe(message.timeUs, nowS - wireS));
        return;
      }
      case 'status':
        this.onStatus(message, nowS);
        return;
      case 'readings':
        if (message.session === this.session) this.readings = message;
        return;
      case 'welcome':
        this.onWelcome(message, nowS);
        return;
      case 'configured':
        this.onConfigured(message);
    }
  }

  private onWelcome(welcome: Welcome, nowS: number): void {
    const { path, config } = this.context;
    if (welcome.tag === this.ping.tag) this.roundTripS = nowS - this.ping.atS;
    if (this.session !== null) return;
    const fault = welcomeFault(path, config, welcome);
    if (fault) {
      this.context.down(fault);
      return;
    }
    this.session = welcome.offer;
    this.askAgain();
  }

  private onConfigured({ session, verdict }: Configured): void {
    if (session !== this.session) return;
    // This also answers a declaration of spare pins that the board refuses.
    if (verdict !== 'ok' && verdict !== 'stale') this.context.down(refusedFault(verdict));
    else if (this.bus) return;
    else if (verdict === 'stale') this.session = null;
    else {
      this.bus = new CheckedBus(session, this.context.clock, this.send);
      this.askAgain();
    }
  }

  // The link is up from the first status of our own session: only then are the key and the kill switch known.
  private onStatus(status: BoardStatus, nowS: number): void {
    if (!this.bus || this.isDeclaring) return;
    if (status.session !== this.session) {
      if (this.input) this.context.down(resetFault(status));
      return;
    }
    this.time.observe(status.timeUs, nowS - FRAME_BYTES * BYTE_S);
    if (status.counter !== this.status?.counter) this.unheard.count = 0;
    this.countOverruns(status);
    this.status = status;
    this.firstStatus ??= status;
    const wasUp = this.input !== null;
    this.input ??= { link: 'up', pulsesSinceS: nowS, trip: null, killSwitchOpen: false, batteryV: null };
    this.report();
    if (!wasUp) this.context.up(this.bus);
  }

  private countOverruns({ overrunFrames }: BoardStatus): void {
    if (overrunFrames === null) return;
    const added = overrunFrames - (this.status?.overrunFrames ?? overrunFrames);
    this.boardOverruns = (this.boardOverruns ?? 0) + ((added + OVERRUN_COUNTS) % OVERRUN_COUNTS);
  }

  private report(): void {
    const { status, input, armKey } = this;
    if (!status || !input) return;
    // Just after arming, the status still shows the old trip. A new one always changes the key.
    const tripped = armKey !== 0 && status.armKey !== armKey;
    const cause = TRIP_REASONS[status.trip] ?? (tripped ? 'The board stopped the thrusters.' : null);
    const volts = status.analog[0] === undefined ? null : batteryV(this.context.config, status.analog[0]);
    this.input = updated(input, armKey === 0 || tripped ? cause : null, status.killOpen, volts);
  }

  private takeKey({ armed }: PinFrame): void {
    if (armed === (this.armKey !== 0)) return;
    this.armKey = armed ? (this.status?.armKey ?? 0) : 0;
    this.report();
  }

  private write(frame: PinFrame, sent?: () => void): void {
    if (this.session === null || !this.input) {
      sent?.();
      return;
    }
    if (this.unheard.count++ === 0) this.unheard.sinceS = this.context.clock.nowS();
    const bytes = encodeHostMessage({
      kind: 'command',
      session: this.session,
      counter: ++this.counter,
      echoUs: this.time.newestUs,
      armKey: this.armKey,
      leftUs: frame.leftUs,
      rightUs: frame.rightUs,
      panUs: frame.panUs,
      tiltUs: frame.tiltUs,
      indicators: Number(frame.red) | (Number(frame.green) << 1),
      // Older firmware takes the longer command for a damaged one.
      spareLevels: this.readings ? (frame.spareLevels ?? 0) : undefined,
    });
    this.context.port.write(bytes, sent);
  }

  private askAgain(): void {
    const { config, rest } = this.context;
    if (this.session === null) this.sayHello();
    else if (!this.bus)
      this.send({ kind: 'configure', session: this.session, setup: boardSetup(config, rest) });
    else if (this.isDeclaring) this.send({ kind: 'declare', session: this.session, pins: config.sparePins });
  }

  /** The first readings are the board's answer that it has taken the spare pins. */
  private get isDeclaring(): boolean {
    return this.context.config.sparePins.length > 0 && !this.readings;
  }

  private sayHello(): void {
    this.ping = { tag: (this.ping.tag + 1) & 0xff, atS: this.context.clock.nowS() };
    this.send({ kind: 'hello', tag: this.ping.tag });
  }

  private readonly send = (message: HostMessage): void => this.context.port.write(encodeHostMessage(message));
}
