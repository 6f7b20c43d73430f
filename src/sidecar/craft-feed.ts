import type { ControlEvent } from '../control/outputs.js';
import { armingOf, homingOf } from '../control/status.js';
import { initialState, type ControlState } from '../control/step.js';
import { LogCollector, logHeader } from '../recording/collector.js';
import type { Entry, LogHeader } from '../recording/format.js';
import type { CraftRuntime, Tick } from '../runtime/types.js';
import { whileFrozen } from '../cockpit/frozen.js';
import { MapShapes } from '../cockpit/map-shapes.js';
import type { Request, Update } from '../cockpit/messages.js';
import type { Simulator, SimulatorMenu } from '../cockpit/simulator.js';
import type { Taught } from '../cockpit/video/messages.js';
import { BrowserOperators } from './browser-operators.js';
import { VideoFeed, type VideoFeedListener } from './video-feed.js';

const MAX_WAITING_EVENTS = 100;

/** A page must not be able to name a file. */
const isOnMenu = (
  menu: SimulatorMenu,
  { rig, scenario, weather }: Extract<Request, { kind: 'choose' }>,
): boolean =>
  menu.rigs.includes(rig) &&
  menu.scenarios.some(({ name }) => name === scenario) &&
  menu.weathers.includes(weather);

/** The sidecar's side of one craft: it gathers what the pages and the log need, and passes on what pages ask. */
export class CraftFeed {
  readonly operators: BrowserOperators;
  readonly video: VideoFeed;
  readonly header: LogHeader;
  private readonly collector: LogCollector | null;
  private events: ControlEvent[] = [];
  private taught: Taught | null = null;
  private state: ControlState;
  private shapes: MapShapes;
  private timeS: number | null = null;
  private loopS = 0;

  constructor(
    private readonly craft: CraftRuntime,
    private readonly simulator: Simulator | undefined,
    recorded: boolean,
    videoListener: VideoFeedListener,
  ) {
    this.operators = new BrowserOperators(craft);
    this.video = new VideoFeed(craft, simulator?.turretView, videoListener);
    this.header = logHeader(craft.rig, simulator);
    this.collector = recorded ? new LogCollector(craft.rig.control, () => simulator?.truth()) : null;
    this.state = initialState(craft.rig.control);
    this.shapes = new MapShapes(craft.rig.control);
    craft.events$.subscribe((event) => this.note(event));
  }

  onTick(tick: Tick): void {
    const { timeS } = tick.inputs;
    this.collector?.add(tick);
    this.loopS = Math.max(this.loopS, timeS - (this.timeS ?? timeS));
    this.timeS = timeS;
    this.state = tick.state;
  }

  /** Puts a line of the sidecar's own in the page's event list. */
  warn(text: string): void {
    this.note({ timeS: this.timeS ?? 0, level: 'warning', kind: 'cockpit', text });
  }

  /** Answers the page that tapped the ball. Every page is told of a new colour. */
  answerTap(taught: Taught): void {
    this.taught = taught;
    if (taught.colour)
      this.note({ timeS: this.timeS ?? 0, level: 'info', kind: 'cockpit', text: taught.text });
  }

  initialUpdates(): Update[] {
    const { name, path, control: config } = this.craft.rig;
    const scene = {
      name,
      config,
      scenery: this.header.scenery,
      menu: this.simulator?.menu ?? null,
      isSimulatedPreset: this.simulator !== undefined && path === null,
      isLogged: this.collector !== null,
      video: this.video.source,
      replay: null,
    };
    this.shapes = new MapShapes(config);
    return [{ kind: 'scene', scene }, ...this.shapes.changes(this.state)];
  }

  takeUpdates(watched: boolean): Update[] {
    const { craft, simulator, events, loopS } = this;
    const updates = this.shapes.changes(this.state);
    if (events.length > 0) updates.push({ kind: 'events', events });
    if (this.taught) updates.push({ kind: 'taught', taught: this.taught });
    if (watched) {
      const telemetry = { ...craft.telemetry(), loopS };
      const frame = simulator
        ? {
            telemetry,
            truth: simulator.truth(),
            pace: simulator.state(),
            homing: homingOf(craft.rig.control, this.state),
          }
        : { telemetry, truth: null, pace: null, homing: null };
      const whole = { ...frame, arming: armingOf(craft.rig.control, this.state) };
      const isFrozen = frame.pace?.faults.includes('host-frozen');
      updates.push({ kind: 'frame', frame: isFrozen ? whileFrozen(whole, craft.rig.control) : whole });
    }
    this.events = [];
    this.taught = null;
    this.loopS = 0;
    return updates;
  }

  takeEntries(): Entry[] {
    return this.collector?.take() ?? [];
  }

  dropEntries(): void {
    this.collector?.drop();
  }

  async handle(pageId: number, request: Request): Promise<void> {
    const { simulator } = this;
    switch (request.kind) {
      case 'move':
      case 'act':
      case 'route-part':
      case 'stop':
      case 'leave':
        this.operators.handle(pageId, request);
        return;
      case 'teach': {
        this.video.teach(pageId, request);
        return;
      }
      case 'pause':
        return simulator?.setPaused(request.paused);
      case 'speed':
        return simulator?.setSpeed(request.speed);
      case 'fault':
        if (simulator?.menu.faults.some(({ name }) => name === request.name))
          simulator.setFault(request.name, request.on);
        else this.warn('That fault cannot be simulated on this craft.');
        return;
      case 'marker':
        if (simulator?.truth().markers[request.index]) simulator.moveMarker(request.index, request.positionM);
        return;
      case 'homing':
        return simulator?.setHoming(request.parameters);
      case 'choose':
        if (!simulator) return;
        if (isOnMenu(simulator.menu, request))
          return simulator.choose(request.rig, request.scenario, request.weather);
        this.warn(
          `The scenario ${request.scenario} cannot be chosen for this craft, so nothing has changed.`,
        );
        return;
      case 'demonstrate':
        return simulator?.demonstrate();
      case 'seek':
        return;
    }
  }

  private note(event: ControlEvent): void {
    if (this.events.push(event) > MAX_WAITING_EVENTS) this.events.shift();
  }
}
