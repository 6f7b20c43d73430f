import { followAt, START_FOLLOWING, type FollowState } from '../guidance/follow-marker.js';
import { watchMarker } from '../guidance/watch-marker.js';
import { stoppingProblem } from '../model/stopping.js';
import { followMarker, type Mode } from './mode.js';

export const follow: Mode<'follow', FollowState> = {
  name: 'follow',
  order: 3,
  description: 'Go to the marker, and stay a set distance from it',
  automatic: true,
  keepsStation: false,
  endless: true,
  next: null,
  responses: {},
  needs: ({ config }) => (config.hasThrusters ? ['imu', 'camera'] : ['camera']),
  refusal: ({ config }) => stoppingProblem(config),
  wantedMarker: followMarker,
  start: () => START_FOLLOWING,
  step: (input, state) =>
    input.config.hasThrusters
      ? followAt(input, state, input.config.follow.standoffM)
      : watchMarker(input, state),
};
