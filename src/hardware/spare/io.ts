import { EventEmitter } from 'node:events';
import { UserError } from '../../errors.js';
import type { HardwareConfig } from '../config.js';
import { BOARD_PROFILES } from '../profiles.js';
import type { Readings } from '../wire/index.js';
import type { PinName } from './components.js';
import { findSparePin, indexOfSparePin } from './find-pin.js';

interface Reader {
  /** Into the rig's spare pins. */
  readonly index: number;
  readonly listener: (value: number) => void;
  last?: number;
}

const DIGITAL_INPUTS = ['input', 'pull-up'] as const;

const refuse = (what: string) => (): never => {
  throw new UserError(
    `Spare pins cannot do ${what}. They can only be on-off outputs, digital inputs and analog inputs.`,
  );
};

/**
 * The johnny-five IO plugin that users' components get. All that it can write is a bit for each declared
 * output, and it shares nothing with the plugin of the ESCs and servos.
 */
export class SpareIo extends EventEmitter {
  readonly name = 'twinhelm';
  readonly isReady = false;
  readonly HIGH = 1;
  readonly LOW = 0;
  readonly MODES = { INPUT: 0, OUTPUT: 1, ANALOG: 2, PWM: 3, SERVO: 4, PULLUP: 11 };
  readonly pins: readonly object[];
  readonly analogPins: readonly number[];
  /** Bit n is the level of the nth spare pin. */
  levels = 0;
  private readings: Readings | null = null;
  private readers: readonly Reader[] = [];
  /** The inputs whose pull-up the program has asked for. */
  private readonly pulledUp = new Set<number>();

  constructor(private readonly config: HardwareConfig) {
    super();
    const { pinCount, firstAnalogPin } = BOARD_PROFILES[config.board.type];
    // With no PWM among the modes, Led switches its pin and does not try to dim it.
    this.pins = Array<object>(pinCount).fill({ supportedModes: [this.MODES.INPUT, this.MODES.OUTPUT] });
    this.analogPins = Array.from({ length: pinCount - firstAnalogPin }, (_, n) => firstAnalogPin + n);
  }

  readonly analogWrite = refuse('PWM');
  readonly pwmWrite = refuse('PWM');
  readonly servoConfig = refuse('servo pulses');
  readonly servoWrite = refuse('servo pulses');
  readonly i2cConfig = refuse('I2C');

  /** The rig file sets each pin's mode, so this only checks that the program agrees. */
  pinMode(pin: PinName, mode: number): void {
    const { config, MODES } = this;
    if (mode === MODES.OUTPUT) findSparePin(config, pin, ['output']);
    else if (mode === MODES.ANALOG) findSparePin(config, pin, ['analog']);
    else if (mode === MODES.INPUT) this.pulledUp.delete(findSparePin(config, pin, DIGITAL_INPUTS));
    else if (mode === MODES.PULLUP) this.pulledUp.add(findSparePin(config, pin, ['pull-up']));
    else refuse(mode === MODES.SERVO ? 'servo pulses' : mode === MODES.PWM ? 'PWM' : 'that')();
  }

  digitalWrite(pin: PinName, level: number): void {
    const { config } = this;
    const { mode } = config.sparePins[indexOfSparePin(config, pin, false)] ?? {};
    if (mode !== 'input' && mode !== 'pull-up') {
      const bit = 1 << findSparePin(config, pin, ['output']);
      this.levels = level ? this.levels | bit : this.levels & ~bit;
    } else if (level) {
      // As on any Arduino, writing to an input switches its pull-up. That is how Button asks for it.
      this.pinMode(pin, this.MODES.PULLUP);
    } else {
      findSparePin(config, pin, ['input']);
    }
  }

  digitalRead(pin: PinName, listener: (level: number) => void): void {
    const index = findSparePin(this.config, pin, DIGITAL_INPUTS);
    if (this.config.sparePins[index]?.mode === 'pull-up' && !this.pulledUp.has(index)) {
      throw new UserError(
        `Pin ${pin} is in spare_pins.pullups, so it would read as pressed while it is not. Give its Button isPullup: true.`,
      );
    }
    this.addReader({ index, listener });
  }

  analogRead(pin: PinName, listener: (counts: number) => void): void {
    this.addReader({ index: findSparePin(this.config, pin, ['analog']), listener });
  }

  /** As Firmata does, it passes on every analog reading, and a digital level when it changes. */
  receive(readings: Readings): void {
    if (readings === this.readings) return;
    this.readings = readings;
    for (const reader of this.readers) this.feed(reader);
  }

  /** Gives a digital input's readers a level that did not come from the board. */
  pretend(pin: PinName, level: number): void {
    const index = indexOfSparePin(this.config, pin, false);
    for (const reader of this.readers) if (reader.index === index) reader.listener(level);
  }

  close(): void {
    this.readings = null;
    this.readers = [];
  }

  private addReader(reader: Reader): void {
    this.readers = [...this.readers, reader];
    // Once its constructor is done. A Sensor with no sample yet would report 0.
    queueMicrotask(() => this.feed(reader));
  }

  private feed(reader: Reader): void {
    if (!this.readings) return;
    const { levels, analog } = this.readings;
    const counts = analog[reader.index - (this.config.sparePins.length - analog.length)];
    const value = counts ?? (levels >> reader.index) & 1;
    if (counts === undefined && value === reader.last) return;
    reader.last = value;
    reader.listener(value);
  }
}
