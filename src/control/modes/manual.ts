import { rateToHeading } from '../actuation/yaw-rate.js';
import { keyThrust } from '../laws/thrusters.js';
import { clamp, wrapAngle } from '../math/scalar.js';
import { OPERATOR_AIMS, STOP, type Behaviour, type ModeInput, type Setpoints } from './mode.js';

const RESTING: Setpoints = { drive: STOP, look: OPERATOR_AIMS, doing: 'Disarmed.' };

export const resting: Behaviour<null> = {
  start: () => null,
  step: () => ({ state: null, setpoints: RESTING }),
};

/** The stick and the keys together. The turn does not depend on the thrust, so right is clockwise in reverse too. */
function asked({ config: { thrusters }, derived, orders: { controls } }: ModeInput) {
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

function byHand(input: ModeInput): Setpoints {
  const { forceN, torqueNm } = asked(input);
  const doing =
    input.config.thrusters.maxReverseN > 0
      ? 'Driving by hand: it thrusts only while the left stick or a thruster key is held.'
      : 'Driving by hand, with no reverse: push the left stick forward or hold a thruster key, and turn round to slow down.';
  return { drive: { kind: 'force', forceN, torqueNm }, look: OPERATOR_AIMS, doing };
}

export const manual: Behaviour<null> = {
  start: () => null,
  step: (input) => ({ state: null, setpoints: byHand(input) }),
};

export interface StabilizedState {
  /** Null while a turn is asked for, or is still dying away. */
  readonly headingRad: number | null;
}

const TURN_ENDED_RADPS = 0.15;
// Pushed farther round than this, by a hand or a bank, the craft takes the new heading as its own.
const MAX_HEADING_ERROR_RAD = Math.PI / 2;

/** The stick sets the rate of turn, and when it is let go the gyro holds the heading. */
export const stabilized: Behaviour<StabilizedState> = {
  start: () => ({ headingRad: null }),
  step(input, state) {
    const { derived, orders, pose } = input;
    if (!orders.motion) return { state: { headingRad: null }, setpoints: byHand(input) };
    const { forceN, torqueNm } = asked(input);
    let { headingRad } = state;
    if (torqueNm !== 0 || !orders.mayThrust) headingRad = null;
    else if (headingRad === null)
      headingRad = Math.abs(pose.yawRateRadps) < TURN_ENDED_RADPS ? pose.headingRad : null;
    else if (Math.abs(wrapAngle(headingRad - pose.headingRad)) > MAX_HEADING_ERROR_RAD) headingRad = null;

    const yawRateRadps =
      headingRad === null
        ? clamp(torqueNm / derived.maxTorqueNm, -1, 1) * derived.maxYawRateRadps
        : rateToHeading(derived.steering, orders.gains, headingRad - pose.headingRad);
    // With no reverse, holding a heading against the gyro's noise would creep the craft forward for ever.
    const atRest =
      !derived.brakes && forceN === 0 && headingRad !== null && Math.abs(yawRateRadps) < TURN_ENDED_RADPS;
    return {
      state: { headingRad },
      setpoints: {
        drive: atRest ? STOP : { kind: 'turn', forceN, yawRateRadps },
        look: OPERATOR_AIMS,
        doing: 'Driving by hand: the gyro holds the heading while no turn is asked for.',
      },
    };
  },
};
