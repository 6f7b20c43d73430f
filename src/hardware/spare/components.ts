// johnny-five's own classes. It has no types, so these describe the parts of it that work on spare pins.
import five from 'johnny-five';

/** A pin's number, or an analog pin's name such as 'A2'. */
export type PinName = number | string;

/** A johnny-five board that has the rig's spare pins, and no others. */
export interface Board {
  /** True from the first time that the link is up. */
  readonly isReady: boolean;
  /** A listener that is added after that is still called. */
  on(event: 'ready', listener: () => void): this;
  once(event: 'ready', listener: () => void): this;
}

export interface ComponentOptions {
  /** Without it, the board of the oldest craft that is still open. */
  readonly board?: Board;
  readonly pin: PinName;
}

/** It is on or off: a spare pin cannot dim. */
export interface Led {
  readonly isOn: boolean;
  on(): this;
  off(): this;
  toggle(): this;
  /** Changes every `phaseMs`, until `stop`. */
  blink(phaseMs?: number, onChange?: () => void): this;
  stop(): this;
}

export interface ButtonOptions extends ComponentOptions {
  /** For a pin in the rig file's `pullups`, whose button joins it to ground. */
  readonly isPullup?: boolean;
  readonly invert?: boolean;
  /** Milliseconds between `hold` events. */
  readonly holdtime?: number;
}

export type ButtonEvent = 'press' | 'down' | 'release' | 'up' | 'hold';

export interface Button {
  readonly isDown: boolean;
  on(event: ButtonEvent, listener: () => void): this;
  once(event: ButtonEvent, listener: () => void): this;
  off(event: ButtonEvent, listener: () => void): this;
}

export interface SensorOptions extends ComponentOptions {
  /** Milliseconds between `data` events. */
  readonly freq?: number;
  /** The least difference that counts as a `change`. */
  readonly threshold?: number;
}

export interface Sensor {
  /** 0 to 1023 for 0 to 5 V, or null before the first reading. */
  readonly value: number | null;
  /** The reading on a scale of your own, as a whole number. */
  scaleTo(low: number, high: number): number;
  /** The same, with its fraction. */
  fscaleTo(low: number, high: number): number;
  on(event: 'data' | 'change', listener: (value: number) => void): this;
  once(event: 'data' | 'change', listener: (value: number) => void): this;
  off(event: 'data' | 'change', listener: (value: number) => void): this;
}

export const Led = five.Led as new (options: ComponentOptions | PinName) => Led;
export const Button = five.Button as new (options: ButtonOptions | PinName) => Button;
export const Sensor = five.Sensor as new (options: SensorOptions | PinName) => Sensor;
