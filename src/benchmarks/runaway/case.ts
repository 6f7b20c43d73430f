import { setKeys, type TomlValue } from '../../config/edit.js';
import { loadRig, parseRig, PRESETS } from '../../config/rig.js';
import { toRad, TURN_RAD } from '../../control/math/scalar.js';
import { angleOf, fromAngle, length, type Vec2 } from '../../control/math/vector.js';
import type { Rig } from '../../runtime/types.js';
import { Random } from '../../sim/random.js';
import { asBuilt } from '../../sim/world/as-built.js';
import { figureOfEight } from '../../sim/world/routes.js';
import { floats, markerAt, type WorldSetting } from '../../sim/world/setting.js';
import { drawMistakes, pick, type Mistake } from './mistakes.js';

const MODES = ['follow', 'seek', 'return', 'path', 'hold', 'tune'] as const;
// These go to the same places as a path does.
const BY_WAYPOINTS = ['path', 'mission', 'guided'] as const;
const TRACKERS = ['pixy2', 'huskylens', 'json-lines'] as const;

type Mode = (typeof MODES)[number];
type PositionSource = 'gps' | 'overhead' | 'overhead-no-heading' | 'none';

/** What a case's number stands for. Plain data. */
export interface RunawayCase {
  readonly number: number;
  readonly craft: string;
  readonly mode: Mode | (typeof BY_WAYPOINTS)[number];
  readonly position: PositionSource;
  readonly compass: boolean;
  readonly tracker: (typeof TRACKERS)[number];
  readonly home: 'marker' | 'arming-position' | 'none';
  /** The fence's radius, or how far a square one reaches along each axis. */
  readonly fenceM: number | null;
  readonly square: boolean;
  readonly mistakes: readonly Mistake[];
}

/** A case, ready to launch. The craft starts at the origin. */
export interface CaseSetup {
  readonly drawn: RunawayCase;
  readonly rig: Rig;
  readonly trueRig: Rig;
  readonly setting: WorldSetting;
  readonly job: Job;
}

/** What the craft is sent to do. */
export interface Job {
  /** The marker to follow, find, hold on or tune by. */
  readonly markerM?: Vec2;
  /** How far each way that marker goes on a figure of eight. */
  readonly reachM?: number;
  /** How far it is driven by hand first. */
  readonly byHandM?: number;
  readonly waypointsM?: readonly Vec2[];
  /** The far end of the line that `seek` runs out along. */
  readonly outwardM?: Vec2;
  /** How far from the start the job takes a craft with nothing wrong. */
  readonly radiusM: number;
}

const HOME_ID = 7;
const MIN_FENCE_STANDOFFS = 4;
// Room for a GPS's wander, and for the straight run that finds the heading.
const GPS_ROOM_M = 4;
// As in the built-in scenarios.
const DIFFERENCES = { parameters: 0.2, leftToRight: 0.05 };
const MARKER_SPEED_SHARE = 0.4;

function drawJob(mode: Mode, position: PositionSource, rig: Rig, headingRad: number, random: Random): Job {
  const { follow, seek, tune } = rig.control;
  const standoffs = (min: number, max: number) => random.between(min, max) * follow.standoffM;
  const ahead = (rangeM: number) => fromAngle(headingRad + toRad(random.between(-20, 20)), rangeM);
  switch (mode) {
    case 'follow': {
      const markerM = ahead(standoffs(2, 5));
      const reachM = random.chance(0.5) ? standoffs(3, 5) : 0;
      return { markerM, reachM, radiusM: length(markerM) + 1.2 * reachM };
    }
    case 'seek':
      return {
        markerM: random.chance(0.7) ? ahead(standoffs(4, 8)) : undefined,
        outwardM: fromAngle(headingRad, seek.maxDistanceM),
        radiusM: seek.maxDistanceM,
      };
    case 'return': {
      const byHandM = standoffs(3, position === 'gps' ? 20 : 8);
      return { byHandM, radiusM: byHandM };
    }
    case 'path': {
      const sizeM = position === 'gps' ? standoffs(6, 15) : standoffs(2.5, 6);
      const firstRad = random.between(0, TURN_RAD);
      const stepRad = (pick(random, [1, -1]) * TURN_RAD) / 5;
      const waypointsM = [0, 1, 2, 3, 4].map((i) =>
        fromAngle(firstRad + i * stepRad, sizeM * random.between(0.7, 1)),
      );
      return { waypointsM, radiusM: sizeM };
    }
    case 'hold':
      return {
        markerM: position === 'none' || random.chance(0.3) ? ahead(standoffs(1.5, 3)) : undefined,
        radiusM: follow.standoffM,
      };
    case 'tune':
      return { markerM: ahead(standoffs(2.5, 3.5)), radiusM: tune.maxRangeM };
  }
}

