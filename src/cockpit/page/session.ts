import type { PathShape } from '../../control/config.js';
import type { ControlEvent } from '../../control/outputs.js';
import type { Place, Route } from '../../control/paths/route.js';
import {
  HISTORY_S,
  MAX_EVENTS,
  type TelemetryFrame,
  type Request,
  type Scene,
  type ToPage,
} from '../messages.js';
import { unpackRoute, type PackedRoute } from '../packed-route.js';
import type { Taught } from '../video/messages.js';

const RECONNECT_MS = 500;
/** Twenty frames. */
const SILENT_MS = 1000;
/** A connection can die without closing, as when a phone leaves the Wi-Fi. */
const DEAD_MS = 4000;

/** All that the page knows, kept up to date from the server. */
export class PageSession {
  you = '';
  scene: Scene | null = null;
  path: PathShape | null = null;
  route: Route | null = null;
  polygon: readonly Place[] | null = null;
  frame: TelemetryFrame | null = null;
  /** Oldest first, ending with `frame`. */
  history: TelemetryFrame[] = [];
  events: readonly ControlEvent[] = [];
  /** The server's stamp on the newest update. */
  seenMs = 0;
  private heardAtMs = performance.now();
  private triedAtMs = 0;
  private socket: WebSocket | null = null;
  private readonly listeners = {
    scene: [] as ((scene: Scene) => void)[],
    frame: [] as ((frame: TelemetryFrame, scene: Scene) => void)[],
    route: [] as ((route: PackedRoute | null) => void)[],
    taught: [] as ((taught: Taught) => void)[],
    lost: [] as (() => void)[],
  };

  get inContact(): boolean {
    return performance.now() - this.heardAtMs < SILENT_MS;
  }

  /** True while what was sent before has not all left. */
  get isBackedUp(): boolean {
    return (this.socket?.bufferedAmount ?? 0) > 0;
  }

  onScene(listener: (scene: Scene) => void): void {
    this.listeners.scene.push(listener);
  }

  onFrame(listener: (frame: TelemetryFrame, scene: Scene) => void): void {
    this.listeners.frame.push(listener);
  }

  onRoute(listener: (route: PackedRoute | null) => void): void {
    this.listeners.route.push(listener);
  }

  onTaught(listener: (taught: Taught) => void): void {
    this.listeners.taught.push(listener);
  }

  onLost(listener: () => void): void {
    this.listeners.lost.push(listener);
  }

  /** Nothing is kept for later: a request that cannot go now must never go. */
  send(request: Request): void {
    if (this.socket?.readyState === WebSocket.OPEN) this.socket.send(JSON.stringify(request));
  }

  /** Moves a simulated craft that has no position source to a scenario that gives it one. */
  chooseForPosition(scenario: string): void {
    if (!this.scene?.menu || this.scene.config.position) return;
    const { rig, weather } = this.scene.menu;
    this.send({ kind: 'choose', rig, scenario, weather });
  }

  start(): void {
    this.connect();
    setInterval(() => {
      const quietMs = performance.now() - Math.max(this.heardAtMs, this.triedAtMs);
      if (this.socket?.readyState === WebSocket.CLOSED || quietMs > DEAD_MS) this.connect();
    }, RECONNECT_MS);
  }

  private connect(): void {
    this.socket?.close();
    const socket = new WebSocket(`ws://${location.host}/socket${location.search}`);
    this.socket = socket;
    this.triedAtMs = performance.now();
    for (const listener of this.listeners.lost) listener();
    socket.addEventListener('message', (event: MessageEvent<string>) => {
      if (socket === this.socket) this.read(JSON.parse(event.data) as ToPage);
    });
  }

  private read(message: ToPage): void {
    this.heardAtMs = performance.now();
    if ('stampMs' in message) this.seenMs = message.stampMs ?? this.seenMs;
    switch (message.kind) {
      case 'welcome':
        this.you = message.you;
        return;
      case 'scene':
        this.scene = message.scene;
        this.frame = null;
        this.history = [];
        this.events = [];
        for (const listener of this.listeners.scene) listener(message.scene);
        return;
      case 'path':
        this.path = message.shape;
        return;
      case 'route':
        this.route = message.route && unpackRoute(message.route);
        for (const listener of this.listeners.route) listener(message.route);
        return;
      case 'polygon':
        this.polygon = message.corners;
        return;
      case 'events':
        this.events = [...this.events, ...message.events].slice(-MAX_EVENTS);
        return;
      case 'taught':
        for (const listener of this.listeners.taught) listener(message.taught);
        return;
      case 'history':
        this.history = [...message.frames];
        return;
      case 'frame':
        this.take(message.frame);
    }
  }

  private take(frame: TelemetryFrame): void {
    const { timeS } = frame.telemetry;
    this.frame = frame;
    this.history = this.history.filter(
      ({ telemetry }) => telemetry.timeS < timeS && telemetry.timeS >= timeS - HISTORY_S,
    );
    this.history.push(frame);
    if (this.scene) for (const listener of this.listeners.frame) listener(frame, this.scene);
  }
}
