// The parts of two untyped libraries that we call.

declare module 'johnny-five' {
  import type { EventEmitter } from 'node:events';

  interface ComponentOptions {
    board: five.Board;
    pin: number;
  }

  namespace five {
    /** What some components have. */
    interface Component {
      readonly pin: number | string;
      readonly isRunning?: boolean;
      readonly isDown?: boolean;
      readonly upValue?: number;
      freq?: number | null;
      pause?(): void;
      stop?(): void;
      disable?: unknown;
    }
    class Board extends EventEmitter {
      /** Every board that was made. A component that names none takes the first. */
      static readonly cache: Board[];
      readonly isReady: boolean;
      readonly register: readonly Component[];
      constructor(options: { io: EventEmitter; repl: false; sigint: false; debug: false });
    }
    class ESC {
      constructor(
        options: ComponentOptions & { device: string; neutral: number; pwmRange: [number, number] },
      );
      throttle(pulseUs: number): this;
    }
    class Servo {
      constructor(options: ComponentOptions & Record<'pwmRange' | 'degreeRange' | 'range', [number, number]>);
      to(degrees: number): this;
    }
    class Led {
      constructor(options: ComponentOptions);
      on(): this;
      off(): this;
    }
    const Button: unknown;
    const Sensor: unknown;
  }
  export default five;
}

declare module 'firmata-io' {
  import { EventEmitter } from 'node:events';

  namespace firmataIo {
    class Firmata extends EventEmitter {
      constructor(
        transport: EventEmitter,
        options?: { skipCapabilities: true; pinCount: number; analogPins: number[] },
      );
      readonly pins: { mode: number; state: number }[];
      readonly firmware: { name?: string; version?: { minor: number } };
      readonly buffer: number[];
      readonly reportVersionTimeoutId: NodeJS.Timeout;
      pinMode(pin: number, mode: number): void;
      digitalWrite(pin: number, level: number): void;
      reportDigitalPin(pin: number, on: 0 | 1): void;
      reportAnalogPin(channel: number, on: 0 | 1): void;
      queryPinState(pin: number, answered: () => void): void;
      servoConfig(pin: number, minUs: number, maxUs: number): void;
      servoWrite(pin: number, pulseUs: number): void;
      setSamplingInterval(intervalMs: number): void;
      i2cConfig(pauseUs: number): void;
      sendI2CWriteRequest(address: number, bytes: readonly number[]): void;
      i2cRead(address: number, register: number, count: number, each: (bytes: number[]) => void): void;
      i2cReadOnce(address: number, register: number, count: number, done: (bytes: number[]) => void): void;
      i2cReadOnce(address: number, count: number, done: (bytes: number[]) => void): void;
      i2cStop(address: number): void;
    }
  }
  export default firmataIo;
}
