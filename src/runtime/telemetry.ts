import type { Status } from '../control/outputs.js';

export interface Telemetry extends Status {
  /** The name of the operator who drives, or would. */
  readonly operator: string | null;
  /** The longest time between two ticks since the last telemetry. */
  readonly loopS: number;
  /** The rig file's `loop_hz`, or less: with no IMU, on StandardFirmata, or on a slow computer. A replay has none. */
  readonly loopHz?: number;
  /** Frames from the board that failed their check. */
  readonly linkErrors: number;
}
