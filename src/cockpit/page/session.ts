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
import { Connection, type Contact } from './connection.js';
import { Presses } from './presses.js';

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
  readonly connection = new Connection({
    message: (message) => this.read(message),
    replaced: () => this.presses.loseSocket(),
    checked: (before) => this.noteContact(before),
  });
  readonly presses: Presses = new Presses(this.connection);
  private readonly listeners = {
    scene: [] as ((scene: Scene) => void)[],
    frame: [] as ((frame: TelemetryFrame, scene: Scene) => void)[],
    route: [] as ((route: PackedRoute | null) => void)[],
    taught: [] as ((taught: Taught) => void)[],
    lost: [] as (() => void)[],
    checked: [] as (() => void)[],
  };

  /** True while what was sent before has not all left. */
  get isBackedUp(): boolean {
    return this.connection.isBackedUp;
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

  /** Told when the connection stops being good enough to drive. */
  onLost(listener: () => void): void {
    this.listeners.lost.push(listener);
  }

  /** Told several times a second, whether or not frames are coming. */
  onCheck(listener: () => void): void {
    this.listeners.checked.push(listener);
  }

  /** For what the user has pressed. They are told if it does not get through. */
  send(request: Request): void {
    this.presses.send(request);
  }

  /** Moves a simulated craft that has no position source to a scenario that gives it one. */
  chooseForPosition(scenario: string): void {
    if (!this.scene?.menu || this.scene.config.position) return;
    const { rig, weather } = this.scene.menu;
    this.send({ kind: 'choose', rig, scenario, weather });
  }

  start(): void {
    this.connection.start();
  }

  private noteContact(before: Contact): void {
    const { contact, isLive } = this.connection;
    if (!isLive) this.presses.loseContact();
    if (before === 'good' && contact !== 'good') for (const listener of this.listeners.lost) listener();
    for (const listener of this.listeners.checked) listener();
  }

  private read(message: ToPage): void {
    this.presses.hear(message);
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
