import type { LatLon } from '../math/geo.js';
import type { Vec2, Vec3 } from '../math/vector.js';

// Body axes are x forward, y left, z up. Times are on the control clock.

export interface ImuSample {
  readonly capturedAtS: number;
  readonly gyroRadps: Vec3;
  /** Reads +g on z when level and still. */
  readonly accelMps2: Vec3;
}

export interface CompassSample {
  readonly capturedAtS: number;
  /** In body axes, with the craft's own iron taken out. */
  readonly fieldUt: Vec3;
  /** What the Earth's field should be here: east, true north and up. Null until a GPS has given a place. */
  readonly earthFieldUt: Vec3 | null;
}

/** One marker, from the lens axis: left and up are positive. */
export interface Sighting {
  readonly id: number;
  readonly bearingRad: number;
  readonly elevationRad: number;
  /** The straight line from the lens. */
  readonly rangeM: number;
  /** Cut by the picture's edge, so that its range and direction are less sure. */
  readonly clipped: boolean;
}

export interface CameraFrame {
  /** Exposure time, not arrival time. */
  readonly capturedAtS: number;
  /** Empty when the camera works and sees nothing. */
  readonly sightings: readonly Sighting[];
}

export type PositionFix =
  | {
      readonly kind: 'metres';
      readonly capturedAtS: number;
      readonly positionM: Vec2;
      readonly headingRad: number | null;
    }
  | {
      readonly kind: 'earth';
      readonly capturedAtS: number;
      readonly place: LatLon;
      /** Over the ground, east and north. */
      readonly velocityMps: Vec2 | null;
      /** How many satellites were used, and their horizontal dilution of precision. A fix with neither counts as good. */
      readonly satellites?: number;
      readonly hdop?: number;
      /** The receiver's date, in seconds since 1970. It dates the Earth's magnetic field and the log's track. */
      readonly unixTimeS?: number;
    };

export interface SensorInput<Sample> {
  /** One sentence on what is wrong and how to fix it; null while the driver sees no fault. */
  readonly problem: string | null;
  /** What arrived since the last tick, oldest first. */
  readonly samples: readonly Sample[];
}

export type BoardInput =
  | { readonly link: 'down'; readonly reason: string }
  | {
      readonly link: 'up';
      /** Since when the ESCs have had pulses without a break. */
      readonly pulsesSinceS: number;
      /** One sentence on why the board itself stopped the thrusters; null again once it is re-armed. */
      readonly trip: string | null;
      readonly killSwitchOpen: boolean;
      readonly batteryV: number | null;
    };
