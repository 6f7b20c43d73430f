import { BehaviorSubject, Subject } from 'rxjs';
import type { RigAction, Inputs } from '../control/inputs.js';
import { deviceOf } from '../control/operator-names.js';
import type { ControlEvent } from '../control/outputs.js';
import { measureInSlices } from '../control/paths/curve.js';
import { wordedFor } from '../control/phrases.js';
import { describe } from '../control/status.js';
import { type ControlState, initialState, step } from '../control/step.js';
import type { CameraView } from '../hardware/camera.js';
import { startGamepad } from '../hardware/gamepad/gamepad.js';
import type { Cancel, Host } from '../hardware/host.js';
import { connectHardware, type Hardware, type HardwareOptions } from '../hardware/index.js';
import type { LinkState } from '../hardware/link/link.js';
import { LOOP_HZ } from '../hardware/loop-rate.js';
import type { Operator } from '../hardware/operator.js';
import type { Board } from '../hardware/spare/components.js';
import type { BehaviourRunner } from './behaviour/runner.js';
import { LoopPacer } from './loop-pacer.js';
import { OperatorArbiter } from './operator-arbiter.js';
import { OverloadMonitor } from './overload-monitor.js';
import { PathQueue } from './path-queue.js';
import { RadioOperator } from './radio-operator.js';
import type { Script } from './script/pilot.js';
import { runScript } from './script/run-script.js';
import type { CraftRuntime, Lockstep, Outputs, Rig, SlotOptions, Telemetry, Tick } from './types.js';

export interface CraftOptions extends Omit<HardwareOptions, 'onImuSample' | 'loopRate'> {
  readonly rig: Rig;
  /** The pad and the radio are a demonstration's, and give way to any other operator. */
  readonly padYields?: boolean;
  /** Actions for the first tick, such as a path from a file. */
  readonly actions?: readonly RigAction[];
  /** Asked before each tick, for an action that no operator may give, such as the simulator's sliders. */
  readonly takeAction?: () => RigAction | null;
  /** May add to the operators' actions before each tick. */
  readonly amendActions?: (actions: readonly RigAction[]) => readonly RigAction[];
  /** Called after each tick's command has gone. It must return at once. */
  readonly onTick?: (tick: Tick) => void;
  readonly onLink?: (state: LinkState) => void;
  readonly outputs?: Outputs;
  /** It drives in place of `follow`, and is closed with the craft. */
  readonly behaviour?: BehaviourRunner;
}

const TELEMETRY_PERIOD_S = 0.05;
const CLOSING = 'The program is closing.';

/** Starts the control loop. It returns at once, disarmed, and waits for whatever is not there yet. */
export const startCraft = (options: CraftOptions): CraftRuntime => new RunningCraft(options);

/** No deadline runs yet, so the paths that are known now are measured whole. */
function measurePaths({ rig, actions = [] }: CraftOptions): void {
  const given = actions.flatMap((action) => (action.kind === 'path' ? [action.shape] : []));
  for (const shape of [rig.control.path.shape, ...given]) if (shape) Array.from(measureInSlices(shape));
}

class RunningCraft implements CraftRuntime {
  readonly rig: Rig;
  lockstep: Lockstep | null = null;
  private readonly host: Host;
  private readonly telemetrySubject = new Subject<Telemetry>();
  private readonly eventSubject = new Subject<ControlEvent>();
  readonly telemetry$ = this.telemetrySubject.asObservable();
  readonly events$ = this.eventSubject.asObservable();
  readonly disarmedStops$ = new Subject<string>();
  private readonly onTick: CraftOptions['onTick'];
  private readonly takeAction: CraftOptions['takeAction'];
  private readonly amendActions: CraftOptions['amendActions'];
  private readonly outputs: Outputs | undefined;
  private readonly behaviour: BehaviourRunner | undefined;
  private readonly arbiter: OperatorArbiter;
  private readonly paths = new PathQueue();
  private readonly hardware: Hardware;
  private readonly stopGamepad: Cancel;
  private readonly radio: RadioOperator | null;
  private readonly pacer: LoopPacer;
  private readonly overload: OverloadMonitor;
  private state: ControlState;
  private ticking = false;
  private tickAgain = false;
  private telemetryDueS = 0;
  private longestLoopS = 0;
  private ending = false;
  private closing: Promise<void> | null = null;

