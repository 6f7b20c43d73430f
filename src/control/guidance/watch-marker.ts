import type { FollowState } from './follow-marker.js';
import type { ModeInput } from './mode-input.js';
import { gaveUp } from './scan.js';
import { FIND, STOP, type Stepped } from './setpoints.js';

/** Following, for a turret on a desk: only the camera goes after the marker. */
export function watchMarker({ config, marker, dtS }: ModeInput, last: FollowState): Stepped<FollowState> {
  const locked = marker?.status === 'locked';
  const state = {
    ...last,
    searchedS: locked ? 0 : last.searchedS + dtS,
    everLocked: last.everLocked || locked,
  };
  if (state.searchedS >= config.follow.searchS) return { state, setpoints: gaveUp(state.everLocked) };
  const doing = locked ? 'Keeping the camera on the marker.' : 'Looking for the marker with the turret.';
  return { state, setpoints: { drive: STOP, look: FIND, doing } };
}
