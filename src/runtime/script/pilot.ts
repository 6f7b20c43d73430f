import type { DrivingMode, Place, Waypoint } from '../../control/inputs.js';
import type { ModeChangeCode } from '../../control/outputs.js';
import { UserError } from '../../errors.js';
import type { Telemetry } from '../telemetry.js';

export interface Limit {
  /** Gives up after this many of the craft's seconds, which in the simulator are simulated ones. */
  readonly withinS?: number;
}

/** What a script drives with. A call that cannot finish rejects with a `ScriptInterrupted`. */
export interface Pilot {
  telemetry(): Telemetry;
  /** Waits until the craft is ready and every sensor works, for two minutes unless told otherwise, and arms it. */
  arm(limit?: Limit): Promise<void>;
  /** Resolves on arrival. The craft then holds the place. */
  goTo(place: Place, limit?: Limit): Promise<void>;
  /** Drives from each waypoint to the next, and holds at the last. */
  driveRoute(waypoints: readonly Waypoint[], limit?: Limit): Promise<void>;
  /** Resolves once the craft is home, where it holds. */
  returnHome(limit?: Limit): Promise<void>;
  /** Keeps a speed and a rate of turn, left positive, for a time. It needs no position source. */
  steer(motion: { readonly speedMps: number; readonly yawRateRadps: number }, forS: number): Promise<void>;
  /** Resolves once the mode has begun. It goes on until the next order. */
  choose(mode: DrivingMode): Promise<void>;
  /** The craft goes on with what it was doing. */
  wait(durationS: number): Promise<void>;
  until(holds: (telemetry: Telemetry) => unknown, limit?: Limit): Promise<void>;
  /** Stops the thrusters and disarms. The script may arm again. */
  stop(): Promise<void>;
}

export type Script<Result = void> = (pilot: Pilot) => Promise<Result>;

/** A script may go on after `refused`, `timeout` and `replaced`. After any other code, every call rejects. */
export class ScriptInterrupted extends UserError {
  override readonly name = 'ScriptInterrupted';

  constructor(
    readonly code: ModeChangeCode | 'refused' | 'timeout' | 'replaced' | 'closed',
    message: string,
  ) {
    super(message, 1);
  }
}
