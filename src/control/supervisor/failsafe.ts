import { DRIVING_MODES, type ModeName } from '../inputs.js';
import { needs, type SensorKind, type Setting } from './modes.js';

/**
 * - `warn`: say so, and drive on.
 * - `pause`: stop the thrusters until the fault passes, and keep the mode.
 * - `home`: change to `return`, or to `manual` if that cannot be done.
 * - `manual`: change to `manual`, where nothing moves until the operator moves it.
 * - `disarm`: stop the thrusters until the operator arms again.
 */
export type FaultResponse = 'none' | 'warn' | 'pause' | 'home' | 'manual' | 'disarm';

export const SEVERITY: Readonly<Record<FaultResponse, number>> = {
  none: 0,
  warn: 1,
  pause: 2,
  home: 3,
  manual: 4,
  disarm: 5,
};

/** In the order of `DRIVING_MODES`. */
type Row = readonly [
  FaultResponse,
  FaultResponse,
  FaultResponse,
  FaultResponse,
  FaultResponse,
  FaultResponse,
  FaultResponse,
  FaultResponse,
];

/** Every fault, and what each mode does about it. A test holds docs/safety.md to this. Earlier rows are told first. */
// prettier-ignore
export const RESPONSES = {
  //                   manual    stabilized follow    seek      return    path      hold      tune
  'link':             ['disarm', 'disarm', 'disarm', 'disarm', 'disarm', 'disarm', 'disarm', 'disarm'],
  'kill-switch':      ['disarm', 'disarm', 'disarm', 'disarm', 'disarm', 'disarm', 'disarm', 'disarm'],
  'board-trip':       ['disarm', 'disarm', 'disarm', 'disarm', 'disarm', 'disarm', 'disarm', 'disarm'],
  'host-stall':       ['disarm', 'disarm', 'disarm', 'disarm', 'disarm', 'disarm', 'disarm', 'disarm'],
  'operator':         ['disarm', 'disarm', 'disarm', 'disarm', 'disarm', 'disarm', 'disarm', 'disarm'],
  'capsize':          ['disarm', 'disarm', 'disarm', 'disarm', 'disarm', 'disarm', 'disarm', 'disarm'],
  'battery-critical': ['disarm', 'disarm', 'disarm', 'disarm', 'disarm', 'disarm', 'disarm', 'disarm'],
  'health':           ['disarm', 'disarm', 'disarm', 'disarm', 'disarm', 'disarm', 'disarm', 'disarm'],
  'fuel-empty':       ['disarm', 'disarm', 'disarm', 'disarm', 'disarm', 'disarm', 'disarm', 'disarm'],
  'esc-arming':       ['disarm', 'disarm', 'disarm', 'disarm', 'disarm', 'disarm', 'disarm', 'disarm'],
  'wrong-turn':       ['warn',   'disarm', 'disarm', 'disarm', 'disarm', 'disarm', 'disarm', 'disarm'],
  'stuck':            ['warn',   'disarm', 'disarm', 'disarm', 'disarm', 'disarm', 'disarm', 'none'],
  'unattended':       ['none',   'disarm', 'disarm', 'disarm', 'disarm', 'disarm', 'disarm', 'disarm'],
  'held-silence':     ['pause',  'pause',  'none',   'none',   'none',   'none',   'none',   'none'],
  'imu-lost':         ['warn',   'manual', 'manual', 'manual', 'manual', 'manual', 'manual', 'manual'],
  'imu-late':         ['none',   'pause',  'pause',  'pause',  'pause',  'pause',  'pause',  'pause'],
  'camera-lost':      ['warn',   'warn',   'manual', 'manual', 'manual', 'warn',   'manual', 'manual'],
  'camera-late':      ['none',   'none',   'pause',  'pause',  'pause',  'none',   'pause',  'pause'],
  'position-lost':    ['warn',   'warn',   'manual', 'manual', 'manual', 'manual', 'manual', 'manual'],
  'position-late':    ['none',   'none',   'pause',  'pause',  'pause',  'pause',  'pause',  'pause'],
  'marker-lost':      ['none',   'none',   'manual', 'home',   'manual', 'none',   'manual', 'manual'],
  'impact':           ['warn',   'warn',   'warn',   'home',   'warn',   'warn',   'warn',   'manual'],
  'fence':            ['warn',   'warn',   'home',   'home',   'warn',   'home',   'home',   'manual'],
  'battery-low':      ['warn',   'warn',   'home',   'home',   'warn',   'home',   'home',   'manual'],
  'fuel-reserve':     ['warn',   'warn',   'home',   'home',   'warn',   'home',   'home',   'manual'],
  'fuel-low':         ['warn',   'warn',   'warn',   'warn',   'warn',   'warn',   'warn',   'warn'],
} as const satisfies Record<string, Row>;

export type FaultCode = keyof typeof RESPONSES;

export interface Fault {
  readonly name: FaultCode;
  /** One sentence. It holds no changing number, since every change of wording is an event. */
  readonly text: string;
}

const SENSOR_OF: Partial<Readonly<Record<FaultCode, SensorKind>>> = {
  'camera-lost': 'camera',
  'camera-late': 'camera',
  'position-lost': 'position',
  'position-late': 'position',
};

/** While disarmed the answer is manual's, since that is the mode which arming leads to. */
export function responseTo(setting: Setting, fault: FaultCode, mode: ModeName): FaultResponse {
  const row: Row = RESPONSES[fault];
  const column = mode === 'disarmed' ? 'manual' : mode;
  const sensor = SENSOR_OF[fault];
  // A sensor that the mode does not use on this rig matters no more than it does in manual.
  if (sensor && !needs(setting, column, sensor)) return row[0];
  return row[DRIVING_MODES.indexOf(column)] ?? 'disarm';
}

/** The first of the faults whose response is the most severe, if that is at least `least`. */
export function worstFault(
  setting: Setting,
  faults: readonly Fault[],
  mode: ModeName,
  min: FaultResponse,
): Fault | null {
  let worst: Fault | null = null;
  let severity = SEVERITY[min] - 1;
  for (const fault of faults) {
    const its = SEVERITY[responseTo(setting, fault.name, mode)];
    if (its > severity) {
      worst = fault;
      severity = its;
    }
  }
  return worst;
}

export const pausingFault = (setting: Setting, faults: readonly Fault[], mode: ModeName): Fault | null =>
  faults.find((fault) => responseTo(setting, fault.name, mode) === 'pause') ?? null;
