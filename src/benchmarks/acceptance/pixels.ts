import { setKeys } from '../../config/edit.js';
import { loadRig, parseRig } from '../../config/rig.js';
import { once, trial, type Limit, type Trial } from './trial.js';

export const PIXELS = 'pixels';

/** A scenario on the boat, with the built-in camera in place of its Pixy2. Every run must meet every limit. */
export const fromPixels = (name: string, marker: 'tag' | 'ball', limits: readonly Limit[]): Trial => ({
  ...trial(
    PIXELS,
    name,
    'boat',
    limits.map((limit) => ({ ...limit, always: true })),
  ),
  title: `${name} from pixels, ${marker}`,
  rig: once(() =>
    parseRig(setKeys(loadRig('boat').text, { 'tracker.type': 'camera', 'tracker.marker': marker })),
  ),
});
