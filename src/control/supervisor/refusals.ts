import type { ControlConfig } from '../config.js';
import type { Fault } from '../faults/fault.js';
import { MODES, worksWithoutThrusters, type DrivingMode } from '../modes/index.js';
import { PHRASES } from '../phrases.js';
import { heldControl, heldThrustControl } from '../sensing/controls.js';
import { isFitted, type SensorKind } from '../sensing/sensors.js';
import { lastingFaults, needsSensor, worstFault } from './failsafe.js';
import { plansOf, type DecisionContext, type ModeState } from './mode-change.js';

const MISSING: Readonly<Record<SensorKind, string>> = {
  position: 'This craft has no position source, such as a GPS. Add [position] to the rig file.',
  camera: 'This craft has no camera. Add [tracker] to the rig file.',
  imu: 'This craft has no IMU. Add [imu] to the rig file.',
};

const NO_THRUSTERS =
  'This craft has no thrusters. Choose follow to track the marker, or manual to aim by hand.';

export const missingSensor = (config: ControlConfig, sensor: SensorKind): string | null =>
  isFitted(config, sensor) ? null : MISSING[sensor];

/** Why the craft would not arm, or null if it would. */
export function armingRefusal(context: DecisionContext): string | null {
  const { faults, controls } = context;
  const fault = worstFault(context, faults, 'disarmed', 'disarm');
  if (fault) return fault.text;
  const held = heldControl(controls);
  return held && `${held} ${PHRASES.beforeArming}`;
}

/** Why a mode cannot start whatever the faults and the sticks do, or null if it can. */
export function lastingRefusal(
  context: DecisionContext,
  modeState: ModeState,
  mode: DrivingMode,
): string | null {
  const { config } = context;
  if (!config.hasThrusters && !worksWithoutThrusters(mode)) return NO_THRUSTERS;
  const missing = (Object.keys(MISSING) as SensorKind[]).find(
    (sensor) => needsSensor(context, mode, sensor) && !isFitted(config, sensor),
  );
  return missing ? MISSING[missing] : MODES[mode].refusal(context, plansOf(config, modeState));
}

/** Entering a mode and staying in it go by the same table, so the two cannot disagree. */
export const blockingFault = (context: DecisionContext, mode: DrivingMode): Fault | null =>
  worstFault(context, lastingFaults(context.faults), mode, 'home');

export function modeRefusal(
  context: DecisionContext,
  modeState: ModeState,
  mode: DrivingMode,
): string | null {
  const lasting = lastingRefusal(context, modeState, mode);
  if (lasting) return lasting;
  if (modeState.mode === 'disarmed') return 'Arm first.';
  const fault = blockingFault(context, mode);
  if (fault) return fault.text;
  const held = MODES[mode].automatic ? heldThrustControl(context.controls) : null;
  return held && `${held} first.`;
}
