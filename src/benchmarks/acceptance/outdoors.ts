import { packagePath } from '../../package.js';
import { loadScenario } from '../../sim/scenario/load.js';
import { withWeather } from '../../sim/scenario/weather.js';
import { NEVER_TOO_CLOSE, once, trial, type Limit, type Preset, type Trial } from './trial.js';
import { WITHIN_UNCERTAINTY } from './tune.js';

const OUTDOORS = 'outdoors';
export const LAKE = 'lake';

/** `name` is a file in scenarios/outdoors, which `twinhelm sim` can run as well. */
const outdoors = (name: string, title: string, craft: Preset, limits: readonly Limit[]): Trial => ({
  ...trial(OUTDOORS, packagePath(`scenarios/outdoors/${name}.toml`), craft, limits),
  title: `outdoors/${name}: ${title}`,
  outdoors: true,
});

const lake = (name: string, title: string, limits: readonly Limit[]): Trial => ({
  ...outdoors(name, title, 'boat', limits),
  part: LAKE,
});

const ALL_WAYPOINTS: Limit = { check: 'waypoints-missed', label: 'waypoints missed', atMost: 0 };
const COMES_HOME: Limit = { check: 'final-from-start', label: 'ends this far from home', atMost: 2 };

const onLegs = (atMost: number): Limit[] => [
  { check: 'route-error', label: 'cross-track RMS', atMost },
  { check: 'away', label: 'farthest from the legs', atMost: 2.5, always: true },
  ALL_WAYPOINTS,
  COMES_HOME,
];

const rangeError = (median: number, atMost: number): Limit => ({
  check: 'range-error',
  label: 'range RMS error',
  median,
  atMost,
});

const onPath = (median: number, atMost: number): Limit[] => [
  { check: 'cross-track', label: 'cross-track RMS', median, atMost },
  // A craft that lay still on the path would have no error. At its set speed it does over half a lap.
  { check: 'laps', label: 'laps', atLeast: 0.35 },
];

/** Any 24 seeds in a row start from every 15 degrees of heading. */
const fromEveryHeading = (usual: Trial): Trial => ({
  ...usual,
  scenario(seed) {
    const scenario = usual.scenario(seed);
    const craft = { ...scenario.file.craft, heading_deg: (105 * seed) % 360 };
    return { ...scenario, file: { ...scenario.file, craft } };
  },
});

export const OUTDOOR_TRIALS: readonly Trial[] = [
  outdoors('path', 'breeze', 'boat', onPath(0.5, 0.7)),
  outdoors('hold', 'breeze', 'boat', [
    { check: 'rms-from-start', label: 'RMS from its station', median: 0.7, atMost: 1 },
  ]),
  outdoors('return', 'breeze', 'boat', [
    { check: 'final-from-start', label: 'ends this far from home', median: 0.8, atMost: 1.2 },
    { check: 'farthest-from-start', label: 'had gone out by', atLeast: 6 },
  ]),
  outdoors('follow', 'breeze', 'boat', [rangeError(0.12, 0.18), NEVER_TOO_CLOSE]),
  outdoors('follow-steady-light', 'breeze', 'boat', [rangeError(0.06, 0.12), NEVER_TOO_CLOSE]),
  outdoors('path-slow-gps', 'breeze, 1 Hz', 'boat', onPath(0.7, 1)),
  outdoors('path-large-boat', 'breeze, 80 kg', 'boat', onPath(0.7, 1)),
  outdoors('path-rough', 'rough, with a compass', 'boat', onPath(0.7, 1.5)),
  fromEveryHeading(
    outdoors('stream', '0.6 m/s, with a compass, from every heading', 'boat', [
      { check: 'cross-track', label: 'cross-track RMS after 40 s', atMost: 1, always: true },
    ]),
  ),
  outdoors('slope', '10 minutes at a still marker', 'air-table', [rangeError(0.02, 0.05)]),
  outdoors('wind', '2 m/s and cheap parts, at a still marker', 'hovercraft', [rangeError(0.06, 0.12)]),
  outdoors('reversals', 'still water, at a still marker', 'boat', [
    { check: 'reversals', label: 'thruster reversals a minute', median: 20, atMost: 30 },
  ]),
  lake('survey-calm', 'calm', onLegs(0.3)),
  lake('survey-breeze', 'breeze', onLegs(0.6)),
  lake('long-pond', 'breeze', [
    { check: 'collisions', label: 'touches of a bank', atMost: 0, always: true },
    ALL_WAYPOINTS,
  ]),
  lake('round-the-point', 'breeze', [
    { check: 'away', label: 'nearest to leaving the fence', atMost: 0, always: true },
    { check: 'farthest-from-start', label: 'had gone out by', atLeast: 50 },
    COMES_HOME,
  ]),
  {
    ...trial(OUTDOORS, 'tune', 'boat', WITHIN_UNCERTAINTY),
    title: 'outdoors, tune: calm, error over stated uncertainty in 90 runs of 100',
    tunes: true,
    scenario: once(() => withWeather(loadScenario('tune'), 'calm')),
  },
];
