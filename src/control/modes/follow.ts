import { followAt, START_FOLLOWING, type FollowState } from '../guidance/follow-marker.js';
import { followMarker, type Mode } from './mode.js';

export const follow: Mode<'follow', FollowState> = {
  name: 'follow',
  order: 3,
  description: 'Go to the marker, and keep the standoff',
  automatic: true,
  keepsStation: false,
  next: null,
  responses: {},
  needs: () => ['imu', 'camera'],
  refusal: () => null,
  wantedMarker: followMarker,
  start: () => START_FOLLOWING,
  step: (input, state) => followAt(input, state, input.config.follow.standoffM),
};
