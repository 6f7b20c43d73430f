import { FRAME_EVERY_MS, STALE_MS, type Ping, type Request, type ToPage } from '../messages.js';

const CHECK_MS = 100;
const PING_EVERY_MS = 200;
const RECONNECT_MS = 500;
/** A connection can die without closing, in one direction or both, as when a phone leaves the Wi-Fi. */
const DEAD_MS = 4000;
/** An order is a frame or two older than its round trip, and the server drops one that is stale. */
const TOO_SLOW_MS = STALE_MS - 2 * FRAME_EVERY_MS;
/** Lower, so that a delay near the limit does not make the page flicker. */
const FAST_ENOUGH_MS = TOO_SLOW_MS - PING_EVERY_MS;
/** The delay is the shortest of this many round trips, since a busy page reads some answers late. */
const ROUND_TRIPS = 4;

/** `slow` is too slow to drive. `hung` is a server that answers, while the control process behind it does not. */
export type Contact = 'connecting' | 'good' | 'slow' | 'hung' | 'lost';

export interface ConnectionListener {
  message(message: ToPage): void;
  /** Nothing more will be heard of what was sent before. */
  replaced(): void;
  /** Several times a second, and at once when the contact changes. */
  checked(before: Contact): void;
}

/** The page's socket. It measures how well it works in each direction, and replaces it when it does not. */
export class Connection {
  contact: Contact = 'connecting';
  /** Why the server ended the connection, if it said. */
  farewell = '';
  private socket: WebSocket | null = null;
  private triedAtMs = 0;
  private heardAtMs = -Infinity;
  private frameAtMs = -Infinity;
  private pingedAtMs = -Infinity;
  /** When each ping that has had no answer was sent, oldest first. */
  private unansweredMs: number[] = [];
  private roundTripsMs = [0];

  constructor(private readonly listener: ConnectionListener) {}

  /** What the page shows is the craft as it is, or as it was a moment ago. */
  get isLive(): boolean {
    return this.contact === 'good' || this.contact === 'slow';
  }

  get isBackedUp(): boolean {
    return (this.socket?.bufferedAmount ?? 0) > 0;
  }

  get roundTripMs(): number {
    return Math.min(...this.roundTripsMs);
  }

  /** The round trip, or the wait so far if that is longer. */
  get delayMs(): number {
    const nowMs = performance.now();
    return Math.max(this.roundTripMs, nowMs - (this.unansweredMs[0] ?? nowMs));
  }

  start(): void {
    this.connect();
    let checkedAtMs = performance.now();
    let skipped = false;
    setInterval(() => {
      // If it was this page that paused, the server's messages are waiting to be read. Read them first.
      skipped = !skipped && performance.now() - checkedAtMs > 2 * CHECK_MS;
      checkedAtMs = performance.now();
      if (!skipped) this.check();
    }, CHECK_MS);
  }

  /** False if it could not go. Nothing is kept for later: what cannot go now must never go. */
  send(message: Request | Ping): boolean {
    if (this.socket?.readyState !== WebSocket.OPEN) return false;
    this.socket.send(JSON.stringify(message));
    return true;
  }

  ping(): void {
    this.pingedAtMs = performance.now();
    if (this.send({ kind: 'ping', sentMs: this.pingedAtMs })) this.unansweredMs.push(this.pingedAtMs);
  }

  private check(): void {
    const nowMs = performance.now();
    this.judge();
    const isDead = Math.max(nowMs - this.heardAtMs, this.delayMs) > DEAD_MS;
    const patienceMs =
      this.socket?.readyState === WebSocket.CLOSED ? RECONNECT_MS : isDead ? DEAD_MS : Infinity;
    if (nowMs - this.triedAtMs > patienceMs) this.connect();
    else if (nowMs - this.pingedAtMs > PING_EVERY_MS - CHECK_MS / 2) this.ping();
  }

  private judge(): void {
    const before = this.contact;
    this.contact = this.contactNow();
    this.listener.checked(before);
  }

  private contactNow(): Contact {
    const nowMs = performance.now();
    if (this.socket?.readyState === WebSocket.CLOSED) return 'lost';
    if (nowMs - this.frameAtMs < STALE_MS)
      return this.delayMs > (this.contact === 'slow' ? FAST_ENOUGH_MS : TOO_SLOW_MS) ? 'slow' : 'good';
    if (this.contact === 'connecting' && nowMs - this.triedAtMs < DEAD_MS) return 'connecting';
    // When the network stalls, the last answer comes no later than the last frame.
    const answersAlone = this.heardAtMs - Math.max(this.frameAtMs, this.triedAtMs) > STALE_MS / 2;
    return answersAlone && this.roundTripsMs.length > 1 && this.delayMs < STALE_MS / 2 ? 'hung' : 'lost';
  }

  private connect(): void {
    this.socket?.close();
    const socket = new WebSocket(`ws://${location.host}/socket${location.search}`);
    this.socket = socket;
    this.triedAtMs = performance.now();
    this.frameAtMs = -Infinity;
    this.unansweredMs = [];
    this.roundTripsMs = [0];
    this.listener.replaced();
    socket.addEventListener('message', (event: MessageEvent<string>) => {
      if (socket === this.socket) this.read(JSON.parse(event.data) as ToPage);
    });
    socket.addEventListener('close', ({ reason }) => {
      if (socket !== this.socket) return;
      this.farewell = reason || this.farewell;
      this.judge();
    });
    this.judge();
  }

  private read(message: ToPage): void {
    this.heardAtMs = performance.now();
    if (message.kind === 'pong') {
      this.unansweredMs = this.unansweredMs.filter((sentMs) => sentMs > message.sentMs);
      this.roundTripsMs = [...this.roundTripsMs, this.heardAtMs - message.sentMs].slice(-ROUND_TRIPS);
    }
    if (message.kind === 'frame') {
      this.frameAtMs = this.heardAtMs;
      this.farewell = '';
      // First, since a panel may answer the frame with a request.
      if (!this.isLive) this.judge();
    }
    this.listener.message(message);
  }
}