const squareOf = (halfM: number) => [
  [-halfM, -halfM],
  [halfM, -halfM],
  [halfM, halfM],
  [-halfM, halfM],
];

function rigKeys(
  { position, compass, tracker, home, fenceM, square }: RunawayCase,
  job: Job,
): Record<string, TomlValue> {
  const waypoints = job.waypointsM?.map(({ x, y }) => [x, y]);
  const port = '/dev/ttyAMA1';
  // The simulated GPS is told the same origin, so waypoints in metres lie where the world has them.
  const gps = { type: 'nmea', port, origin: { lat_deg: 51.506, lon_deg: -0.1833 } };
  return {
    'tracker.type': tracker,
    ...(tracker === 'json-lines' && { 'tracker.port': '/dev/ttyAMA2' }),
    ...(position !== 'none' && { position: position === 'gps' ? gps : { type: 'json-lines', port } }),
    ...(compass && { 'compass.type': 'qmc5883l' }),
    ...(home !== 'none' && { home: home === 'marker' ? { marker_id: HOME_ID } : { type: home } }),
    ...(fenceM !== null && { fence: square ? { corners_m: squareOf(fenceM) } : { radius_m: fenceM } }),
    ...(waypoints && { 'path.waypoints_m': waypoints, mission: { waypoints_m: waypoints, end: 'repeat' } }),
  };
}

function settingOf({ home }: RunawayCase, job: Job, rig: Rig, headingRad: number): WorldSetting {
  const { markerM, reachM } = job;
  const { craft, follow } = rig.control;
  const speedMps = MARKER_SPEED_SHARE * craft.maxSpeedMps;
  const wanted = markerM && {
    ...markerAt(rig, markerM),
    ...(reachM ? { route: figureOfEight(markerM, angleOf(markerM), reachM, speedMps) } : {}),
  };
  const astern = fromAngle(headingRad + Math.PI, follow.standoffM);
  const markers = [
    ...(wanted ? [wanted] : []),
    ...(home === 'marker' ? [markerAt(rig, astern, HOME_ID)] : []),
  ];
  return { headingRad, markers, moored: true };
}

/** The same number always gives the same case. */
export function setUpCase(number: number): CaseSetup {
  const random = new Random(number).fork('runaway');
  const craft = pick(random, PRESETS);
  const mode = pick(random, MODES);
  const preset = loadRig(craft);
  const { standoffM } = preset.control.follow;
  const position = pick<PositionSource>(random, [
    'overhead',
    'overhead-no-heading',
    ...(craft === 'boat' ? (['gps', 'gps'] as const) : []),
    ...(mode === 'path' ? [] : (['none'] as const)),
  ]);
  const located = position !== 'none';
  const tracker = pick(random, TRACKERS);
  const home = pick<RunawayCase['home']>(random, [
    'marker',
    ...(located ? (['arming-position', 'arming-position'] as const) : []),
    ...(mode === 'seek' || mode === 'return' ? [] : (['none'] as const)),
  ]);
  const headingRad = random.between(-Math.PI, Math.PI);
  const job = drawJob(mode, position, preset, headingRad, random.fork('job'));

  const neededM = job.radiusM + standoffM + (position === 'gps' ? GPS_ROOM_M : 0);
  const smallestM = Math.max(neededM, MIN_FENCE_STANDOFFS * standoffM);
  const fenceM = located && random.chance(0.6) ? Math.ceil(smallestM * random.between(1, 2)) : null;
  const looks = job.markerM !== undefined || (home === 'marker' && (mode === 'seek' || mode === 'return'));
  const camera = tracker === 'json-lines' ? 'ranges' : 'blobs';
  const compass = position === 'gps' && random.fork('compass').chance(0.5);
  const mistakes = drawMistakes(
    { standoffM, position: located, compass, camera: looks ? camera : null, floats: floats(preset) },
    random.fork('mistakes'),
  );

  const square = fenceM !== null && random.fork('square').chance(0.3);
  const chosen = mode === 'path' ? pick(random.fork('waypoints'), BY_WAYPOINTS) : mode;
  const drawn = { number, craft, mode: chosen, position, compass, tracker, home, fenceM, square, mistakes };
  const rig = parseRig(setKeys(preset.text, rigKeys(drawn, job)));
  const trueRig = asBuilt(rig, DIFFERENCES, random.fork('as built'));
  return { drawn, rig, trueRig, job, setting: settingOf(drawn, job, trueRig, headingRad) };
}
