import type { Framing, Port, PortInfo, Ports, StreamListener, StreamProblem } from '../../hardware/host.js';
import { BITS_PER_BYTE, type BoardSerialPeer } from '../board/wiring.js';
import type { SimClock } from '../clock.js';
import type { Random } from '../random.js';

// Two UARTs understand each other while their rates are within about this share.
const BAUD_TOLERANCE = 0.04;
// Linux takes this much for a serial port before it makes a writer wait.
const SYSTEM_BUFFER_BYTES = 4096;

interface Session {
  readonly listener: StreamListener;
  baud: number;
  readonly framing?: Framing;
  open: boolean;
}

/** A serial cable between the computer and one device, with all that can go wrong with it. */
export class Cable {
  device: BoardSerialPeer | null = null;
  /** Called when the computer opens the port, which is what resets an Arduino. */
  onOpen: (() => void) | null = null;
  pluggedIn = true;
  /** The signal wires are broken. The port stays open, and the device stays powered. */
  cut = false;
  /** The share of bytes, in each direction, that arrive wrong. */
  corruption = 0;

  private refusal: 'busy' | 'forbidden' | null = null;
  private session: Session | null = null;
  private stalled: (() => void)[] | null = null;
  private drainedAtS = 0;

  constructor(
    private readonly clock: SimClock,
    private readonly random: Random,
    public info: PortInfo,
  ) {}

  get path(): string {
    return this.info.path;
  }

  get isOpen(): boolean {
    return this.session !== null;
  }

  /** The port vanishes. The device keeps its power, as a board on the craft's battery does. */
  unplug(): void {
    this.pluggedIn = false;
    const { session } = this;
    this.session = null;
    if (session) fail(this.clock, session, { kind: 'unplugged', detail: `${this.path} has gone` });
  }

  /** Linux often gives a device another path when it comes back. */
  plugIn(path = this.path): void {
    this.info = { ...this.info, path };
    this.pluggedIn = true;
  }

  refuse(refusal: 'busy' | 'forbidden' | null): void {
    this.refusal = refusal;
  }

  /** While stalled, bytes wait in both directions, and then arrive in a burst. */
  stall(on: boolean): void {
    const waiting = this.stalled ?? [];
    this.stalled = on ? waiting : null;
    if (!on) for (const pass of waiting) pass();
  }

  /** Bytes whose last bit has just left the device. */
  readonly toHost = (bytes: Uint8Array): void => {
    const { session } = this;
    if (!session || this.cut) return;
    if (this.stalled) {
      const copy = Uint8Array.from(bytes);
      this.stalled.push(() => this.session === session && this.toHost(copy));
    } else {
      session.listener.data(this.carry(bytes, session));
    }
  };

  open(baud: number, listener: StreamListener, framing?: Framing): Port {
    const kind = this.refusal ?? (this.session ? 'busy' : null);
    if (kind) return failedPort(this.clock, listener, { kind, detail: `${this.path} is ${kind}` });

    const session: Session = { listener, baud, framing, open: true };
    this.session = session;
    this.clock.after(0, () => {
      if (this.session !== session) return;
      this.onOpen?.();
      listener.opened();
    });
    return {
      write: (bytes, sent) => this.write(session, bytes, sent),
      setBaud(next) {
        session.baud = next;
      },
      close: (closed) => {
        session.open = false;
        if (this.session === session) this.session = null;
        // Not on the clock: whoever awaits the close is not advancing it.
        if (closed) queueMicrotask(closed);
      },
    };
  }

  private write(session: Session, bytes: Uint8Array, sent?: () => void): void {
    if (this.session !== session) return;
    if (this.stalled) {
      const copy = Uint8Array.from(bytes);
      this.stalled.push(() => this.write(session, copy, sent));
      return;
    }
    if (!this.cut) this.device?.receive(this.carry(bytes, session));
    const byteS = BITS_PER_BYTE / session.baud;
    this.drainedAtS = Math.max(this.drainedAtS, this.clock.nowS()) + bytes.length * byteS;
    const roomAtS = this.drainedAtS - SYSTEM_BUFFER_BYTES * byteS;
    if (sent && roomAtS > this.clock.nowS()) this.clock.at(roomAtS, sent);
    else sent?.();
  }

  private carry(bytes: Uint8Array, { baud, framing = '8N1' }: Session): Uint8Array {
    const { random, corruption } = this;
    const deviceBaud = this.device?.baud ?? baud;
    const deviceFraming = this.device?.framing ?? '8N1';
    if (Math.abs(baud - deviceBaud) > BAUD_TOLERANCE * deviceBaud || framing !== deviceFraming) {
      return Uint8Array.from(bytes, () => random.between(0, 256));
    }
    if (corruption === 0) return bytes;
    return Uint8Array.from(bytes, (byte) =>
      random.chance(corruption) ? byte ^ random.between(1, 256) : byte,
    );
  }
}

function fail(clock: SimClock, session: Session, problem: StreamProblem): void {
  clock.after(0, () => {
    if (!session.open) return;
    session.open = false;
    session.listener.failed(problem);
  });
}

function failedPort(clock: SimClock, listener: StreamListener, problem: StreamProblem): Port {
  const session: Session = { listener, baud: 0, open: true };
  fail(clock, session, problem);
  return {
    write: () => undefined,
    setBaud: () => undefined,
    close(closed) {
      session.open = false;
      if (closed) queueMicrotask(closed);
    },
  };
}

/** The simulated computer's serial ports. */
export class SimPorts implements Ports {
  private readonly cables: Cable[] = [];

  constructor(
    private readonly clock: SimClock,
    private readonly random: Random,
    /** Sensors with a serial port of their own, by its path. */
    private readonly sensors: ReadonlyMap<string, Pick<Cable, 'open'>>,
  ) {}

  /** Adds a port. Set the cable's `device`, and have that device send through the cable's `toHost`. */
  addCable(path: string, usbId: string | null = null): Cable {
    const info = { path, usbId, latencyTimerS: null };
    const cable = new Cable(this.clock, this.random.fork(path), info);
    this.cables.push(cable);
    return cable;
  }

  /** How many are open, so that a test can find a leak. */
  get openCount(): number {
    return this.cables.filter((cable) => cable.isOpen).length;
  }

  list(): PortInfo[] {
    return this.cables.filter((cable) => cable.pluggedIn).map((cable) => cable.info);
  }

  open(path: string, baud: number, listener: StreamListener, framing?: Framing): Port {
    const end = this.sensors.get(path) ?? this.cables.find((each) => each.pluggedIn && each.path === path);
    if (end) return end.open(baud, listener, framing);
    return failedPort(this.clock, listener, { kind: 'missing', detail: `${path} does not exist` });
  }
}
