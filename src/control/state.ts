import type { ControlConfig } from './config.js';
import type { Command } from './outputs.js';
import { initialPilot, type PilotState } from './pilot/pilot.js';
import { NO_ALARMS, type Alarms } from './faults/limits.js';
import { FULL, type Reserves } from './faults/gauges.js';
import { ANSWERING, type ResponseWatch } from './faults/thrust-monitor.js';
import { STARTING_UP, type Account } from './supervisor/status-message.js';
import { initialCourse, type Course } from './supervisor/choose-mode.js';
import type { Guide } from './supervisor/modes.js';
import { initialSenses, type SensesState } from './sensing/sense.js';

/** All that the controller remembers. Plain data, never changed in place, and the same after a trip through JSON. */
export interface ControlState {
  /** Null before the first tick. */
  readonly timeS: number | null;
  /** When ticks last resumed after a long gap. */
  readonly wokeAtS: number | null;
  readonly course: Course;
  readonly senses: SensesState;
  readonly alarms: Alarms;
  readonly watch: ResponseWatch;
  readonly reserves: Reserves;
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
  readonly account: Account;
}

export const initialState = (config: ControlConfig): ControlState => ({
  timeS: null,
  wokeAtS: null,
  course: initialCourse(config),
  senses: initialSenses(),
  alarms: NO_ALARMS,
  watch: ANSWERING,
  reserves: FULL,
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
  account: STARTING_UP,
});
