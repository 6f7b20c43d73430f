import { BehaviorSubject, type Observable } from 'rxjs';
import type { BoardInput } from '../../control/inputs.js';
import type { HardwareConfig } from '../config.js';
import type { Cancel, Host, Port } from '../host.js';
import type { I2cBus } from '../i2c.js';
import { mayBeBoard } from '../profiles.js';
import { LINK_BAUD, type Readings } from '../wire/index.js';
import { CheckedSession } from './checked/session.js';
import { withUnusedPins } from './checked/setup.js';
import { connecting, type LinkFault, NO_BOARD, portFault, revisionRefusal, stockRefusal } from './faults.js';
import type { FirmataClient } from './firmata.js';
import { firstContact, Handshake, type Plan, renewedContact } from './handshake.js';
import type { PinFrame } from './outputs.js';
import {
  CHECK_PERIOD_S,
  type Dialect,
  type LinkSession,
  type SessionContext,
  type SessionHealth,
} from './session.js';
import { StockSession } from './stock/session.js';

export type LinkState =
  | { readonly link: 'up'; readonly path: string; readonly dialect: Dialect }
  | ({ readonly link: 'down'; readonly path: string | null } & LinkFault);

export interface LinkOptions {
  readonly host: Host;
  readonly allowStockFirmata?: boolean;
}

const RETRY_S = 0.25;
// Trying again resets the board, and the port must be free meanwhile for `twinhelm flash`.
const RETRY_REFUSED_S = 5;
const LASTING_FAULTS: readonly LinkFault['kind'][] = [
  'stock-firmata',
  'wrong-version',
  'wrong-board',
  'settings-refused',
];
const NO_HEALTH: SessionHealth = {
  goodFrames: 0,
  badFrames: 0,
  boardBadFrames: 0,
  boardOverruns: null,
  roundTripS: null,
};

/** True for a fault that no waiting will fix. */
export const isLasting = (fault: LinkFault): boolean => LASTING_FAULTS.includes(fault.kind);

/** The way to the board. It finds the port, learns the dialect, and connects again after any fault. */
export class BoardLink {
  private readonly stateSubject: BehaviorSubject<LinkState>;
  private readonly busSubject = new BehaviorSubject<I2cBus | null>(null);
  private port: Port | null = null;
  private path = '';
  private handshake: Handshake | null = null;
  private session: LinkSession | null = null;
  private cancelTimer: Cancel;
  private downInput: BoardInput;
  private lastFrame: PinFrame;
  private attempts = 0;
  private lossUnseen = false;
  private mayArm = true;

  /** `received` runs the handling of each batch of bytes, so that its caller can act once the batch is done. */
  constructor(
    private readonly config: HardwareConfig,
    private readonly options: LinkOptions,
    private readonly rest: PinFrame,
    private readonly received: (handle: () => void) => void,
  ) {
    const fault = connecting(config.board.port ?? 'USB');
    this.stateSubject = new BehaviorSubject<LinkState>({ link: 'down', path: config.board.port, ...fault });
    this.downInput = { link: 'down', reason: fault.reason };
    this.lastFrame = rest;
    this.cancelTimer = options.host.clock.after(0, () => this.open());
  }

  get state(): LinkState {
    return this.stateSubject.value;
  }

  get state$(): Observable<LinkState> {
    return this.stateSubject.asObservable();
  }

  /** A new bus for each connection, and null between them. */
  get bus$(): Observable<I2cBus | null> {
    return this.busSubject.asObservable();
  }

  get readings(): Readings | null {
    return this.session?.readings ?? null;
  }

  /** For one tick. A link that came back since the last one still shows as down once, so no loss goes unseen. */
  drain(): BoardInput {
    const input = this.lossUnseen ? null : this.session?.input;
    this.lossUnseen = false;
    return input ?? this.downInput;
  }

  health(): SessionHealth {
    return this.session?.health() ?? NO_HEALTH;
  }

  commit(frame: PinFrame): void {
    // An arming from before this connection must not carry over into it.
    this.mayArm ||= !frame.armed;
    this.lastFrame = frame;
    this.session?.commit(this.mayArm ? frame : this.stopped());
  }

  /** Both thrusters to their stop pulse and the spare outputs low, in one write, now. */
  stop(): void {
    this.mayArm = false;
    this.session?.commitNow({ ...this.stopped(), spareLevels: 0 });
  }

