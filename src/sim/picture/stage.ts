// Sets out what the cameras see, from the simulated world.
import { toRad } from '../../control/math/scalar.js';
import { addScaled3, cross3, scale3, unit3 } from '../../control/math/space.js';
import type { Vec3 } from '../../control/math/vector.js';
import { SQUARE_CELLS, TAG_COUNT, tagCells } from '../../vision/index.js';
import type { Pose } from '../devices/truth.js';
import type { MarkerInSight, Outlook } from '../world/outlook.js';
import { floats, markerAt, type CraftAsBuilt } from '../world/setting.js';
import { lightOfColour, type Rgb } from './colour.js';
import type { Board, Scene, Thing } from './scene.js';

// Guesses at paper and toner, for a camera that is exposed so that the paper only just clips.
const PAPER = 1.02;
const TONER = 0.04;
// A guess at how much of its own colour a bright ball reflects.
const MIN_PAINT = 0.6;
const POST = [[0.07]];
const POST_WIDTH_SHARE = 0.06;
const PUCK = [[0.12]];
const PUCK_SIZES = 1.7;
// The world has no waterline. This is a guess at a small hull's freeboard.
const MIN_DECK_M = 0.06;
// From a tag's centre to below its margin, however it sways.
const TAG_CLEARANCE_SIZES = 0.75;
// A tag on a float is never quite square to the camera.
const SWAY = { yawRad: toRad(20), yawRadps: 0.7, rollRad: toRad(5), rollRadps: 1.9 };
/** For balls that no built-in camera follows, by id. The first is the map's orange. */
const BALL_COLOURS = ['#ff781e', '#285ae6', '#1eb446', '#f0d214'];
const UP = { x: 0, y: 0, z: 1 };

const printed = new Map<number, Board['cells']>();

function cellsOf(id: number): Board['cells'] {
  const cells =
    printed.get(id) ?? tagCells(id % TAG_COUNT).map((row) => row.map((white) => (white ? PAPER : TONER)));
  printed.set(id, cells);
  return cells;
}

/** A taught colour includes its shade. Drawn as it is, the ball would grow darker each time that it was taught. */
function paintOf(colour: string): Rgb {
  const [red, green, blue] = lightOfColour(colour);
  const gain = Math.max(1, MIN_PAINT / Math.max(red, green, blue));
  return [red * gain, green * gain, blue * gain];
}

/** The colour of the marker with each id, or null for one that is a tag. */
function ballColours({ hardware: { tracker } }: CraftAsBuilt): (id: number) => string | null {
  if (tracker?.connection.kind === 'camera') {
    const { marker, ballColour, markers } = tracker.connection.camera;
    return (id) => (marker === 'ball' && id === markers[0]?.id ? ballColour : null);
  }
  if (tracker?.type === 'huskylens' && tracker.algorithm === 'tag') return () => null;
  return (id) => BALL_COLOURS[(id + BALL_COLOURS.length - 1) % BALL_COLOURS.length] ?? null;
}

