import { EventEmitter } from 'node:events';
import five from 'johnny-five';
import type { Command, LockLight } from '../../control/outputs.js';
import { type EscWiring, type HardwareConfig, hasThrusters, hasTurret, type ServoWiring } from '../config.js';
import { escPulseUs, servoPulseUs } from './pulses.js';

/** Every output of one tick. A part that the rig lacks is given as at rest. */
export interface PinFrame {
  readonly armed: boolean;
  readonly leftUs: number;
  readonly rightUs: number;
  readonly panUs: number;
  readonly tiltUs: number;
  readonly red: boolean;
  readonly green: boolean;
  /** Bit n is the level of the nth spare pin. Without it, all are low. */
  readonly spareLevels?: number;
}

// Enough for a Mega. The rig file's pins have already been checked against the board's profile.
export const PIN_COUNT = 70;

/** Keeps a board from being the one that a user's `new Led(8)` takes. */
export function forgetBoard(board: five.Board): void {
  const index = five.Board.cache.indexOf(board);
  if (index >= 0) five.Board.cache.splice(index, 1);
}

/** A johnny-five IO plugin that stages writes instead of sending them, so that a tick's outputs go as one frame. */
class StagingIo extends EventEmitter {
  readonly name = 'twinhelm';
  readonly isReady = false;
  readonly HIGH = 1;
  readonly LOW = 0;
  readonly MODES = { INPUT: 0, OUTPUT: 1, ANALOG: 2, PWM: 3, SERVO: 4 };
  readonly analogPins = [];
  readonly pins = Array<object>(PIN_COUNT).fill({ supportedModes: [this.MODES.OUTPUT, this.MODES.SERVO] });
  private readonly staged = new Uint16Array(PIN_COUNT);

  // Pins are set up by each new connection, from the rig's values.
  readonly pinMode = (): void => undefined;
  readonly servoConfig = (): void => undefined;

  servoWrite(pin: number, pulseUs: number): void {
    this.staged[pin] = pulseUs;
  }

  digitalWrite(pin: number, level: number): void {
    this.staged[pin] = level;
  }

  read(pin: number | null | undefined): number {
    return typeof pin === 'number' ? (this.staged[pin] ?? 0) : 0;
  }
}

/**
 * The ESCs, servos and lock light as johnny-five components. They are made once and outlive every
 * reconnection, because johnny-five keeps each component in a table that is never emptied.
 */
export class Outputs {
  private readonly io = new StagingIo();
  private readonly escs: Record<'left' | 'right', five.ESC> | null;
  private readonly servos: Record<'pan' | 'tilt', five.Servo> | null;
  private readonly leds: { readonly colour: LockLight; readonly led: five.Led }[];
  private lock: LockLight = 'off';

  constructor(private readonly config: HardwareConfig) {
    const board = new five.Board({ io: this.io, repl: false, sigint: false, debug: false });
    forgetBoard(board);
    this.io.emit('connect');
    this.io.emit('ready');

    const { escs, lockLed } = config;
    const device = escs.kind === 'forward-only' ? 'FORWARD' : 'FORWARD_REVERSE';
    const esc = ({ pin }: EscWiring) =>
      new five.ESC({ board, pin, device, neutral: escs.stopUs, pwmRange: [escs.minUs, escs.maxUs] });
    // With all three ranges alike, a "degree" is a microsecond.
    const servo = ({ pin, minUs, maxUs }: ServoWiring) =>
      new five.Servo({
        board,
        pin,
        pwmRange: [minUs, maxUs],
        degreeRange: [minUs, maxUs],
        range: [minUs, maxUs],
      });
    const led = (colour: LockLight, pin: number | null = null) =>
      pin === null ? [] : [{ colour, led: new five.Led({ board, pin }) }];

    this.escs = hasThrusters(config) ? { left: esc(escs.left), right: esc(escs.right) } : null;
    this.servos = hasTurret(config) ? { pan: servo(config.pan), tilt: servo(config.tilt) } : null;
    this.leds = [...led('red', lockLed?.redPin), ...led('green', lockLed?.greenPin)];
  }

  frame(command: Command, spareLevels?: number): PinFrame {
    const { io } = this;
    const { escs, pan, tilt, lockLed } = this.config;
    this.escs?.left.throttle(escPulseUs(escs, escs.left, command.armed ? command.left : 0));
    this.escs?.right.throttle(escPulseUs(escs, escs.right, command.armed ? command.right : 0));
    if (this.servos) {
      this.point(this.servos.pan, pan, command.panRad);
      this.point(this.servos.tilt, tilt, command.tiltRad);
    }
    if (command.lock !== this.lock) {
      this.lock = command.lock;
      for (const { colour, led } of this.leds) led[colour === command.lock ? 'on' : 'off']();
    }
    return {
      armed: command.armed,
      leftUs: this.escs ? io.read(escs.left.pin) : escs.stopUs,
      rightUs: this.escs ? io.read(escs.right.pin) : escs.stopUs,
      panUs: this.servos ? io.read(pan.pin) : pan.minUs,
      tiltUs: this.servos ? io.read(tilt.pin) : tilt.minUs,
      red: io.read(lockLed?.redPin) > 0,
      green: io.read(lockLed?.greenPin) > 0,
      spareLevels,
    };
  }

  private point(servo: five.Servo, wiring: ServoWiring, angleRad: number): void {
    const pulseUs = servoPulseUs(wiring, angleRad);
    // Servo cuts off fractions after its own scaling, whose rounding error would otherwise cost a microsecond.
    if (pulseUs !== this.io.read(wiring.pin)) servo.to(pulseUs + 0.25);
  }
}

/** Thrusters stopped, turret parked, light off. */
export const restCommand = ({ pan, tilt }: HardwareConfig): Command => ({
  armed: false,
  left: 0,
  right: 0,
  panRad: pan.parkRad,
  tiltRad: tilt.parkRad,
  lock: 'off',
});
