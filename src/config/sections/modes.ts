// The rig file's settings for each automatic mode.
import * as z from 'zod';
import { HOMING_RANGES } from '../../control/laws/homing-parameters.js';
import { MAX_WAYPOINTS } from '../../control/paths/limits.js';
import { MISSION_ENDS } from '../../control/paths/route.js';
import { choice } from '../toml.js';
import { between, derived, markerId, metres, point, table, text, upTo, whole } from './fields.js';

const markerSize = between(0.005, 10);
const standoff = between(0.05, 100);

export const follow = table({
  marker_id: markerId.describe("The marker's id, or its signature on a Pixy2"),
  marker_size_m: markerSize.describe(
    "The width of the ball, of a square that faces the craft, or of a tag's black square",
  ),
  standoff_m: derived(
    standoff,
    'required, except on a desk',
    "How far from the marker the craft's centre stops",
  ),
  law: choice(['steering', 'turn-rate'])
    .default('steering')
    .describe('The [method](behaviours.md#the-four-laws) used to steer toward the marker'),
  speed_mps: derived(
    between(...HOMING_RANGES.speedMps),
    'the top speed',
    'The speed at which either law approaches',
  ),
  steer_force_mps2: derived(
    between(...HOMING_RANGES.steerForceMps2),
    'what the thrusters give',
    'For the steering law only: how quickly the velocity may change',
  ),
  rotate_speed_dps: derived(
    between(...HOMING_RANGES.rotateSpeedDps),
    "from the thrusters' lag",
    'For the turn-rate law only: how fast it turns when the marker is directly to one side',
  ),
  search_s: between(1, 3600).default(20).describe('How long to search for a marker that is out of sight'),
});

export const seek = table({
  marker_id: derived(markerId, "follow's", 'The marker to look for'),
  marker_size_m: derived(markerSize, "follow's", 'Its width'),
  max_distance_m: derived(upTo(10_000), '10 standoffs', 'The craft turns for home at this distance'),
  max_time_s: derived(
    upTo(86_400),
    '60 s, plus twice that distance at top speed',
    'The craft turns for home after this long',
  ),
});

export const hold = table({
  radius_m: between(0, 1000)
    .default(0)
    .describe('When holding a position, the craft may drift this far before its motors start'),
});

export const home = table({
  type: derived(
    choice(['marker', 'arming-position']),
    '"marker"',
    'Whether home is a marker, or the place where the craft was first armed',
  ),
  marker_id: derived(markerId, 'required for a marker', "The home marker's own id"),
  marker_size_m: derived(markerSize, "follow's", 'Its width'),
  standoff_m: derived(standoff, "follow's", 'How far from it the craft stops'),
});

export const mission = table({
  file: derived(text, 'none', 'A [route file](waypoints.md)'),
  waypoints_m: derived(z.array(point).min(1).max(MAX_WAYPOINTS), 'none', 'The route, as [[x, y], ...]'),
  speed_mps: derived(
    upTo(20),
    'half the top speed',
    'The speed for goto, and for legs with no speed of their own',
  ),
  end: derived(choice(MISSION_ENDS), `the file's own, or "hold"`, 'What to do after the last waypoint'),
  max_distance_m: upTo(100_000).default(500).describe('A leg or a goto that is longer than this is refused'),
});

const terms = z
  .array(
    table({
      wave: choice(['sin', 'cos']).describe(
        'The term is amplitude * wave(numerator / denominator * t + phase)',
      ),
      amplitude_m: metres.describe('Its size'),
      numerator: whole(-100, 100).default(1).describe('The top of the fraction that sets its frequency'),
      denominator: whole(1, 100).default(1).describe('The bottom of that fraction'),
      phase_deg: between(-360, 360).default(0).describe('Its phase'),
    }),
  )
  .max(32);

export const path = table({
  speed_mps: derived(upTo(20), 'half the top speed', 'Speed along the path'),
  file: derived(text, 'none', 'A [waypoint file](waypoints.md)'),
  waypoints_m: derived(z.array(point).min(3).max(10_000), 'none', 'A closed loop through [[x, y], ...]'),
  x_terms: derived(terms, 'none', 'Sines and cosines that add up to x'),
  y_terms: derived(terms, 'none', 'Sines and cosines that add up to y'),
  max_distance_m: upTo(100_000)
    .default(500)
    .describe('A path that is farther than this from the craft is refused'),
  offset_m: point.default([0, 0]).describe('Shifts the curve that the terms make, as [x, y]'),
});
