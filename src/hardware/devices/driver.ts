import type { CameraFrame, ImuSample, PositionFix } from '../../control/inputs.js';
import type { Vec3 } from '../../control/math/vector.js';
import type { CompassConfig, ImuConfig, PositionSourceConfig, TrackerConfig, Wired } from '../config.js';
import type { Cancel } from '../host.js';
import type { I2cRequest } from '../i2c.js';
import type { Steps } from './steps.js';

/** What every driver is handed. It lasts until the first fault; then the driver is run again with a new one. */
export interface DeviceContext<Config, Sample> {
  /** The sensor's part of the rig file. */
  readonly config: Config;
  nowS(): number;
  sleep(durationS: number): Steps;
  after(delayS: number, callback: () => void): Cancel;
  /** Names the part that answered, for `doctor`. */
  found(name: string): void;
  /** Hands a sample to the controller, and so clears any problem. */
  emit(sample: Sample): void;
  /** Says in one sentence why there are no samples, while the driver carries on. */
  report(problem: string): void;
}

export type I2cExchange = Omit<I2cRequest, 'address'>;

export interface TimedBytes {
  readonly bytes: Uint8Array;
  /** When they were read from the device. */
  readonly atS: number;
}

export interface I2cContext<Config, Sample> extends DeviceContext<Config, Sample> {
  readonly address: number;
  /** True on stock Firmata: about 2500 bytes a second for all sensors, and polls at 100 Hz at most. */
  readonly slow: boolean;
  readonly maxReadBytes: number;
  /** Writes, then reads. A device that does not answer ends the run. */
  transfer(exchange: I2cExchange): Steps<TimedBytes>;
  readRegisters(first: number, count: number): Steps<Uint8Array>;
  writeRegister(register: number, value: number): Steps;
  /** Repeats an exchange on the board's own timer for the rest of the run. */
  poll(exchange: I2cExchange, periodS: number, each: (reply: TimedBytes) => void): void;
  /** The control loop's rate. It falls if the computer cannot keep up. */
  loopHz(): number;
  /** For an IMU: polls at the control loop's rate, whatever that becomes, and at most at `maxHz`. */
  pollAtLoopRate(exchange: I2cExchange, each: (reply: TimedBytes) => void, maxHz?: number): void;
}

export interface SerialContext<Config, Sample> extends DeviceContext<Config, Sample> {
  readonly baud: number;
  /** Lasts until the port is next opened. A pipe takes no notice. */
  setBaud(baud: number): void;
  write(bytes: readonly number[]): void;
  onBytes(each: (bytes: Uint8Array) => void): void;
  /** Lines of text without their ends, and when each began to arrive. One over 4 KB is dropped, and reported. */
  onLine(each: (line: string, atS: number) => void): void;
}

/**
 * Sets a device up and keeps samples coming. Polls and listeners go on after `run` returns.
 * To give up, throw an Error whose message names the cause and the fix: the user is shown it,
 * and `run` is called again shortly.
 */
export interface Driver<Config, Sample> {
  /** The part's name, as in "The Pixy2 does not answer". */
  readonly name: string;
  /** How long a gap between samples means that the device has stopped. The default is 0.5 s. */
  readonly silenceS?: number;
  /** Something more to check when the device cannot be heard, as a sentence. */
  readonly hint?: string;
  readonly i2c?: {
    /** Tried in turn, unless the rig file gives an address. */
    readonly addresses: readonly number[];
    run(device: I2cContext<Config, Sample>): Steps | undefined;
  };
  readonly serial?: {
    /** Used unless the rig file gives a baud. */
    readonly baud: number;
    /** If this is no generator it only listens, and is not run again for mere silence. */
    run(device: SerialContext<Config, Sample>): Steps | undefined;
  };
}

/** Its samples are in the chip's own axes. The rig's gyro bias and mounting are applied afterwards. */
export type ImuDriver = Driver<ImuConfig, ImuSample>;
export type TrackerDriver = Driver<Wired<TrackerConfig>, CameraFrame>;
export type PositionDriver = Driver<Wired<PositionSourceConfig>, PositionFix>;

/** In the chip's own axes, which must be right-handed. The rig's calibration and mounting are applied afterwards. */
export interface CompassReading {
  readonly capturedAtS: number;
  readonly fieldUt: Vec3;
}
export type CompassDriver = Driver<CompassConfig, CompassReading>;

/** Drivers by the `type` that a rig file gives. */
export interface Drivers {
  readonly imu?: Readonly<Record<string, ImuDriver>>;
  readonly tracker?: Readonly<Record<string, TrackerDriver>>;
  readonly position?: Readonly<Record<string, PositionDriver>>;
  readonly compass?: Readonly<Record<string, CompassDriver>>;
}
