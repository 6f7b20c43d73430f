// The rig file's limits: on where the craft goes, on what it uses up, and on time.
import * as z from 'zod';
import { MAX_FENCE_CORNERS } from '../../control/paths/route.js';
import { choice } from '../toml.js';
import { between, derived, point, table, text, upTo } from './fields.js';

export const fence = table({
  radius_m: derived(upTo(100_000), 'no circle', 'How far from the centre the craft may go'),
  centre_m: derived(point, 'where it was first armed', "The circle's centre, as [x, y]"),
  corners_m: derived(
    z.array(point).min(3).max(MAX_FENCE_CORNERS),
    'none',
    'A polygon to stay inside, as [[x, y], ...]',
  ),
  corners_deg: derived(
    z
      .array(z.tuple([between(-90, 90), between(-180, 180)]))
      .min(3)
      .max(MAX_FENCE_CORNERS),
    'none',
    'The same, as [[latitude, longitude], ...]',
  ),
  file: derived(text, 'none', 'A file that holds the polygon, such as KML or a .plan'),
}).refine(
  ({ radius_m, corners_m, corners_deg, file }) => radius_m ?? corners_m ?? corners_deg ?? file,
  'needs radius_m for a circle, or file, corners_m or corners_deg for a polygon.',
);

export const fuel = table({
  capacity_s: upTo(1e7).describe('How long a full tank runs one thruster at full thrust'),
  warn_below_percent: between(0, 100).default(30).describe('Warns below this'),
  return_below_percent: between(0, 100).default(20).describe('Sends the craft home below this'),
});

export const health = table({
  threshold: between(0, 100)
    .default(0.3)
    .describe("Smaller impacts do no damage. An impact's size is 0.8 * m/s + 0.2 * rad/s"),
  multiplier: between(0, 10_000).default(25).describe('Health lost, out of 100, per unit of impact'),
});

export const safety = table({
  held_silence_s: between(1, 3600)
    .default(15)
    .describe('Thrust stops if a gamepad sends nothing for this long while its throttle is held'),
  unattended_s: between(1, 86_400)
    .default(300)
    .describe('An automatic mode ends after this long with no operator'),
  operator_lost: choice(['stop', 'hold', 'return', 'continue'])
    .default('stop')
    .describe('What the craft does when its operator is gone'),
  disarm_at_home_s: between(1, 86_400)
    .default(60)
    .describe('A craft that is home with no operator disarms after this'),
  capsize_deg: between(10, 170).default(70).describe('The craft counts as capsized if it leans this far'),
  stuck_s: between(1, 600)
    .default(8)
    .describe('The craft counts as stuck after pushing for this long without moving'),
});
