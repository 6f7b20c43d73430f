import { colourProblem, parseColour } from './ball/colour.js';
import { BallFinder } from './ball/finder.js';
import type { FinderSettings, MarkerFinder } from './detection.js';
import { TagFinder } from './tag/finder.js';

export function createMarkerFinder(settings: FinderSettings): MarkerFinder {
  if (settings.marker === 'tag') return new TagFinder(settings);
  const colour = settings.colour && !colourProblem(settings.colour) && parseColour(settings.colour);
  return colour ? new BallFinder(settings, colour) : { find: () => [] };
}
