import type { WebSocket } from 'ws';
import type { ControlEvent } from '../control/outputs.js';
import { rateLimit } from './guards.js';
import {
  MAX_EVENTS,
  operatorName,
  type PackedUpdate,
  type Request,
  type ToPage,
  type Update,
} from './messages.js';
import { packRoute } from './packed-route.js';
import { parseRequest } from './requests.js';

const MAX_VIEWERS = 48;
/** A driving page sends 20 a second, and up to 40 while it also drags something, or 60 while it sends a route. */
const REQUESTS_PER_S = 80;
const REQUEST_BURST = 160;
/** Frames are skipped for a page that is this far behind, and it is dropped at the second limit. */
const BEHIND_BYTES = 32 * 1024;
const LOST_BYTES = 2 ** 20;
/** A request from a page whose picture is older than this is ignored. */
const STALE_MS = 1000;
const PING_EVERY_MS = 5000;
/** WebSocket's close code for a breach of the rules. */
const POLICY_VIOLATION = 1008;

/** The newest of each holds until the next. */
const LASTING: readonly Update['kind'][] = ['scene', 'path', 'route', 'polygon'];

export interface PageListener {
  /** `pageId` is a small number that no other open page has. */
  request(pageId: number, request: Request): void;
  viewers(count: number): void;
}

/** The open pages. Nothing that one of them does, or fails to do, can hold up another. */
export class PageConnections {
  private readonly sockets = new Map<number, WebSocket>();
  /** What a page that opens late must be told. */
  private readonly latest = new Map<Update['kind'], PackedUpdate>();
  private events: readonly ControlEvent[] = [];

  constructor(private readonly listener: PageListener) {}

  accept(socket: WebSocket): void {
    // `close` follows every error.
    socket.on('error', () => undefined);
    let pageId = 1;
    while (this.sockets.has(pageId)) pageId++;
    if (pageId > MAX_VIEWERS) {
      socket.close(POLICY_VIOLATION, 'Too many pages are open.');
      return;
    }
    this.sockets.set(pageId, socket);
    this.listen(pageId, socket);
    const greeting: ToPage[] = [{ kind: 'welcome', you: operatorName(pageId) }, ...this.latest.values()];
    greeting.push({ kind: 'events', events: this.events });
    for (const message of greeting) socket.send(JSON.stringify(message));
    this.listener.viewers(this.sockets.size);
  }

  broadcast(given: Update): void {
    const update =
      given.kind === 'route' ? { ...given, route: given.route && packRoute(given.route) } : given;
    if (update.kind === 'scene') this.events = [];
    if (LASTING.includes(update.kind)) this.latest.set(update.kind, update);
    if (update.kind === 'events') this.events = [...this.events, ...update.events].slice(-MAX_EVENTS);
    if (this.sockets.size === 0) return;
    const text = Buffer.from(JSON.stringify({ ...update, stampMs: performance.now() }));
    const mayBeSkipped = update.kind === 'frame' || update.kind === 'history';
    for (const socket of this.sockets.values()) {
      if (socket.bufferedAmount > LOST_BYTES) socket.terminate();
      else if (!mayBeSkipped || socket.bufferedAmount < BEHIND_BYTES) socket.send(text, { binary: false });
    }
  }

  close(): void {
    for (const socket of this.sockets.values()) socket.terminate();
  }

  private listen(pageId: number, socket: WebSocket): void {
    const withinRate = rateLimit(REQUESTS_PER_S, REQUEST_BURST);
    let answered = true;
    const pinger = setInterval(() => {
      if (!answered) {
        socket.terminate();
        return;
      }
      answered = false;
      socket.ping();
    }, PING_EVERY_MS);
    const leave = () => {
      if (this.sockets.get(pageId) !== socket) return;
      clearInterval(pinger);
      this.sockets.delete(pageId);
      this.listener.request(pageId, { kind: 'leave', why: 'closed' });
      this.listener.viewers(this.sockets.size);
    };
    const disconnect = (reason: string) => {
      socket.close(POLICY_VIOLATION, reason);
      socket.terminate();
      leave();
    };
    socket.on('close', leave);
    socket.on('pong', () => (answered = true));
    socket.on('ping', () => {
      if (!withinRate()) disconnect('Too many messages.');
    });
    socket.on('message', (data: Buffer) => {
      if (this.sockets.get(pageId) !== socket) return;
      if (!withinRate()) {
        disconnect('Too many messages.');
        return;
      }
      const request = parseRequest(data.toString());
      if (!request) {
        disconnect('That message is not valid.');
        return;
      }
      if ('seenMs' in request && performance.now() - request.seenMs > STALE_MS) return;
      this.listener.request(pageId, request);
    });
  }
}
