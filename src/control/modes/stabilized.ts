import { rateToHeading } from '../guidance/heading.js';
import { OPERATOR_AIMS, STOP } from '../guidance/setpoints.js';
import { clamp, wrapAngle } from '../math/scalar.js';
import { byHand, stickThrust } from './manual.js';
import { followMarker, type Mode } from './mode.js';

export interface StabilizedState {
  /** Null while a turn is asked for, or is still dying away. */
  readonly headingRad: number | null;
}

const TURN_ENDED_RADPS = 0.15;
// Pushed farther round than this, by a hand or a bank, the craft takes the new heading as its own.
const MAX_HEADING_ERROR_RAD = Math.PI / 2;

/** The stick sets the rate of turn, and when it is let go the gyro holds the heading. */
export const stabilized: Mode<'stabilized', StabilizedState> = {
  name: 'stabilized',
  order: 2,
  description: 'You steer, and the gyro holds the heading',
  automatic: false,
  keepsStation: false,
  endless: true,
  next: null,
  responses: {},
  needs: () => ['imu'],
  refusal: () => null,
  wantedMarker: followMarker,
  start: () => ({ headingRad: null }),
  step(input, state) {
    const { derived, motion, mayThrust, gains, pose } = input;
    if (!motion) return { state: { headingRad: null }, setpoints: byHand(input) };
    const { forceN, torqueNm } = stickThrust(input);
    let { headingRad } = state;
    if (torqueNm !== 0 || !mayThrust) headingRad = null;
    else if (headingRad === null)
      headingRad = Math.abs(pose.yawRateRadps) < TURN_ENDED_RADPS ? pose.headingRad : null;
    else if (Math.abs(wrapAngle(headingRad - pose.headingRad)) > MAX_HEADING_ERROR_RAD) headingRad = null;

    const yawRateRadps =
      headingRad === null
        ? clamp(torqueNm / derived.maxTorqueNm, -1, 1) * derived.maxYawRateRadps
        : rateToHeading(derived.steering, gains, headingRad - pose.headingRad);
    // With no reverse, holding a heading against the gyro's noise would creep the craft forward for ever.
    const atRest =
      !derived.brakes && forceN === 0 && headingRad !== null && Math.abs(yawRateRadps) < TURN_ENDED_RADPS;
    return {
      state: { headingRad },
      setpoints: {
        drive: atRest ? STOP : { kind: 'turn', forceN, yawRateRadps },
        look: OPERATOR_AIMS,
        doing: 'Driving by hand. The gyro holds the heading whenever you are not steering.',
      },
    };
  },
};
