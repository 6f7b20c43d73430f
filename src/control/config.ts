import type { LatLon } from './math/geo.js';
import type { Vec2, Vec3 } from './math/vector.js';
import type { Place, Route } from './paths/route.js';

/** Force or torque = linear * v + quadratic * v * |v|. */
export interface Drag {
  readonly linear: number;
  readonly quadratic: number;
}

export interface CraftConfig {
  readonly massKg: number;
  readonly inertiaKgm2: number;
  readonly surgeDrag: Drag;
  readonly swayDrag: Drag;
  readonly yawDrag: Drag;
  readonly maxSpeedMps: number;
}

export type ThrusterKind = 'reversible' | 'forward-only' | 'brake-first';

export interface ThrusterConfig {
  readonly kind: ThrusterKind;
  readonly separationM: number;
  readonly maxForwardN: number;
  /** Zero for forward-only thrusters. */
  readonly maxReverseN: number;
  /** The left thruster gives (1 + balance) of the values above, the right (1 - balance). */
  readonly balance: number;
  /** Thrust = max * ((1 - expo) * u + expo * u^2), where u runs 0..1 from the dead band's edge. */
  readonly expo: number;
  /** The share of full throttle that gives no thrust. */
  readonly deadband: number;
  readonly spinUpS: number;
  readonly slewPerS: number;
  readonly pulseHz: number;
  readonly armingS: number;
  /** How long a brake-first ESC needs to see the brake, and then neutral, before it reverses. */
  readonly brakeS: number;
}

export interface ServoConfig {
  readonly minRad: number;
  readonly maxRad: number;
  readonly parkRad: number;
  readonly speedRadps: number;
  readonly lagS: number;
  /** The smallest change of command that moves the servo. */
  readonly deadbandRad: number;
}

export type HomingLaw = 'steering' | 'turn-rate';

/** The homing laws' own parameters. Null leaves one to follow from the craft's physical values. */
export interface HomingParameters {
  readonly law: HomingLaw;
  readonly speedMps: number | null;
  /** Of the steering law only. */
  readonly steerForceMps2: number | null;
  /** Of the turn-rate law only. */
  readonly rotateSpeedRadps: number | null;
}

export interface FollowConfig extends HomingParameters {
  readonly markerId: number;
  readonly standoffM: number;
  /** The law as the tutorials give it, with no braking. No rig file can set this: it is the simulator's baseline. */
  readonly plain: boolean;
  /** How long a lost or unseen marker is searched for. */
  readonly searchS: number;
}

export interface Term {
  readonly wave: 'sin' | 'cos';
  readonly amplitude: number;
  readonly numerator: number;
  readonly denominator: number;
  readonly phase: number;
}

/** A closed curve in metres. Waypoints with an origin are east and north of that place on Earth. */
export type PathShape =
  | { readonly kind: 'waypoints'; readonly waypoints: readonly Vec2[]; readonly origin: LatLon | null }
  | {
      readonly kind: 'cyclic';
      readonly x: readonly Term[];
      readonly y: readonly Term[];
      readonly offset: Vec2;
    };

export type HomeConfig =
  | { readonly kind: 'marker'; readonly markerId: number; readonly standoffM: number }
  | { readonly kind: 'arming-position' };

export interface PositionConfig {
  readonly kind: 'gps' | 'overhead';
  /** One standard deviation of a fix's error. */
  readonly noiseM: number;
  /** How old a fix is when it arrives. */
  readonly delayS: number;
  /** Where a GPS's metres are counted from; the first fix when null. */
  readonly origin: LatLon | null;
  /** Centred on the launch when `centreM` is null. */
  readonly fence: { readonly radiusM: number; readonly centreM: Vec2 | null } | null;
  /** The corners of a polygon fence. Empty when they are in a file, and arrive as an action. */
  readonly polygon: readonly Place[] | null;
}

export interface CompassConfig {
  /** False until the rig file gives the hard iron, so the heading may be tens of degrees out. */
  readonly calibrated: boolean;
  /** From the rig file, east positive. Null leaves it to the samples' `earthFieldUt`. */
  readonly declinationRad: number | null;
}

export interface SafetyConfig {
  /** Silence from a pad with a thrust control held, before thrust stops. */
  readonly heldSilenceS: number;
  /** How long an automatic mode runs with no sign of an operator. */
  readonly unattendedS: number;
  readonly operatorLost: 'stop' | 'hold' | 'return' | 'continue';
  /** How long a craft stays armed at home with no operator. */
  readonly disarmAtHomeS: number;
  readonly capsizeRad: number;
  readonly stuckS: number;
}

/** Factors on the gains that are derived from the physical values; 1 leaves them as derived. */
export interface GainScales {
  readonly yawRate: number;
  readonly heading: number;
  readonly position: number;
}

/** All that control knows of the rig. Plain data, in SI units and radians. */
export interface ControlConfig {
  readonly craft: CraftConfig;
  readonly thrusters: ThrusterConfig;
  readonly turret: { readonly pan: ServoConfig; readonly tilt: ServoConfig };
  /** Null when the rig has no tracker. The offset is from the craft's centre, in body axes. */
  readonly camera: {
    readonly horizontalFovRad: number;
    readonly verticalFovRad: number;
    readonly offsetM: Vec3;
    /** From exposure until the frame can be read. */
    readonly delayS: number;
    /** The device marks each frame as new, so the same values twice are a still scene and no repeat. */
    readonly countsFrames: boolean;
  } | null;
  /** False for a fixed camera, whose `turret` has no travel. */
  readonly hasTurret: boolean;
  /** False for a turret on a desk, whose `craft` and `thrusters` describe a hull that nothing moves. */
  readonly hasThrusters: boolean;
  readonly hasImu: boolean;
  readonly compass: CompassConfig | null;
  readonly follow: FollowConfig;
  readonly seek: { readonly markerId: number; readonly maxDistanceM: number; readonly maxTimeS: number };
  readonly hold: { readonly radiusM: number };
  readonly home: HomeConfig | null;
  readonly position: PositionConfig | null;
  readonly path: {
    readonly shape: PathShape | null;
    readonly speedMps: number;
    readonly maxDistanceM: number;
  };
  readonly mission: {
    /** Null when there is none, or when it is in a file and arrives as an action. */
    readonly route: Route | null;
    /** For a leg that has no speed of its own, and for `goto`. */
    readonly speedMps: number;
    readonly maxDistanceM: number;
  };
  /** The tune manoeuvres keep within this range of the marker. */
  readonly tune: { readonly maxRangeM: number };
  /** A full tank in thruster-seconds; the others are shares of it. */
  readonly fuel: {
    readonly capacityS: number;
    readonly warnBelow: number;
    readonly returnBelow: number;
  } | null;
  readonly health: { readonly threshold: number; readonly multiplier: number } | null;
  readonly battery: { readonly lowV: number; readonly criticalV: number } | null;
  readonly safety: SafetyConfig;
  readonly gains: GainScales;
}
