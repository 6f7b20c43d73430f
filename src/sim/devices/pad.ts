import type { Controls } from '../../control/inputs.js';
import { clamp } from '../../control/math/scalar.js';
import type { GamepadConfig, PadBinding, PadControl } from '../../hardware/config.js';
import type { Cancel, Clock, PadIdentity, Pads, StreamListener } from '../../hardware/host.js';

const BUTTON = 0x01;
const AXIS = 0x02;
const INITIAL = 0x80;
const FULL = 32767;
// About as long as a thumb takes.
const PRESS_S = 0.05;

type SimAxis = 'leftX' | 'leftY' | 'rightX' | 'rightY' | 'leftTrigger' | 'rightTrigger' | 'dpadX' | 'dpadY';
export type SimButton = Exclude<PadControl, SimAxis>;
export type SimSticks = Partial<Pick<Controls, 'thrust' | 'turn' | 'aimPan' | 'aimTilt'>>;

/** The numbers that the pad's driver gives its controls. */
export interface SimPadWiring {
  readonly axes: Readonly<Record<SimAxis, number>>;
  readonly buttons: Readonly<Record<Exclude<SimButton, `dpad${string}`>, number>>;
}

export const XPAD_WIRING: SimPadWiring = {
  axes: { leftX: 0, leftY: 1, leftTrigger: 2, rightX: 3, rightY: 4, rightTrigger: 5, dpadX: 6, dpadY: 7 },
  buttons: { a: 0, b: 1, x: 2, y: 3, leftBumper: 4, rightBumper: 5, back: 6, start: 7 },
};
const XBOX_360: PadIdentity = {
  name: 'Microsoft X-Box 360 pad',
  bus: 0x03,
  vendor: 0x045e,
  product: 0x028e,
  version: 0x0114,
};

const XBOX_360_ID = '045e:028e';

type Bindings = GamepadConfig['mapping'];

const HAT: Partial<Record<PadControl, readonly [axis: PadControl, way: number]>> = {
  dpadUp: ['dpadY', -1],
  dpadDown: ['dpadY', 1],
  dpadLeft: ['dpadX', -1],
  dpadRight: ['dpadX', 1],
};

/** A control whose number the mapping gives to another is not on this pad at all. */
function bindingsOf({ axes, buttons }: SimPadWiring, mapping: Bindings): Bindings {
  const usual = (kind: PadBinding['kind'], numbers: Readonly<Record<string, number>>) =>
    Object.entries(numbers)
      .filter(
        ([, number]) => !Object.values(mapping).some((own) => own.kind === kind && own.number === number),
      )
      .map(([control, number]) => [control, { kind, number, inverted: false }] as const);
  return { ...Object.fromEntries([...usual('button', buttons), ...usual('axis', axes)]), ...mapping };
}

/** The pad that a rig file's mapping describes. A mapping for some other model leaves this one as it is. */
export const padMappedAs = ({ mapping, mappedFor }: GamepadConfig): SimPadOptions =>
  (mappedFor ?? XBOX_360_ID) === XBOX_360_ID ? { mapping } : {};

export interface SimPadOptions {
  readonly path?: string;
  /** Null is a pad with none, as a named pipe. */
  readonly identity?: PadIdentity | null;
  readonly wiring?: SimPadWiring;
  /** Controls that are not where `wiring` has them. */
  readonly mapping?: Bindings;
  readonly plugged?: boolean;
  /** Its triggers read half pressed until they are first moved, as on many real pads. */
  readonly falseTriggers?: boolean;
}

/** A gamepad as joydev shows it: it sends only what changes, and its whole state when opened. */
export class SimPad implements Pads {
  readonly path: string;
  private identity: PadIdentity | null;
  private bindings: Bindings;
  private plugged: boolean;
  private silent = false;
  private readonly listeners = new Set<StreamListener>();
  /** By type * 256 + number: where each control is, and where the computer last heard that it was. */
  private readonly actual = new Map<number, number>();
  private heard = new Map<number, number>();

  constructor(
    private readonly clock: Clock,
    {
      path = '/dev/input/js0',
      identity = XBOX_360,
      wiring = XPAD_WIRING,
      mapping = {},
      plugged = true,
      falseTriggers,
    }: SimPadOptions = {},
  ) {
    this.path = path;
    this.identity = identity;
    this.bindings = bindingsOf(wiring, mapping);
    this.plugged = plugged;
    this.rest();
    if (falseTriggers) this.triggers(0.5, 0.5);
  }

  list(): readonly string[] {
    return this.plugged ? [this.path] : [];
  }