  close(closed?: () => void): void {
    const { port } = this;
    this.endContact();
    this.port = null;
    this.busSubject.complete();
    this.stateSubject.complete();
    if (port) port.close(closed);
    else closed?.();
  }

  private stopped(): PinFrame {
    return { ...this.lastFrame, armed: false, leftUs: this.rest.leftUs, rightUs: this.rest.rightUs };
  }

  private candidates(): string[] {
    const { board, imu, tracker, position } = this.config;
    if (board.port !== null) return [board.port];
    const taken = [imu, tracker, position].map(
      (device) => device?.connection.kind === 'serial' && device.connection.path,
    );
    const ports = this.options.host.ports.list();
    return ports
      .filter(({ path, usbId }) => mayBeBoard(usbId) && !taken.includes(path))
      .map(({ path }) => path);
  }

  private open(): void {
    const candidates = this.candidates();
    const path = candidates[this.attempts % candidates.length];
    if (path === undefined) {
      this.retry(NO_BOARD);
      return;
    }
    this.path = path;
    this.port = this.options.host.ports.open(path, LINK_BAUD, {
      opened: () => {
        // A verdict on a port that opens stands until a better one, or the reason would flicker.
        const { state } = this;
        if (
          state.link === 'down' &&
          ['missing', 'unplugged', 'busy', 'forbidden', 'other'].includes(state.kind)
        ) {
          this.report(connecting(path));
        }
        this.greet(firstContact(this.config.board.type));
      },
      data: (bytes) => this.received(() => (this.session ?? this.handshake)?.receive(bytes)),
      failed: (problem) => {
        this.port = null;
        this.retry(portFault(path, problem));
      },
    });
  }

  private greet(plan: Plan): void {
    if (!this.port) return;
    this.handshake = new Handshake(this.options.host.clock, this.port, this.path, plan, {
      found: (dialect, client) => this.begin(dialect, client),
      gaveUp: (fault) => this.retry(fault),
    });
  }

  private begin(dialect: Dialect, client: FirmataClient): void {
    const { config, port, path, rest } = this;
    const { host, allowStockFirmata = false } = this.options;
    const revision = client.io.firmware.version?.minor ?? 0;
    const refusal =
      dialect === 'stock'
        ? stockRefusal(path, config, allowStockFirmata)
        : revisionRefusal(path, config, revision);
    if (refusal) this.retry(refusal);
    if (refusal || !port) return;
    this.endContact();

    const context: SessionContext = {
      clock: host.clock,
      config: dialect === 'twinhelm' && revision === 0 ? withUnusedPins(config) : config,
      port,
      path,
      rest,
      up: (bus) => {
        this.stateSubject.next({ link: 'up', path, dialect });
        this.busSubject.next(bus);
      },
      down: (fault) => this.lose(fault),
    };
    const session = dialect === 'stock' ? new StockSession(context, client) : new CheckedSession(context);
    const check = (): void => {
      this.cancelTimer = host.clock.after(CHECK_PERIOD_S, check);
      session.check(host.clock.nowS());
    };
    this.session = session;
    this.cancelTimer = host.clock.after(CHECK_PERIOD_S, check);
    session.start();
  }

  private lose(fault: LinkFault): void {
    if (isLasting(fault)) {
      this.retry(fault);
      return;
    }
    this.endContact();
    this.report(fault);
    this.greet(renewedContact(this.config.board.type));
  }

  /** Lets go of the port and starts over, on the next one if there are several. */
  private retry(fault: LinkFault): void {
    this.endContact();
    this.port?.close();
    this.port = null;
    this.attempts++;
    this.cancelTimer = this.options.host.clock.after(isLasting(fault) ? RETRY_REFUSED_S : RETRY_S, () =>
      this.open(),
    );
    this.report(fault);
  }

  private endContact(): void {
    const { session } = this;
    this.cancelTimer();
    this.handshake?.close();
    this.handshake = null;
    if (!session) return;
    // The board may still hear us although we no longer hear it.
    this.stop();
    session.close();
    this.session = null;
    this.lossUnseen = true;
    if (this.busSubject.value) this.busSubject.next(null);
  }

  private report(fault: LinkFault): void {
    const { state } = this;
    if (state.link === 'down' && state.reason === fault.reason) return;
    this.downInput = { link: 'down', reason: fault.reason };
    this.stateSubject.next({ link: 'down', path: fault === NO_BOARD ? null : this.path, ...fault });
  }
}
