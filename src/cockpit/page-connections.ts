import type { WebSocket } from 'ws';
import type { ControlEvent } from '../control/outputs.js';
import { rateLimit } from './guards.js';
import {
  MAX_EVENTS,
  operatorName,
  STALE_MS,
  type Departure,
  type PackedUpdate,
  type Ping,
  type Request,
  type ToPage,
  type Update,
} from './messages.js';
import { packRoute } from './packed-route.js';
import { parseRequest } from './requests.js';

const MAX_VIEWERS = 48;
/** A driving page sends 25 a second, and up to 45 while it also drags something, or 65 while it sends a route. */
const REQUESTS_PER_S = 80;
const REQUEST_BURST = 160;
/** Frames are skipped for a page that is this far behind, and it is dropped at the second limit. */
const BEHIND_BYTES = 32 * 1024;
const LOST_BYTES = 2 ** 20;
const PING_EVERY_MS = 5000;
// WebSocket's close codes. The second stands for a connection that ended without a goodbye.
const GOING_AWAY = 1001;
const ABNORMAL_CLOSURE = 1006;
const POLICY_VIOLATION = 1008;

/** The newest of each holds until the next. */
const LASTING: readonly Update['kind'][] = ['scene', 'path', 'route', 'polygon'];

export interface PageListener {
  /** `pageId` is a small number that no other open page has. */
  request(pageId: number, request: Request): void;
  viewers(count: number): void;
}

interface OpenPage {
  readonly socket: WebSocket;
  /** Ends the connection, and reports why. */
  drop(why: Departure): void;
}

const tell = (socket: WebSocket, message: ToPage): void => socket.send(JSON.stringify(message));

/** The open pages. Nothing that one of them does, or fails to do, can hold up another. */
export class PageConnections {
  private readonly pages = new Map<number, OpenPage>();
  /** What a page that opens late must be told. */
  private readonly latest = new Map<Update['kind'], PackedUpdate>();
  private events: readonly ControlEvent[] = [];

  constructor(private readonly listener: PageListener) {}

  accept(socket: WebSocket): void {
    // `close` follows every error.
    socket.on('error', () => undefined);
    let pageId = 1;
    while (this.pages.has(pageId)) pageId++;
    if (pageId > MAX_VIEWERS) {
      socket.close(POLICY_VIOLATION, 'Too many pages are open.');
      return;
    }
    this.pages.set(pageId, this.listen(pageId, socket));
    const greeting: ToPage[] = [{ kind: 'welcome', you: operatorName(pageId) }, ...this.latest.values()];
    greeting.push({ kind: 'events', events: this.events });
    for (const message of greeting) tell(socket, message);
    this.listener.viewers(this.pages.size);
  }

  broadcast(given: Update): void {
    const update =
      given.kind === 'route' ? { ...given, route: given.route && packRoute(given.route) } : given;
    if (update.kind === 'scene') this.events = [];
    if (LASTING.includes(update.kind)) this.latest.set(update.kind, update);
    if (update.kind === 'events') this.events = [...this.events, ...update.events].slice(-MAX_EVENTS);
    if (this.pages.size === 0) return;
    const text = Buffer.from(JSON.stringify({ ...update, stampMs: performance.now() }));
    const mayBeSkipped = update.kind === 'frame' || update.kind === 'history';
    for (const page of this.pages.values()) {
      const { socket } = page;
      if (socket.bufferedAmount > LOST_BYTES) page.drop('slow');
      else if (!mayBeSkipped || socket.bufferedAmount < BEHIND_BYTES) socket.send(text, { binary: false });
    }
  }

  close(): void {
    for (const page of this.pages.values()) {
      page.socket.close(GOING_AWAY, 'twinhelm has been closed.');
      page.drop('shutdown');
    }
  }

  private listen(pageId: number, socket: WebSocket): OpenPage {
    const withinRate = rateLimit(REQUESTS_PER_S, REQUEST_BURST);
    const isOpen = () => this.pages.get(pageId)?.socket === socket;
    let answered = true;
    const pinger = setInterval(() => {
      if (answered) socket.ping();
      else drop('silent');
      answered = false;
    }, PING_EVERY_MS);
    const drop = (why: Departure) => {
      if (!isOpen()) return;
      clearInterval(pinger);
      socket.terminate();
      this.pages.delete(pageId);
      this.listener.request(pageId, { kind: 'leave', why });
      this.listener.viewers(this.pages.size);
    };
    const turnAway = (reason: string) => {
      socket.close(POLICY_VIOLATION, reason);
      drop('closed');
    };
    socket.on('close', (code) => drop(code === ABNORMAL_CLOSURE ? 'reset' : 'closed'));
    // Only a breach of the protocol is an error. A broken connection just closes.
    socket.on('error', () => drop('closed'));
    socket.on('pong', () => (answered = true));
    socket.on('ping', () => {
      if (!withinRate()) turnAway('This page sent too many messages.');
    });
    socket.on('message', (data: Buffer) => {
      if (!isOpen()) return;
      const request = parseRequest(data.toString());
      if (!withinRate()) turnAway('This page sent too many messages.');
      else if (!request) turnAway('This page sent a message that is not valid: reload it.');
      else this.take(pageId, socket, request);
    });
    return { socket, drop };
  }

  private take(pageId: number, socket: WebSocket, request: Request | Ping): void {
    const isStale = 'seenMs' in request && performance.now() - request.seenMs > STALE_MS;
    if (request.kind === 'ping') tell(socket, { kind: 'pong', sentMs: request.sentMs });
    else if (!isStale) this.listener.request(pageId, request);
    else if (request.kind !== 'move') tell(socket, { kind: 'late' });
  }
}
