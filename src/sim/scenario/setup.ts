import type { PathShape } from '../../control/config.js';
import { toRad, TURN_RAD } from '../../control/math/scalar.js';
import { add, angleOf, fromAngle, subtract, type Vec2 } from '../../control/math/vector.js';
import { curveOf, type Curve } from '../../control/paths/curve.js';
import { constantSpeedLoop } from '../../control/paths/loop.js';
import { messageOf, UserError } from '../../errors.js';
import type { Rig } from '../../runtime/types.js';
import type { SensorFlaws } from '../devices/flaws.js';
import type { Random } from '../random.js';
import { figureOfEight, still, wander, type Route } from '../world/routes.js';
import { markerAt, type MarkerSetting, type WorldSetting } from '../world/setting.js';
import { conditionsOf } from './conditions.js';
import { draw } from './drawn.js';
import type { Scenario } from './load.js';
import type { MarkerEntry, ScenarioFile } from './schema.js';

/** Turns a scenario file's values into SI, for one rig. */
export class Scale {
  readonly unitM: number;
  private readonly topSpeedMps: number;

  constructor(file: ScenarioFile, { control }: Rig) {
    this.unitM = file.distances === 'standoffs' ? control.follow.standoffM : 1;
    this.topSpeedMps = control.craft.maxSpeedMps;
  }

  readonly pointM = ([x, y]: readonly [number, number]): Vec2 => ({ x: x * this.unitM, y: y * this.unitM });

  speedMps(entry: Pick<MarkerEntry, 'speed_mps' | 'speed_share'>, usualShare: number): number {
    return entry.speed_mps ?? (entry.speed_share ?? usualShare) * this.topSpeedMps;
  }
}

/** A scenario as one seed sets it out for one rig. */
export interface ScenarioSetup {
  readonly scale: Scale;
  readonly setting: WorldSetting;
  readonly flaws: Partial<SensorFlaws>;
  readonly durationS: number;
  readonly path: Curve | null;
}

const MARKER_SPEED_SHARE = 0.4;

function idOf({ id }: MarkerEntry, { control: { follow, seek, home } }: Rig): number {
  if (typeof id === 'number') return id;
  const homeId = home?.kind === 'marker' ? home.markerId : undefined;
  const ids = { follow: follow.markerId, seek: seek.markerId, home: homeId };
  if (id === 'other') return [1, 2, 3].find((free) => !Object.values(ids).includes(free)) ?? 4;
  if (ids[id] !== undefined) return ids[id];
  throw new RangeError('It is the home marker, but the rig has none. Add home.marker_id under [rig].');
}

function motionOf(entry: MarkerEntry, startM: Vec2, awayRad: number, scale: Scale, random: Random) {
  const speedMps = scale.speedMps(entry, MARKER_SPEED_SHARE);
  if (entry.reach) {
    const reachM = entry.reach * scale.unitM;
    return { route: figureOfEight(startM, awayRad, reachM, speedMps), lapS: (TURN_RAD * reachM) / speedMps };
  }
  if (entry.through) {
    const loop = constantSpeedLoop([startM, ...entry.through.map(scale.pointM)], speedMps);
    const route: Route = (timeS) => loop.at(timeS).position;
    return { route, lapS: loop.period };
  }
  const route = entry.box ? wander(startM, scale.pointM(entry.box), speedMps, random) : still(startM);
  return { route, lapS: null };
}

/** The corners of the table, which is centred on the origin, with the first again at the end. */
function railsOf({ table }: ScenarioFile): Vec2[] {
  if (!table.size_m) return [];
  const [x, y] = [table.size_m[0] / 2, table.size_m[1] / 2];
  return [
    { x, y },
    { x: -x, y },
    { x: -x, y: -y },
    { x, y: -y },
    { x, y },
  ];
}

/** `design` is the craft without the seed's random differences. Wind areas and added mass go by its size. */
export function setUpScenario(
  { file, source }: Scenario,
  rig: Rig,
  trueRig: Rig,
  shape: PathShape | null,
  random: Random,
  design = trueRig,
): ScenarioSetup {
  const scale = new Scale(file, rig);
  const startM = scale.pointM(file.craft.at);
  const headingRad = toRad(draw(file.craft.heading_deg, random.fork('heading')));

  function place(entry: MarkerEntry, own: Random): MarkerSetting & { lapS: number | null } {
    const bearingRad = headingRad + toRad(draw(entry.bearing_deg ?? 0, own));
    const rangeM = draw(entry.range ?? 0, own) * scale.unitM;
    const positionM = entry.at ? scale.pointM(entry.at) : add(startM, fromAngle(bearingRad, rangeM));
    const usual = markerAt(trueRig, positionM, idOf(entry, rig));
    return {
      id: usual.id,
      sizeM: usual.sizeM * entry.size_factor,
      heightM: entry.height === undefined ? usual.heightM : draw(entry.height, own) * scale.unitM,
      ...motionOf(entry, positionM, angleOf(subtract(positionM, startM)), scale, own),
    };
  }
  const markers = file.marker.map((entry, index) => {
    try {
      return place(entry, random.fork(`marker ${index}`));
    } catch (error) {
      throw new UserError(`${source}: marker[${index + 1}] cannot be placed. ${messageOf(error)}`);
    }
  });

  const path = shape && curveOf(shape);
  const lapS = file.laps && (markers[0]?.lapS ?? (path && path.lengthM / rig.control.path.speedMps));
  if (lapS === null) {
    throw new UserError(
      `${source}: laps needs a path, or a first marker that moves in a loop. Use duration_s instead.`,
    );
  }

  const conditions = conditionsOf(file, design, random);
  const setting: WorldSetting = {
    ...conditions.setting,
    startM,
    headingRad,
    markers,
    moored: true,
    walls: [...file.wall.map(({ through }) => through.map(scale.pointM)), railsOf(file)].flatMap((cornersM) =>
      cornersM.slice(1).map((toM, i) => ({ fromM: cornersM[i] ?? toM, toM })),
    ),
    obstacles: file.obstacle.map(({ at, radius }) => ({
      centreM: scale.pointM(at),
      radiusM: radius * scale.unitM,
    })),
  };
  return { scale, setting, path, flaws: conditions.flaws, durationS: file.duration_s + file.laps * lapS };
}
