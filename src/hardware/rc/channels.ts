// What the channels mean: where each stick and switch is.
import type { Controls } from '../../control/inputs.js';
import type { RcConfig, RcStick, RcSwitch } from './config.js';

const CENTRE_US = 1500;
// A receiver with no other way to show its failsafe is set to put the throttle this far under its travel.
const UNDER_TRAVEL_US = 90;

export const widthUs = (channelsUs: readonly number[], { channel }: Pick<RcSwitch, 'channel'>): number =>
  channelsUs[channel - 1] ?? CENTRE_US;

/** Zero inside the dead zone, and from there smoothly up to 1 or -1. */
function stickValue(channelsUs: readonly number[], stick: RcStick | null, deadZone: number): number {
  if (!stick) return 0;
  const { minUs, centreUs, maxUs, reversed } = stick;
  const restUs = centreUs ?? (reversed ? maxUs : minUs);
  const offUs = Math.min(Math.max(widthUs(channelsUs, stick), minUs), maxUs) - restUs;
  if (offUs === 0) return 0;
  const beyond = offUs / ((offUs > 0 ? maxUs : minUs) - restUs) - deadZone;
  return beyond > 0 ? (Math.sign(reversed ? -offUs : offUs) * beyond) / (1 - deadZone) : 0;
}

export function sticksOf(channelsUs: readonly number[], config: RcConfig) {
  const value = (stick: RcStick | null) => stickValue(channelsUs, stick, config.deadZone);
  // A transmitter counts right as positive; the craft, left.
  return {
    thrust: value(config.thrust),
    turn: -value(config.turn),
    aimPan: -value(config.pan),
    aimTilt: value(config.tilt),
  } satisfies Partial<Controls>;
}

export const showsFailsafe = (channelsUs: readonly number[], { thrust }: RcConfig): boolean =>
  widthUs(channelsUs, thrust) < Math.min(thrust.minUs, 1000) - UNDER_TRAVEL_US;

const offCentreUs = (channelsUs: readonly number[], input: RcSwitch): number =>
  (widthUs(channelsUs, input) - CENTRE_US) * (input.reversed ? -1 : 1);

/** Null about the middle, where the switch keeps its last meaning. */
export function armPosition(channelsUs: readonly number[], { arm }: RcConfig): 'low' | 'high' | null {
  const offUs = offCentreUs(channelsUs, arm);
  return offUs < -100 ? 'low' : offUs > 100 ? 'high' : null;
}

/** Low, middle and high are 0, 1 and 2. Null between them, so that a knob which rests there changes nothing. */
export function modePosition(channelsUs: readonly number[], { mode }: RcConfig): 0 | 1 | 2 | null {
  const offUs = offCentreUs(channelsUs, mode);
  return offUs < -225 ? 0 : offUs > 225 ? 2 : Math.abs(offUs) < 175 ? 1 : null;
}
