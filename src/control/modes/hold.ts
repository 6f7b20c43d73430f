import { followAt, START_FOLLOWING, type FollowState } from '../guidance/follow-marker.js';
import type { ModeInput } from '../guidance/mode-input.js';
import { keepStation, stationAt, stoppingS, type Station } from '../guidance/station.js';
import { add, rotate, scale } from '../math/vector.js';
import { stoppingProblem } from '../model/stopping.js';
import { followMarker, homeMarker, type Mode } from './mode.js';

export type HoldState =
  | { readonly on: 'marker'; readonly rangeM: number | null; readonly follow: FollowState }
  | { readonly on: 'place'; readonly station: Station };

// Nearer than this many standoffs, as just after `follow` or `return`, it is the standoff that is meant.
const AT_STANDOFF_SHARE = 1.25;

/** Keeps station: at the present range from a marker if one is locked, or else at the present position. */
export const hold: Mode<'hold', HoldState> = {
  name: 'hold',
  order: 7,
  description: 'Stay here, against wind and current',
  automatic: true,
  keepsStation: true,
  endless: true,
  next: null,
  responses: {},
  needs: ({ config, estimate }, state) => {
    const onMarker = state ? state.on === 'marker' : estimate.marker?.status === 'locked' || !config.position;
    return ['imu', onMarker ? 'camera' : 'position'];
  },
  refusal: ({ config }) => stoppingProblem(config),
  wantedMarker: (config, previous) => {
    if (previous?.status !== 'locked') return followMarker(config);
    const home = homeMarker(config);
    return previous.id === home?.id ? home : { id: previous.id, still: false };
  },
  start(input) {
    const { marker, hasFix, own } = input;
    if (marker?.status === 'locked' || !hasFix) {
      return { on: 'marker', rangeM: null, follow: START_FOLLOWING };
    }
    // The station is where the craft can stop, so that it need not turn back for it.
    const aheadM = rotate(scale(own.velocityMps, stoppingS(input)), own.mapTurnRad);
    return { on: 'place', station: stationAt(input, add(own.positionM, aheadM)) };
  },
  step(input, state) {
    if (state.on === 'place') {
      const { state: station, setpoints } = keepStation(input, state.station);
      return { state: { on: 'place', station }, setpoints };
    }
    const rangeM = state.rangeM ?? rangeToHold(input);
    const { state: follow, setpoints } = followAt(
      input,
      state.follow,
      rangeM ?? input.config.follow.standoffM,
    );
    return { state: { on: 'marker', rangeM, follow }, setpoints };
  },
};

function rangeToHold({ config: { home, follow }, marker }: ModeInput): number | null {
  if (marker?.status !== 'locked') return null;
  const standoffM =
    home?.kind === 'marker' && home.markerId === marker.id ? home.standoffM : follow.standoffM;
  return marker.rangeM < AT_STANDOFF_SHARE * standoffM ? standoffM : marker.rangeM;
}
