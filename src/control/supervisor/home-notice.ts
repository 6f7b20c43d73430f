import { toLatLon } from '../math/geo.js';
import { toDeg } from '../math/scalar.js';
import { distance, type Vec2 } from '../math/vector.js';
import type { ControlEvent } from '../outputs.js';
import { hasFence } from '../paths/fence.js';
import { insideM } from '../paths/polygon.js';
import type { DecisionContext } from './mode-change.js';
import type { ModeRun } from './run-mode.js';

export interface HomeNotice {
  readonly level: ControlEvent['level'];
  readonly text: string;
}

/** What to say of home: whenever it is set, and at each arming. `lastLaunchM` is where it was a tick ago. */
export function homeNotice(
  { config, armed }: DecisionContext,
  run: ModeRun,
  lastLaunchM: Vec2 | null,
): HomeNotice | null {
  const { places, own, hasFix } = run.input;
  const { launchM, origin, polygon } = places;
  const name = config.home?.kind === 'marker' ? 'The launch point' : 'Home';
  // Dead reckoning alone knows too little of where anything is to be worth reporting unasked.
  const isFollowed = config.position !== null && (config.home !== null || hasFence(config));
  if (launchM && (run.movedHome || (isFollowed && !lastLaunchM))) {
    const place = origin && toLatLon(origin, launchM);
    const where = place ? `, at ${toDeg(place.latRad).toFixed(6)}, ${toDeg(place.lonRad).toFixed(6)}` : '';
    const text = `${name} is set here${where}.`;
    return polygon && insideM(polygon, launchM) < 0
      ? { level: 'warning', text: `${text} That is outside the fence, so a return will end at the fence.` }
      : { level: 'info', text };
  }
  if (!isFollowed || armed || !run.armed) return null;
  if (!launchM)
    return {
      level: 'warning',
      text: `${name} is not known, because there has been no good position fix at the launch.`,
    };
  if (!hasFix)
    return {
      level: 'warning',
      text: `${name} stays where it was, but its distance is not known without a position fix.`,
    };
  const awayM = distance(own.positionM, launchM);
  return { level: 'info', text: `${name} is ${awayM.toFixed(awayM < 10 ? 1 : 0)} m away.` };
}