/** Returns the function that gives the turret's scene at a moment. */
export function turretStage(rig: CraftAsBuilt): (outlook: Outlook, light?: number) => Scene {
  const colourOf = ballColours(rig);
  const place = floats(rig) ? 'pond' : 'hall';
  const usual = markerAt(rig, { x: 0, y: 0 });
  const tagsM = (rig.hardware.tracker?.markers ?? []).flatMap(({ id, sizeM }) => (colourOf(id) ? [] : sizeM));
  // Low enough for the lens, and for all of a tag at the usual height, to be above the surface.
  const usualDeckM = Math.max(
    MIN_DECK_M - Math.min(0, rig.control.camera?.offsetM.z ?? 0),
    ...tagsM.map((sizeM) => TAG_CLEARANCE_SIZES * sizeM - usual.heightM),
  );
  // A tag may stand lower than usual, as it does when it is held level with the lens.
  const deckFor = ({ id, sizeM, centreM, surfaceM }: MarkerInSight) =>
    colourOf(id) ? 0 : TAG_CLEARANCE_SIZES * sizeM - (centreM.z - surfaceM);

  function thingsOf(marker: MarkerInSight, lensM: Vec3, deckM: number, timeS: number): Thing[] {
    const { id, key, sizeM, surfaceM } = marker;
    const centreM = addScaled3(marker.centreM, UP, deckM);
    const away = unit3({ x: centreM.x - lensM.x, y: centreM.y - lensM.y, z: 0 });
    const right = cross3(away, UP);
    const post: Board = {
      kind: 'board',
      key: `post ${key}`,
      centreM: { ...centreM, z: (centreM.z + surfaceM) / 2 },
      surfaceM,
      cells: POST,
      acrossM: scale3(right, POST_WIDTH_SHARE * sizeM),
      downM: scale3(UP, surfaceM - centreM.z),
    };
    const placed = { key: `marker ${key}`, centreM, surfaceM };
    const colour = colourOf(id);
    if (colour) return [post, { ...placed, kind: 'ball', radiusM: sizeM / 2, colour: paintOf(colour) }];
    const yawRad = SWAY.yawRad * Math.sin(SWAY.yawRadps * timeS + key);
    const rollRad = SWAY.rollRad * Math.sin(SWAY.rollRadps * timeS + key);
    const level = addScaled3(scale3(right, Math.cos(yawRad)), away, Math.sin(yawRad));
    const cos = (Math.cos(rollRad) * sizeM) / SQUARE_CELLS;
    const sin = (Math.sin(rollRad) * sizeM) / SQUARE_CELLS;
    const acrossM = addScaled3(scale3(level, cos), UP, sin);
    const downM = addScaled3(scale3(level, sin), UP, -cos);
    return [post, { ...placed, kind: 'board', cells: cellsOf(id), acrossM, downM }];
  }

  return ({ timeS, viewpoint, markers, solids }, light = 1) => {
    const { atM } = viewpoint;
    const deckM = Math.max(usualDeckM, ...markers.map(deckFor));
    const rangeM = ({ centreM }: MarkerInSight) => Math.hypot(centreM.x - atM.x, centreM.y - atM.y);
    return {
      timeS,
      place,
      viewpoint: { ...viewpoint, atM: addScaled3(atM, UP, deckM) },
      things: markers
        .toSorted((a, b) => rangeM(b) - rangeM(a))
        .flatMap((marker) => thingsOf(marker, atM, deckM, timeS)),
      solids,
      light,
    };
  };
}

/**
 * The floor from `heightM` above the origin, with +x to the right and +y at the top. The tag's top edge is toward the
 * craft's bow. With no `tag`, it is covered.
 */
export function overheadScene(
  { positionM, headingRad }: Pose,
  heightM: number,
  tag: { readonly id: number; readonly sizeM: number } | undefined,
  timeS: number,
): Scene {
  const bow = { x: Math.cos(headingRad), y: Math.sin(headingRad), z: 0 };
  const board = (key: string, cells: Board['cells'], cellM: number): Board => ({
    kind: 'board',
    key,
    centreM: { ...positionM, z: 0 },
    surfaceM: -heightM,
    cells,
    acrossM: scale3(cross3(bow, UP), cellM),
    downM: scale3(bow, -cellM),
  });
  return {
    timeS,
    place: 'floor',
    viewpoint: {
      atM: scale3(UP, heightM),
      ahead: scale3(UP, -1),
      left: { x: -1, y: 0, z: 0 },
      up: { x: 0, y: 1, z: 0 },
    },
    things: tag
      ? [board('puck', PUCK, PUCK_SIZES * tag.sizeM), board('tag', cellsOf(tag.id), tag.sizeM / SQUARE_CELLS)]
      : [],
    solids: [],
    light: 1,
  };
}
