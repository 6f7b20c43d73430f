import type { ControlConfig } from '../config.js';
import type { BoardInput, OperatorInput } from '../inputs.js';
import type { SensesState } from '../sensing/sense.js';
import type { Fault, FaultCode } from '../supervisor/failsafe.js';
import { isFitted, type SensorKind } from '../supervisor/modes.js';
import type { Gauges } from './gauges.js';
import type { Limits } from './limits.js';
import type { ThrustMonitor } from './thrust-monitor.js';

/** All that faults are judged from. */
export interface Evidence {
  readonly timeS: number;
  /** As of the last command that went to the board. */
  readonly armed: boolean;
  readonly board: BoardInput;
  readonly operator: OperatorInput;
  /** How long there has been no sign of the operator. */
  readonly quietS: number;
  readonly heldSilent: boolean;
  /** When ticks last resumed after a long gap. */
  readonly wokeAtS: number | null;
  readonly senses: SensesState;
  readonly limits: Limits;
  readonly monitor: ThrustMonitor;
  readonly gauges: Gauges;
  readonly struck: boolean;
}

/** The faults that bring no sentence of their own. */
const TEXTS = {
  'kill-switch': 'The kill switch is open: close it, or check its wire.',
  'esc-arming': 'The ESCs are still arming on the stop pulse: wait a moment.',
  'host-stall': 'The computer hung for over a second: check its load and its power.',
  capsize:
    'The craft has capsized: right it, or if it is level run `twinhelm calibrate` to set how the IMU is mounted.',
  'battery-critical': 'The battery is critically low: charge or change it.',
  health: 'Health is at zero: hold B for 3 s while disarmed to reset it.',
  'fuel-empty': 'The fuel is used up: hold B for 3 s while disarmed to refill.',
  'wrong-turn':
    'The craft turns against the command: run `twinhelm calibrate` to find a swapped or reversed thruster.',
  stuck: 'The craft seems stuck, since thrust does not move it: check for weed, a wall or a dead thruster.',
  unattended:
    'The craft was left unattended for too long: touch a control now and then, or raise safety.unattended_s.',
  'held-silence': 'The pad has gone silent with a control held: let go of the controls to drive again.',
  impact: 'The craft was struck.',
  fence: 'The craft is outside the fence.',
  'battery-low': 'The battery is low.',
  'fuel-reserve': 'The fuel is down to the reserve for getting home.',
  'fuel-low': 'The fuel is running low.',
} as const satisfies Partial<Record<FaultCode, string>>;

const WAKING_S = 0.3;

const known = (name: keyof typeof TEXTS): Fault => ({ name, text: TEXTS[name] });

/** These come of how a mode was driving, so they do not stand in the way of the next one. */
export const PASSING_FAULTS: readonly FaultCode[] = ['stuck', 'wrong-turn', 'impact', 'unattended'];

const SENSORS = [
  { sensor: 'imu', late: 'imu-late', lost: 'imu-lost' },
  { sensor: 'camera', late: 'camera-late', lost: 'camera-lost' },
  { sensor: 'position', late: 'position-late', lost: 'position-lost' },
] as const satisfies readonly { sensor: SensorKind; late: FaultCode; lost: FaultCode }[];

/** What is wrong now, in the table's order. Only `marker-lost` is not here: a behaviour reports that itself. */
export function findFaults(config: ControlConfig, evidence: Evidence): Fault[] {
  const { board, operator, limits, gauges, monitor } = evidence;
  const faults: Fault[] = [];

  if (board.link === 'down') faults.push({ name: 'link', text: board.reason });
  else if (board.killSwitchOpen) faults.push(known('kill-switch'));
  // A trip stays latched on the board until it is armed again, so it must not stand in the way of that.
  else if (evidence.armed && board.trip !== null) faults.push({ name: 'board-trip', text: board.trip });

  // Presses queue up while the computer hangs, and an old Start must not arm.
  if (evidence.wokeAtS !== null && evidence.timeS - evidence.wokeAtS < WAKING_S)
    faults.push(known('host-stall'));
  if (!operator.present) faults.push({ name: 'operator', text: operator.reason });
  if (limits.capsized.on) faults.push(known('capsize'));
  if (limits.batteryCritical.on) faults.push(known('battery-critical'));
  if (gauges.health <= 0) faults.push(known('health'));
  if (gauges.fuel <= 0) faults.push(known('fuel-empty'));
  if (board.link === 'up' && !(evidence.timeS - board.pulsesSinceS >= config.thrusters.armingS)) {
    faults.push(known('esc-arming'));
  }
  if (monitor.turn.wrong) faults.push(known('wrong-turn'));
  if (monitor.stuck.forS > config.safety.stuckS) faults.push(known('stuck'));
  if (evidence.armed && evidence.quietS > config.safety.unattendedS) faults.push(known('unattended'));
  if (evidence.heldSilent) faults.push(known('held-silence'));

  for (const { sensor, late, lost } of SENSORS) {
    const { freshness, problem } = evidence.senses[sensor];
    if (problem !== null && isFitted(config, sensor)) {
      faults.push({ name: freshness === 'lost' ? lost : late, text: problem });
    }
  }

  if (evidence.struck) faults.push(known('impact'));
  if (limits.outsideFence.on) faults.push(known('fence'));
  if (limits.batteryLow.on && !limits.batteryCritical.on) faults.push(known('battery-low'));
  if (config.fuel && gauges.fuel > 0) {
    if (gauges.fuel < 100 * config.fuel.returnBelow) faults.push(known('fuel-reserve'));
    else if (gauges.fuel < 100 * config.fuel.warnBelow) faults.push(known('fuel-low'));
  }
  return faults;
}