  constructor(options: CraftOptions) {
    const { rig, host } = options;
    this.rig = rig;
    this.host = host;
    this.onTick = options.onTick;
    this.takeAction = options.takeAction;
    this.amendActions = options.amendActions;
    this.outputs = options.outputs;
    this.behaviour = options.behaviour;
    this.state = initialState(rig.control);
    measurePaths(options);
    const loopRate = new BehaviorSubject(rig.hardware.imu ? rig.hardware.board.loopHz : LOOP_HZ.min);
    this.pacer = new LoopPacer(host.clock, loopRate, this.tick);
    this.overload = new OverloadMonitor(host.clock, loopRate, (text) =>
      this.eventSubject.next({ timeS: host.clock.nowS(), level: 'warning', kind: 'loop-rate', text }),
    );
    this.arbiter = new OperatorArbiter(host.clock, {
      urgent: this.tick,
      isPaused: () => this.lockstep?.isPaused() ?? false,
      refused: (text) =>
        this.eventSubject.next({ timeS: host.clock.nowS(), level: 'warning', kind: 'refused', text }),
      tookOver: (text) => {
        this.paths.forgetChoice();
        this.eventSubject.next({ timeS: host.clock.nowS(), level: 'warning', kind: 'takeover', text });
      },
      stoppedWhileDisarmed: (reason) => this.disarmedStops$.next(reason),
    });
    for (const action of options.actions ?? []) this.arbiter.enqueue(action);
    this.hardware = connectHardware(rig.hardware, {
      ...options,
      loopRate,
      onImuSample: this.pacer.onImuSample,
    });
    if (options.onLink) this.hardware.link.state$.subscribe(options.onLink);
    // Before the pad, so that with neither there the status says what is wrong with the radio.
    this.radio =
      rig.hardware.rc &&
      new RadioOperator({
        config: rig.hardware.rc,
        host,
        arbiter: this.arbiter,
        yields: options.padYields,
        status: () => this.telemetry(),
        warn: (text) =>
          this.eventSubject.next({ timeS: host.clock.nowS(), level: 'warning', kind: 'radio', text }),
      });
    const pad = this.arbiter.addOperator('gamepad', {
      yields: options.padYields,
      person: true,
      mayArriveHeld: true,
    });
    this.stopGamepad = startGamepad(rig.hardware.gamepad, host, pad);
    this.pacer.start();
  }

  get board(): Board {
    return this.hardware.spareBoard;
  }

  get cameraView(): CameraView | null {
    return this.hardware.sensors.view;
  }

  telemetry(): Telemetry {
    const status = describe(this.rig.control, this.state);
    return {
      ...status,
      reason: this.worded(status.reason),
      warnings: status.warnings.map((text) => this.worded(text)),
      ...(this.ending && { ready: false, reason: CLOSING }),
      operator: this.arbiter.driverName,
      loopS: this.longestLoopS,
      loopHz: this.hardware.sensors.loopHz(),
      linkErrors: this.hardware.link.health().badFrames,
    };
  }

  addOperator(name: string, options?: SlotOptions): Operator {
    return this.arbiter.addOperator(name, options);
  }

  runScript<Result>(script: Script<Result>): Promise<Result> {
    return runScript(this, script);
  }

  async cockpitUrl(): Promise<string | null> {
    return (await this.outputs?.cockpitUrl()) ?? null;
  }

  async logPath(): Promise<string | null> {
    return (await this.outputs?.logPath()) ?? null;
  }

  close(): Promise<void> {
    if (this.closing) return this.closing;
    this.ending = true;
    try {
      // One last tick, so that the log and the last telemetry say what the pins do.
      this.arbiter.enqueue({ kind: 'stop', reason: CLOSING });
      this.tick();
    } finally {
      // A subscriber may have closed the craft from inside that tick.
      this.closing ??= this.hardware.close().then(() => this.outputs?.close());
      this.pacer.close();
      this.overload.close();
      this.stopGamepad();
      this.radio?.close();
      this.behaviour?.close();
      this.telemetrySubject.complete();
      this.eventSubject.complete();
    }
    return this.closing;
  }

  private worded(text: string): string {
    const device = deviceOf(this.arbiter.driverName);
    return device ? wordedFor(device, text) : text;
  }

  // A subscriber may press stop from inside a tick: that gets a tick of its own, straight after.
  private readonly tick = (): void => {
    this.tickAgain = true;
    if (this.ticking) return;
    this.ticking = true;
    try {
      while (this.tickAgain && !this.closing) {
        this.tickAgain = false;
        this.runTick();
      }
    } catch (error) {
      this.hardware.stop();
      this.arbiter.enqueue({
        kind: 'stop',
        reason: 'The controller met an error, so the thrusters were stopped.',
      });
      throw error;
    } finally {
      this.ticking = false;
    }
  };

  private runTick(): void {
    const timeS = this.host.clock.nowS();
    const { board, imu, camera, position, compass } = this.hardware.drain();
    const given = this.takeAction?.();
    if (given) this.arbiter.enqueue(given);
    const { operator, actions: asked } = this.arbiter.drain(timeS);
    const admitted = this.paths.admit(this.amendActions?.(asked) ?? asked);
    const actions = this.behaviour?.admit(admitted, timeS) ?? admitted;
    const inputs: Inputs = compass
      ? { timeS, board, imu, camera, position, compass, operator, actions }
      : { timeS, board, imu, camera, position, operator, actions };
    const { state, command, events } = step(this.rig.control, this.state, inputs);
    this.hardware.send(command);

    this.state = state;
    this.behaviour?.observe(this.rig.control, state, timeS);
    this.radio?.noteFixes(position);
    this.arbiter.setArmed(command.armed);
    if (events.some(({ kind, code }) => kind === 'mode' && code !== 'chosen')) this.paths.forgetChoice();
    const gapS = timeS - this.pacer.tickedAtS;
    this.longestLoopS = Math.max(this.longestLoopS, gapS);
    this.pacer.tickedAtS = timeS;
    this.onTick?.({ inputs, command, events, state });
    for (const event of events) this.eventSubject.next({ ...event, text: this.worded(event.text) });

    const due = timeS >= this.telemetryDueS;
    if ((due || events.length > 0) && this.telemetrySubject.observed)
      this.telemetrySubject.next(this.telemetry());
    if (due) {
      this.telemetryDueS = (Math.floor(timeS / TELEMETRY_PERIOD_S) + 1) * TELEMETRY_PERIOD_S;
      this.longestLoopS = 0;
    }
    if (!this.ending) this.overload.observe(gapS, imu.samples.length, command.armed);
  }
}
