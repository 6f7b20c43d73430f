import type { ModeInput } from '../guidance/mode-input.js';
import { OPERATOR_AIMS, STOP, type Setpoints } from '../guidance/setpoints.js';
import { keyThrust } from '../laws/thrusters.js';
import { PHRASES } from '../phrases.js';
import { followMarker, type Mode } from './mode.js';

/** The stick and the keys together. The turn does not depend on the thrust, so right is clockwise in reverse too. */
export function stickThrust({ config: { thrusters }, derived, controls }: ModeInput) {
  const keys = keyThrust(
    { left: controls.leftKey, right: controls.rightKey },
    { thrust: thrusters.maxForwardN, leverArm: derived.armM },
  );
  const fullN = 2 * (controls.thrust > 0 ? thrusters.maxForwardN : thrusters.maxReverseN);
  return {
    forceN: controls.thrust * fullN + keys.force,
    torqueNm: controls.turn * derived.maxTorqueNm + keys.torque,
  };
}

export function byHand(input: ModeInput): Setpoints {
  const { forceN, torqueNm } = stickThrust(input);
  const doing =
    input.config.thrusters.maxReverseN > 0
      ? `Driving by hand. ${PHRASES.drive}`
      : `Driving by hand, with no reverse, so turn round to slow down. ${PHRASES.drive}`;
  return { drive: { kind: 'force', forceN, torqueNm }, look: OPERATOR_AIMS, doing };
}

const AIMING: Setpoints = {
  drive: STOP,
  look: OPERATOR_AIMS,
  doing: `Aiming by hand. ${PHRASES.aim} Left alone, it stays on a marker that it sees.`,
};

/** It needs no sensor and outlasts the monitors, because it is what gets the craft back when they fail. */
export const manual: Mode<'manual', null> = {
  name: 'manual',
  order: 1,
  description: 'Sticks and keys drive the thrusters directly',
  automatic: false,
  keepsStation: false,
  endless: true,
  next: null,
  responses: { 'wrong-turn': 'warn', stuck: 'warn', unattended: 'none' },
  needs: () => [],
  refusal: () => null,
  wantedMarker: followMarker,
  start: () => null,
  step: (input) => ({ state: null, setpoints: input.config.hasThrusters ? byHand(input) : AIMING }),
};
