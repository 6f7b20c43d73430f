import { MODES, type DrivingMode } from '../modes/index.js';
import { heldControl, heldThrustControl } from '../sensing/controls.js';
import { isFitted, type SensorKind } from '../sensing/sensors.js';
import { lastingFaults, needsSensor, worstFault } from './failsafe.js';
import type { DecisionContext, ModeState } from './mode-change.js';

const MISSING: readonly { readonly sensor: SensorKind; readonly text: string }[] = [
  { sensor: 'position', text: 'The rig has no position source: add [position] to the rig file.' },
  { sensor: 'camera', text: 'The rig has no camera: add [tracker] to the rig file.' },
  { sensor: 'imu', text: 'The rig has no IMU: add [imu] to the rig file.' },
];

/** Why pressing Start would not arm, or null if it would. */
export function armingRefusal(context: DecisionContext): string | null {
  const { faults, controls } = context;
  const fault = worstFault(context, faults, 'manual', 'disarm');
  if (fault) return fault.text;
  const held = heldControl(controls);
  return held && `Let go of ${held} before arming, or run \`twinhelm calibrate\` if nobody is touching it.`;
}

/** Entering a mode and staying in it go by the same table, so the two cannot disagree. */
export function modeRefusal(
  context: DecisionContext,
  modeState: ModeState,
  mode: DrivingMode,
): string | null {
  const { config, faults, controls } = context;
  const missing = MISSING.find(
    ({ sensor }) => needsSensor(context, mode, sensor) && !isFitted(config, sensor),
  );
  const own = missing?.text ?? MODES[mode].refusal(context, modeState.path ?? config.path.shape);
  if (own) return own;
  if (modeState.mode === 'disarmed') return 'Arm first.';
  const fault = worstFault(context, lastingFaults(faults), mode, 'home');
  if (fault) return fault.text;
  const held = MODES[mode].automatic ? heldThrustControl(controls) : null;
  return held && `Let go of ${held} first.`;
}
