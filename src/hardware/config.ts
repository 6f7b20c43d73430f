import type { ThrusterKind } from '../control/config.js';
import type { Vec3 } from '../control/math/vector.js';
import type { CameraConfig } from './camera.js';
import type { RcConfig } from './rc/config.js';

export type BoardType = 'uno' | 'nano' | 'nano-old' | 'mega';

/** The pin of a servo or an ESC that the rig does not have. The board's protocol says "none" in the same way. */
export const NO_PIN = 0xff;

export const hasTurret = ({ pan }: HardwareConfig): boolean => pan.pin !== NO_PIN;
export const hasThrusters = ({ escs }: HardwareConfig): boolean => escs.left.pin !== NO_PIN;

export interface EscWiring {
  readonly pin: number;
  /** True when the ESC's forward pushes the craft astern. */
  readonly reversed: boolean;
}

export interface EscConfig {
  readonly kind: ThrusterKind;
  readonly left: EscWiring;
  readonly right: EscWiring;
  readonly minUs: number;
  /** Neutral, or `minUs` for forward-only ESCs. */
  readonly stopUs: number;
  readonly maxUs: number;
  readonly deadbandUs: number;
  readonly pulseHz: number;
}

/** The angle is `minRad` at `minUs` and `maxRad` at `maxUs`, or the other way round when reversed. */
export interface ServoWiring {
  readonly pin: number;
  readonly minUs: number;
  readonly maxUs: number;
  readonly minRad: number;
  readonly maxRad: number;
  readonly parkRad: number;
  readonly reversed: boolean;
  /** Added to every pulse, for a horn that sits a tooth off centre. */
  readonly trimUs: number;
}

export type SpareMode = 'output' | 'input' | 'pull-up' | 'analog';

export interface SpareSetup {
  /** For an analog input, its channel. */
  readonly pin: number;
  readonly mode: SpareMode;
}

export type ChipAxis = '+x' | '-x' | '+y' | '-y' | '+z' | '-z';

/** A null I2C address means each that the device can have. A null baud means the device's default. */
export type Connection =
  | { readonly kind: 'i2c'; readonly address: number | null }
  | { readonly kind: 'serial'; readonly path: string; readonly baud: number | null };

/** The built-in camera, which the computer captures itself. */
export interface CameraConnection {
  readonly kind: 'camera';
  readonly camera: CameraConfig;
}

/** A sensor's settings as a driver gets them: a driver is never run for the built-in camera. */
export type Wired<Config> = Omit<Config, 'connection'> & { readonly connection: Connection };

/** `type` is a built-in driver's name, or that of one which the user's program adds. */
export interface ImuConfig {
  readonly type: string;
  readonly connection: Connection;
  /** Which of the chip's axes point at the bow and at the sky. */
  readonly forward: ChipAxis;
  readonly up: ChipAxis;
  /** In the chip's axes; taken off every sample. */
  readonly gyroBiasRadps: Vec3;
  /** Where the rig's compass is, if it has one on I2C. */
  readonly compass?: 'inside' | 'beside';
}

/** A reading has its hard iron taken off, is multiplied by the soft iron, and is then turned into body axes. */
export interface CompassConfig {
  readonly type: string;
  readonly connection: Connection;
  /** It shares a package with the rig's IMU, whose driver has to wake it. */
  readonly insideImu: boolean;
  readonly forward: ChipAxis;
  readonly up: ChipAxis;
  /** How far to the left of the bow `forward` really points. */
  readonly yawRad: number;
  /** The third axis, across the craft, reads backwards. */
  readonly mirrored: boolean;
  /** In the chip's axes, as are the rows of `softIron`. */
  readonly hardIronUt: Vec3;
  readonly softIron: readonly [Vec3, Vec3, Vec3];
  /** East positive. Null takes it from the model of the Earth's field. */
  readonly declinationRad: number | null;
}

export interface TrackerConfig {
  readonly type: string;
  readonly connection: Connection | CameraConnection;
  readonly horizontalFovRad: number;
  /** From exposure until the result can be read. */
  readonly delayS: number;
  /** HuskyLens only. */
  readonly algorithm: 'colour' | 'tag';
  /** The markers to look for. */
  readonly markers: readonly { readonly id: number; readonly sizeM: number }[];
}

export interface PositionSourceConfig {
  readonly type: string;
  readonly connection: Connection | CameraConnection;
  readonly delayS: number;
  /** False forbids a GPS's driver to try other bauds or to write to the receiver. */
  readonly configure?: boolean;
}

export type PadControl =
  | 'leftX'
  | 'leftY'
  | 'rightX'
  | 'rightY'
  | 'leftTrigger'
  | 'rightTrigger'
  | 'dpadX'
  | 'dpadY'
  | 'a'
  | 'b'
  | 'x'
  | 'y'
  | 'leftBumper'
  | 'rightBumper'
  | 'back'
  | 'start'
  | 'dpadUp'
  | 'dpadDown'
  | 'dpadLeft'
  | 'dpadRight';

export interface PadBinding {
  readonly kind: 'axis' | 'button';
  readonly number: number;
  readonly inverted: boolean;
}

export interface GamepadConfig {
  /** Null takes the first pad that is plugged in. */
  readonly path: string | null;
  readonly deadZone: number;
  /** Replaces parts of the layout that the pad's identity gives. */
  readonly mapping: Partial<Readonly<Record<PadControl, PadBinding>>>;
  /** The pad that `mapping` is for, as vendor:product. Without it, the mapping is for any pad. */
  readonly mappedFor?: string | null;
}

export interface HardwareConfig {
  readonly board: {
    readonly type: BoardType;
    /** A null port is found by its USB identity. */
    readonly port: string | null;
    /** The control loop's rate, at which the IMU is polled. */
    readonly loopHz: number;
    /** The I2C clock, 50 to 400. Without it, 400 if every device on the bus is known to keep up, or else 100. */
    readonly i2cKhz?: number | undefined;
    /** Nothing is connected to these, so a firmware that must pulse four pins may have them for the missing pair. */
    readonly unusedPins?: readonly [number, number] | undefined;
  };
  readonly escs: EscConfig;
  readonly pan: ServoWiring;
  readonly tilt: ServoWiring;
  /** A closed switch holds this pin to ground, so a broken wire stops the craft too. */
  readonly killSwitch: { readonly pin: number } | null;
  /** Battery volts = volts at the analog channel * divider. */
  readonly battery: { readonly channel: number; readonly divider: number } | null;
  readonly lockLed: { readonly redPin: number | null; readonly greenPin: number | null } | null;
  /** The pins that a user's program may have, with the analog ones last. */
  readonly sparePins: readonly SpareSetup[];
  readonly imu: ImuConfig | null;
  readonly tracker: TrackerConfig | null;
  readonly position: PositionSourceConfig | null;
  readonly compass: CompassConfig | null;
  readonly gamepad: GamepadConfig;
  readonly rc: RcConfig | null;
}
