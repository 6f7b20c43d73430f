import type { Request, ToPage } from '../messages.js';
import type { Connection } from './connection.js';

const NOTICE_SHOWN_MS = 5000;
/** A working connection has confirmed a stop well before this. */
const STOP_PATIENCE_MS = 400;

const NOT_SENT = 'Your last press was not sent.';
const MAYBE_LOST = 'Your last press may not have arrived.';
const TOO_LATE = 'Your last press arrived too late, and was ignored.';

/** A stop that the craft is not known to have had. Once it has reached the server, a frame confirms it. */
interface Stop {
  readonly pressedAtMs: number;
  fate: 'on its way' | 'arrived' | 'not sent' | 'lost';
}

/** Sends what the user presses, and follows it, so that nothing is dropped without a word. */
export class Presses {
  private stop: Stop | null = null;
  /** When the newest press of any other kind was sent, until it has arrived. */
  private pendingMs: number | null = null;
  private told = { text: '', untilMs: 0 };

  constructor(private readonly connection: Connection) {}

  /** What the user must know of a press that has not worked, or ''. */
  get notice(): string {
    const { stop, told, connection } = this;
    const nowMs = performance.now();
    const again = connection.isLive ? ' Press it again.' : '';
    if (stop?.fate === 'not sent') return `STOP was not sent.${again}`;
    if (stop?.fate === 'lost') return `STOP may not have reached the craft.${again}`;
    if (stop && nowMs - stop.pressedAtMs > STOP_PATIENCE_MS) return 'STOP is not confirmed yet.';
    return nowMs < told.untilMs ? told.text : '';
  }

  send(request: Request): void {
    const { connection } = this;
    const nowMs = performance.now();
    if (request.kind === 'stop') {
      // However bad the connection is, a late stop is better than none.
      if (!connection.send(request)) this.stop = { pressedAtMs: nowMs, fate: 'not sent' };
      else this.stop = { pressedAtMs: nowMs, fate: 'on its way' };
      connection.ping();
      return;
    }
    const { contact, isLive } = connection;
    const mayGo = 'seenMs' in request ? contact === 'good' : isLive || contact === 'connecting';
    if (mayGo && connection.send(request)) this.pendingMs = nowMs;
    else this.refuse();
  }

  /** For a press that cannot be sent as things stand. */
  refuse(): void {
    this.tell(NOT_SENT);
  }

  hear(message: ToPage): void {
    const { stop } = this;
    if (message.kind === 'late') this.tell(TOO_LATE);
    if (message.kind === 'pong') {
      if (message.sentMs >= (this.pendingMs ?? Infinity)) this.pendingMs = null;
      if (stop?.fate === 'on its way' && message.sentMs >= stop.pressedAtMs) stop.fate = 'arrived';
    }
    if (message.kind !== 'frame' || !stop || stop.fate === 'on its way') return;
    if (stop.fate === 'arrived' || !message.frame.telemetry.armed) this.stop = null;
  }

  loseContact(): void {
    if (this.pendingMs !== null) this.tell(MAYBE_LOST);
    this.pendingMs = null;
  }

  loseSocket(): void {
    this.loseContact();
    if (this.stop && this.stop.fate !== 'not sent') this.stop.fate = 'lost';
  }

  private tell(text: string): void {
    this.told = { text, untilMs: performance.now() + NOTICE_SHOWN_MS };
  }
}
