import { BOARD_PROFILES } from '../../../hardware/profiles.js';
import { FIRMATA, PIN_MODE, SYSEX } from '../../../hardware/wire/index.js';
import { handshakeAnswer, type Identity, inPairs, sysex, versionReport } from './handshake.js';
import { analogReading, OutputPins, type Program, type VirtualChip } from './program.js';
import { type Blocking, StockI2c } from './stock-i2c.js';
import { type FirmataCommand, StockParser } from './stock-parser.js';
import { StockServos } from './stock-servos.js';

/** Each of the UART's 64-byte rings holds one less. */
const RING_BYTES = 63;
/** The real sketch looks at its inputs on every pass of its loop. */
const INPUT_PERIOD_S = 0.002;

function identityOf({ type }: VirtualChip): Identity {
  const { pinCount, firstAnalogPin, i2c } = BOARD_PROFILES[type];
  const hasPwm = (pin: number) =>
    type === 'mega' ? pin <= 13 || (pin >= 44 && pin <= 46) : [3, 5, 6, 9, 10, 11].includes(pin);
  const modesOf = (pin: number) => {
    const digital = pin >= 2 && pin < pinCount;
    return [
      ...(digital ? [PIN_MODE.input, 1, PIN_MODE.pullUp, 1, PIN_MODE.output, 1] : []),
      ...(pin >= firstAnalogPin ? [PIN_MODE.analog, 10] : []),
      ...(digital && hasPwm(pin) ? [PIN_MODE.pwm, 8] : []),
      ...(digital ? [PIN_MODE.servo, 14] : []),
      ...(pin === i2c.sda || pin === i2c.scl ? [PIN_MODE.i2c, 1] : []),
    ];
  };
  const analogOnlyPins = type.startsWith('nano') ? 2 : 0;
  return {
    name: 'StandardFirmata.ino',
    version: [2, 5],
    pinCount: pinCount + analogOnlyPins,
    firstAnalogPin,
    modesOf,
  };
}

const fromPairs = (data: readonly number[]) =>
  Array.from({ length: data.length >> 1 }, (_, i) => (data[2 * i] ?? 0) + ((data[2 * i + 1] ?? 0) << 7));

/** StandardFirmata 2.5: no checksum, no deadline, and a loop that a stuck bus or a full buffer blocks. */
export class StockProgram implements Program {
  private readonly identity: Identity;
  private readonly servos: StockServos;
  private readonly i2c: StockI2c;
  private readonly outputs: OutputPins;
  private readonly parser = new StockParser();
  private readonly received: number[] = [];
  private readonly modes: number[] = [];
  /** The last value written to each pin. */
  private readonly states: number[] = [];
  private readonly reportedChannels = new Set<number>();
  /** The last value sent for each port that is being reported. */
  private readonly reportedPorts = new Map<number, number | null>();
  private readonly sketch: Blocking;
  private intervalS = 0.019;
  private sampledS: number;
  private idle = false;
  /** Rises each time that the sketch runs, so that a timer set before then does nothing. */
  private runs = 0;

  constructor(private readonly chip: VirtualChip) {
    this.identity = identityOf(chip);
    this.servos = new StockServos(chip);
    this.i2c = new StockI2c(chip, (bytes) => this.send(bytes));
    this.outputs = new OutputPins(chip.wiring);
    this.sampledS = chip.power.nowS();
    this.systemReset();
    this.sketch = this.loop();
    this.resume();
  }

  receive(bytes: Uint8Array): void {
    this.received.push(...bytes.subarray(0, RING_BYTES - this.received.length));
    if (this.idle) this.resume();
  }

  releasePins(): void {
    this.outputs.release();
  }

  private resume(): void {
    const run = ++this.runs;
    this.idle = false;
    const step = this.sketch.next();
    if (step.done) return;
    this.chip.power.at(step.value, () => {
      if (run === this.runs) this.resume();
    });
  }

  private *loop(): Blocking {
    const { power } = this.chip;
    yield* this.send(versionReport());
    yield* this.obeySysex([SYSEX.firmware]);
    for (;;) {
      for (let byte = this.received.shift(); byte !== undefined; byte = this.received.shift()) {
        const command = this.parser.take(byte);
        if (command) yield* this.obey(command);
      }
      for (const port of this.reportedPorts.keys()) yield* this.reportPort(port);
      const dueS = this.sampledS + this.intervalS;
      if (power.nowS() >= dueS) {
        this.sampledS = dueS; // So late ticks are made up back to back.
        for (const channel of this.reportedChannels) yield* this.reportAnalog(channel);
        yield* this.i2c.sample();
      } else if (this.received.length === 0) {
        this.idle = true;
        yield this.reportedPorts.size > 0 ? Math.min(dueS, power.nowS() + INPUT_PERIOD_S) : dueS;
      }
    }
  }

  private *send(bytes: Uint8Array): Blocking {
    const { toHost, power } = this.chip;
    toHost.send(bytes);
    const bufferedS = toHost.freeAtS - RING_BYTES * toHost.byteS;
    if (bufferedS > power.nowS()) yield bufferedS;
  }

