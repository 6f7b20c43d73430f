import type { Status } from '../control/outputs.js';

export interface Telemetry extends Status {
  /** The name of the operator who drives, or would. */
  readonly operator: string | null;
  /** The longest time between two ticks since the last telemetry. */
  readonly loopS: number;
  /** The rig file's `loop_hz`, 50 with no IMU, or what the loop has slowed to. A replay has none. */
  readonly loopHz?: number;
  /** Frames from the board that failed their check. */
  readonly linkErrors: number;
}
