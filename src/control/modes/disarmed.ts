import { OPERATOR_AIMS, STOP, type Setpoints } from '../guidance/setpoints.js';
import { followMarker, type Mode } from './mode.js';

const RESTING: Setpoints = { drive: STOP, look: OPERATOR_AIMS, doing: 'Disarmed.' };

/** Nobody chooses this mode, so it is not in the list. */
export const disarmed: Mode<'disarmed', null> = {
  name: 'disarmed',
  order: 0,
  description: 'The thrusters are stopped',
  automatic: false,
  keepsStation: false,
  endless: true,
  next: null,
  responses: {},
  needs: () => [],
  refusal: () => null,
  wantedMarker: followMarker,
  start: () => null,
  step: () => ({ state: null, setpoints: RESTING }),
};
