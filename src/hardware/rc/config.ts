import type { DrivingMode } from '../../control/inputs.js';

export interface RcSwitch {
  /** Counted from 1, as on the transmitter. */
  readonly channel: number;
  readonly reversed: boolean;
}

/** High is ahead, right or up, unless it is reversed. */
export interface RcStick extends RcSwitch {
  readonly minUs: number;
  /** Null for a throttle that rests at one end. */
  readonly centreUs: number | null;
  readonly maxUs: number;
}

export interface RcConfig {
  readonly protocol: 'crsf' | 'sbus';
  readonly path: string;
  /** Null is the protocol's own. */
  readonly baud: number | null;
  readonly telemetry: boolean;
  readonly deadZone: number;
  readonly thrust: RcStick;
  readonly turn: RcStick;
  readonly pan: RcStick | null;
  readonly tilt: RcStick | null;
  readonly arm: RcSwitch;
  readonly mode: RcSwitch;
  /** At the mode switch's low, middle and high. */
  readonly modes: readonly [DrivingMode, DrivingMode, DrivingMode];
}