  private *obey({ command, channel, data }: FirmataCommand): Blocking {
    const [first = 0, second = 0] = data;
    const value = first + (second << 7);
    switch (command) {
      case FIRMATA.startSysex:
        return yield* this.obeySysex(data);
      case FIRMATA.version:
        return yield* this.send(versionReport());
      case FIRMATA.analogMessage: {
        this.writeServo(channel, value);
        return;
      }
      case FIRMATA.pinMode:
        this.setMode(first, second);
        return yield* this.setAnalogReport(first - this.identity.firstAnalogPin, second === PIN_MODE.analog);
      case FIRMATA.digitalMessage:
        for (let bit = 0; bit < 8; bit++) this.writePin(channel * 8 + bit, (value >> bit) & 1);
        return;
      case FIRMATA.digitalPin: {
        this.writePin(first, second);
        return;
      }
      case FIRMATA.reportAnalog:
        return yield* this.setAnalogReport(channel, first !== 0);
      case FIRMATA.reportDigital:
        if (first) this.reportedPorts.set(channel, null);
        else this.reportedPorts.delete(channel);
        return;
      case FIRMATA.systemReset:
        this.systemReset();
    }
  }

  private *obeySysex([id, ...body]: readonly number[]): Blocking {
    const [first = 0, second = 0] = body;
    switch (id) {
      case SYSEX.servoConfig:
        if (body.length < 5 || !this.isDigital(first)) return;
        this.modes[first] = PIN_MODE.servo;
        this.states[first] = 0;
        {
          this.servos.attach(first, ...fromPairs(body.slice(1, 5)));
          return;
        }
      case SYSEX.extendedAnalog: {
        this.writeServo(first, second + ((body[2] ?? 0) << 7));
        return;
      }
      case SYSEX.pinStateQuery:
        if (body.length > 0) yield* this.reportPinState(first);
        return;
      case SYSEX.samplingInterval:
        if (body.length > 1) this.intervalS = Math.max(1, first + (second << 7)) / 1000;
        return;
      case SYSEX.i2cConfig: {
        const { sda, scl } = BOARD_PROFILES[this.chip.type].i2c;
        for (const pin of [sda, scl]) this.setMode(pin, PIN_MODE.i2c);
        this.i2c.configure(first + (second << 7));
        return;
      }
      case SYSEX.i2cRequest:
        return yield* this.i2c.request(first, second, fromPairs(body.slice(2)));
    }
    const answer = handshakeAnswer(id, this.identity);
    if (answer) yield* this.send(answer);
  }

  private isDigital(pin: number): boolean {
    return pin >= 2 && pin < BOARD_PROFILES[this.chip.type].pinCount;
  }

  private setMode(pin: number, mode: number): void {
    if (!this.isDigital(pin)) return;
    if (mode !== PIN_MODE.servo) this.servos.detach(pin);
    else if (this.modes[pin] !== PIN_MODE.servo) this.servos.attach(pin);
    if (mode !== PIN_MODE.output) this.outputs.set(pin, false);
    this.modes[pin] = mode;
    this.states[pin] = Number(mode === PIN_MODE.pullUp);
  }

  private writeServo(pin: number, value: number): void {
    if (this.modes[pin] === PIN_MODE.servo) this.states[pin] = value;
    this.servos.write(pin, value);
  }

  private writePin(pin: number, level: number): void {
    if (this.modes[pin] !== PIN_MODE.output) return;
    this.states[pin] = level;
    this.outputs.set(pin, level !== 0);
  }

  private reportPinState(pin: number): Blocking {
    const [mode, state = 0] = [this.modes[pin], this.states[pin]];
    const report = mode === undefined ? [] : [mode, ...(state > 0x7f ? inPairs([state]) : [state])];
    return this.send(sysex(SYSEX.pinState, [pin, ...report]));
  }

  private *setAnalogReport(channel: number, on: boolean): Blocking {
    if (channel < 0 || channel >= this.identity.pinCount - this.identity.firstAnalogPin) return;
    this.reportedChannels.delete(channel);
    if (!on) return;
    this.reportedChannels.add(channel);
    yield* this.reportAnalog(channel);
  }

  private reportAnalog(channel: number): Blocking {
    const reading = analogReading(this.chip.wiring, channel);
    return this.send(Uint8Array.of(FIRMATA.analogMessage | channel, ...inPairs([reading])));
  }

  private *reportPort(port: number): Blocking {
    let levels = 0;
    for (let bit = 0; bit < 8; bit++) {
      const mode = this.modes[port * 8 + bit];
      if (mode !== PIN_MODE.input && mode !== PIN_MODE.pullUp) continue;
      if (this.chip.wiring.inputLevel(port * 8 + bit) ?? mode === PIN_MODE.pullUp) levels |= 1 << bit;
    }
    if (levels === this.reportedPorts.get(port)) return;
    this.reportedPorts.set(port, levels);
    yield* this.send(Uint8Array.of(FIRMATA.digitalMessage | port, ...inPairs([levels])));
  }

  /** No reboot and no reply. The sampling interval survives, and so does each servo channel's last width. */
  private systemReset(): void {
    const { pinCount, firstAnalogPin } = this.identity;
    for (let pin = 0; pin < pinCount; pin++) {
      this.setMode(pin, pin < firstAnalogPin ? PIN_MODE.output : PIN_MODE.analog);
    }
    this.outputs.release();
    this.reportedChannels.clear();
    this.reportedPorts.clear();
    this.i2c.disable();
  }
}
