import type { ControlConfig } from './config.js';
import { FULL_GAUGES, type Gauges } from './faults/gauges.js';
import { WITHIN_LIMITS, type Limits } from './faults/limits.js';
import { RESPONDING, type ThrustMonitor } from './faults/thrust-monitor.js';
import type { Command } from './outputs.js';
import { initialPilot, type PilotState } from './pilot/pilot.js';
import { initialSenses, type SensesState } from './sensing/sense.js';
import { initialModeState, type ModeState } from './supervisor/choose-mode.js';
import type { Guide } from './supervisor/modes.js';
import { STARTING_UP, type StatusMessage } from './supervisor/status-message.js';

/** All that the controller remembers. Plain data, never changed in place, and the same after a trip through JSON. */
export interface ControlState {
  /** Null before the first tick. */
  readonly timeS: number | null;
  /** When ticks last resumed after a long gap. */
  readonly wokeAtS: number | null;
  readonly modeState: ModeState;
  readonly senses: SensesState;
  readonly limits: Limits;
  readonly monitor: ThrustMonitor;
  readonly gauges: Gauges;
  /** The last sign of the operator. */
  readonly heardAtS: number;
  /** Set by silence with a thrust control held, until the controls are seen at rest. */
  readonly heldSilent: boolean;
  /** When a thruster was last told to turn. */
  readonly thrustAtS: number | null;
  readonly batteryV: number | null;
  /** By the pilot's last estimate; negative inside. */
  readonly outsideFenceM: number | null;
  readonly holdsBy: Guide;
  readonly pilot: PilotState;
  readonly command: Command;
  readonly message: StatusMessage;
}

export const initialState = (config: ControlConfig): ControlState => ({
  timeS: null,
  wokeAtS: null,
  modeState: initialModeState(config),
  senses: initialSenses(),
  limits: WITHIN_LIMITS,
  monitor: RESPONDING,
  gauges: FULL_GAUGES,
  heardAtS: 0,
  heldSilent: false,
  thrustAtS: null,
  batteryV: null,
  outsideFenceM: null,
  holdsBy: config.position ? 'position' : 'camera',
  pilot: initialPilot(config),
  command: {
    armed: false,
    left: 0,
    right: 0,
    panRad: config.turret.pan.parkRad,
    tiltRad: config.turret.tilt.parkRad,
    lock: 'off',
  },
  message: STARTING_UP,
});
