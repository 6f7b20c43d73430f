import type { Vec2 } from '../../control/math/vector.js';
import type { Obstacle, Wall } from './scenery.js';

export interface MarkerTruth {
  readonly id: number;
  readonly positionM: Vec2;
  readonly heightM: number;
  readonly sizeM: number;
  /** Across the water, from the craft's centre. */
  readonly rangeM: number;
  /** From the bow, left positive. */
  readonly bearingRad: number;
  /** Its centre is in the camera's picture, with nothing in the way. */
  readonly inView: boolean;
  /** The angle between it and the lens axis. */
  readonly aimErrorRad: number;
  readonly hidden: boolean;
}

export interface ThrusterTruth {
  readonly forceN: number;
  /** What the ESC makes of its pulses: -1 to 1, from the edge of its dead band. */
  readonly throttle: number;
  /** Null once the ESC has given up waiting for the next. */
  readonly pulseUs: number | null;
}

/** The simulated world at one moment. Plain data, which survives JSON. */
export interface Truth {
  readonly timeS: number;
  readonly positionM: Vec2;
  readonly velocityMps: Vec2;
  readonly speedMps: number;
  /** Anticlockwise from +x, and not wrapped. */
  readonly headingRad: number;
  readonly yawRateRadps: number;
  readonly rollRad: number;
  readonly pitchRad: number;
  readonly panRad: number;
  readonly tiltRad: number;
  readonly left: ThrusterTruth;
  readonly right: ThrusterTruth;
  /** Neither ESC is driving its motor. */
  readonly escsNeutral: boolean;
  readonly batteryV: number;
  readonly markers: readonly MarkerTruth[];
  /** To the first marker; null when there is none. */
  readonly rangeM: number | null;
  readonly touching: boolean;
  readonly collisions: number;
  readonly hardestHitMps: number;
  readonly hullRadiusM: number;
  readonly currentMps: Vec2;
  /** At this moment, with its gusts. */
  readonly windMps: Vec2;
  readonly walls: readonly Wall[];
  readonly obstacles: readonly Obstacle[];
}