  identify(path: string): PadIdentity | null {
    return this.plugged && path === this.path ? this.identity : null;
  }

  open(path: string, listener: StreamListener): Cancel {
    const cancel = this.clock.after(0, () => {
      if (!this.plugged || path !== this.path) {
        listener.failed({ kind: 'missing', detail: 'no such file' });
        return;
      }
      this.listeners.add(listener);
      listener.opened();
      const state = [...this.heard].sort(([a], [b]) => a - b);
      if (this.listeners.has(listener)) listener.data(this.records(state, INITIAL));
    });
    return () => {
      cancel();
      this.listeners.delete(listener);
    };
  }

  /** False for a control that the mapping has left with no axis or button. */
  has(control: PadControl): boolean {
    return [control, HAT[control]?.[0]].some((name) => name && this.bindings[name]);
  }

  /** Puts a button down, and lets it go a moment later. */
  press(button: SimButton): void {
    this.release(button);
    this.hold(button);
    this.clock.after(PRESS_S, () => this.release(button));
  }

  hold(button: SimButton): void {
    this.setButton(button, 1);
  }

  release(button: SimButton): void {
    this.setButton(button, 0);
  }

  /** Each runs -1..1 with forward, left and up positive, before any dead zone. Those left out go to rest. */
  sticks({ thrust = 0, turn = 0, aimPan = 0, aimTilt = 0 }: SimSticks = {}): void {
    this.set('leftX', -turn);
    this.set('leftY', -thrust);
    this.set('rightX', -aimPan);
    this.set('rightY', -aimTilt);
    this.report();
  }

  /** Each runs 0..1. */
  triggers(left: number, right: number): void {
    this.set('leftTrigger', left);
    this.set('rightTrigger', right);
    this.report();
  }

  /** Plugs the same pad in again, or another in its place. */
  plug(other?: Pick<SimPadOptions, 'identity' | 'wiring'>): void {
    if (other) {
      this.unplug();
      this.identity = other.identity === undefined ? XBOX_360 : other.identity;
      this.bindings = bindingsOf(other.wiring ?? XPAD_WIRING, {});
      this.rest();
    }
    this.plugged = true;
    this.report();
  }

  unplug(): void {
    this.plugged = false;
    const listeners = [...this.listeners];
    this.listeners.clear();
    for (const listener of listeners) listener.failed({ kind: 'unplugged', detail: 'no such device' });
  }

  /** As when its radio is out of range: the device stays, and nothing comes from it. */
  fallSilent(): void {
    this.silent = true;
  }

  resume(): void {
    this.silent = false;
    this.report();
  }

  /** Any bytes at all, as if the pad had sent them. */
  send(bytes: Uint8Array): void {
    for (const listener of [...this.listeners]) listener.data(bytes);
  }

  private rest(): void {
    this.actual.clear();
    for (const control of Object.keys(this.bindings) as PadControl[]) this.set(control, 0);
    this.heard = new Map(this.actual);
  }

  /** A stick runs -1..1, and anything that is pressed 0..1. */
  private set(control: PadControl, value: number): void {
    const binding = this.bindings[control];
    if (binding?.kind === 'button') {
      this.actual.set(BUTTON * 256 + binding.number, Number(value > 0.5 !== binding.inverted));
    } else if (binding) {
      // A trigger rests at one end of its axis.
      const share = clamp(/Trigger|Bumper/.test(control) ? 2 * value - 1 : value, -1, 1);
      this.actual.set(AXIS * 256 + binding.number, Math.round((binding.inverted ? -share : share) * FULL));
    }
  }

  private setButton(button: SimButton, down: number): void {
    const hat = HAT[button];
    if (hat && !this.bindings[button]) this.set(hat[0], hat[1] * down);
    else this.set(button, down);
    this.report();
  }

  private report(): void {
    if (this.silent) return;
    const changes = [...this.actual].filter(([control, value]) => this.heard.get(control) !== value);
    this.heard = new Map(this.actual);
    if (changes.length > 0) this.send(this.records(changes, 0));
  }

  private records(values: readonly (readonly [number, number])[], flags: number): Uint8Array {
    const bytes = Buffer.alloc(8 * values.length);
    values.forEach(([control, value], index) => {
      bytes.writeUInt32LE(Math.round(this.clock.nowS() * 1000) >>> 0, 8 * index);
      bytes.writeInt16LE(value, 8 * index + 4);
      bytes.set([(control >> 8) | flags, control & 0xff], 8 * index + 6);
    });
    return bytes;
  }
}
