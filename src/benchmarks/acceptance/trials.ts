import { loadRig, PRESETS } from '../../config/rig.js';
import type { HomingLaw } from '../../control/config.js';
import { followAt, OTHER_LOOP_HZ } from './loop-rates.js';
import { OUTDOOR_TRIALS } from './outdoors.js';
import { OTHER_RIG_TRIALS } from './other-rigs.js';
import { fromPixels } from './pixels.js';
import { NEVER_TOO_CLOSE, once, trial, type Limit, type Preset, type Trial } from './trial.js';

const TABLE = {
  boat: { arriveS: 12, arriveClosest: 0.9, rangeError: 0.03, followClosest: 0.9 },
  'air-table': { arriveS: 18, arriveClosest: 0.85, rangeError: 0.04, followClosest: 0.88 },
  hovercraft: { arriveS: 25, arriveClosest: 0.8, rangeError: 0.05, followClosest: 0.85 },
};

export const homingLimits = (craft: Preset): Record<'arrive' | 'follow', readonly Limit[]> => ({
  arrive: [
    { check: 'on-station-by', label: 'within 10% of S for good by', atMost: TABLE[craft].arriveS },
    { check: 'closest', label: 'closest', atLeast: TABLE[craft].arriveClosest },
    NEVER_TOO_CLOSE,
  ],
  follow: [
    { check: 'range-error', label: 'range RMS error after 15 s', atMost: TABLE[craft].rangeError },
    { check: 'closest', label: 'closest', atLeast: TABLE[craft].followClosest },
    { check: 'in-view', label: 'marker in view once found', atLeast: 0.99 },
    NEVER_TOO_CLOSE,
  ],
});

function plain(name: 'arrive' | 'follow', law: HomingLaw, craft: Preset): Trial {
  return {
    ...trial('plain', name, craft, homingLimits(craft)[name]),
    title: `${name}, plain ${law} law`,
    baseline: true,
    rig: once(() => {
      const rig = loadRig(craft);
      return { ...rig, control: { ...rig.control, follow: { ...rig.control.follow, law, plain: true } } };
    }),
  };
}

/** Seed 1 puts the marker dead astern, and 24 seeds in a row go all the way round. */
function everyBearing(): Trial {
  const usual = trial('turn-rate', 'turn-rate', 'boat', [
    { check: 'on-station-by', label: 'on station for good by', atMost: 55, always: true },
    { check: 'circled', label: 'went round the marker by', atMost: 180, always: true },
    NEVER_TOO_CLOSE,
  ]);
  return {
    ...usual,
    title: 'turn-rate, every 15 degrees of bearing',
    scenario(seed) {
      const scenario = usual.scenario(seed);
      const bearingDeg = 180 - 105 * (seed - 1);
      const marker = scenario.file.marker.map((entry) => ({ ...entry, bearing_deg: bearingDeg % 360 }));
      return { ...scenario, file: { ...scenario.file, marker } };
    },
  };
}

const AIM: Limit[] = [{ check: 'aim-error', label: 'pointing RMS error', atMost: 1.5 }];
const HOME: Limit = { check: 'home', label: 'ends this far from home', atLeast: 0.8, atMost: 1.2 };
const RAN: Limit = { check: 'ran its course', label: 'return ended in time', atLeast: 1 };
const FOUND: Limit = { check: 'closest', label: 'nearest to the wanted marker', atLeast: 0.5, atMost: 1.2 };
const HIT: Limit = { check: 'collisions', label: 'collisions', atLeast: 1 };
const onPath = (atMost: number): Limit[] => [
  { check: 'cross-track', label: 'cross-track RMS after joining', atMost },
  { check: 'laps', label: 'laps', atLeast: 1 },
];
const onEach = (make: (craft: Preset) => Trial) => PRESETS.map(make);
const HOMING = ['arrive', 'follow'] as const;

export const TRIALS: readonly Trial[] = [
  ...HOMING.flatMap((name) => onEach((craft) => trial(name, name, craft, homingLimits(craft)[name]))),
  ...HOMING.flatMap((name) => onEach((craft) => plain(name, 'steering', craft))),
  ...HOMING.flatMap((name) => onEach((craft) => plain(name, 'turn-rate', craft))),
  everyBearing(),
  ...onEach((craft) => trial('turret', 'turret-yaw', craft, AIM)),
  ...onEach((craft) => trial('turret', 'turret-pitch', craft, AIM)),
  ...onEach((craft) => trial('path', 'path', craft, onPath(0.15))),
  trial('gps', 'gps-path', 'boat', onPath(1)),
  trial('gps', 'out-of-range', 'boat', [
    { check: 'farthest-from-start', label: 'had gone out by', atLeast: 80, always: true },
    { check: 'final-from-start', label: 'ends this far from home', atMost: 3, always: true },
    { ...RAN, always: true },
  ]),
  ...onEach((craft) => trial('seek', 'seek', craft, [FOUND, HOME, RAN])),
  ...onEach((craft) => trial('seek-none', 'seek-none', craft, [HOME, RAN])),
  ...onEach((craft) =>
    trial('crash', 'crash', craft, [HIT, { check: 'health', label: 'health left', atMost: 99 }]),
  ),
  ...onEach((craft) =>
    trial('crash', 'bump', craft, [HIT, { check: 'health', label: 'health left', atLeast: 100 }]),
  ),
  ...OTHER_LOOP_HZ.flatMap((hz) => onEach((craft) => followAt(hz, craft, homingLimits(craft).follow))),
  ...OTHER_RIG_TRIALS,
  ...OUTDOOR_TRIALS,
  ...HOMING.flatMap((name) =>
    (['tag', 'ball'] as const).map((marker) => fromPixels(name, marker, homingLimits('boat')[name])),
  ),
];
