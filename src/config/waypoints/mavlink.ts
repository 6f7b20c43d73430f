import type { MissionEnd } from '../../control/paths/route.js';
import { paceProblem } from './pace.js';
import {
  counted,
  MAX_WAYPOINTS,
  TOO_MANY,
  WaypointProblem,
  type FilePoint,
  type FilePoints,
} from './points.js';

// A planner's mission is a small program of MAVLink commands. It is run here once, and the places it visits are the route.

export interface MissionItem {
  /** The number that the planner shows, and that a jump names. */
  readonly id: number;
  readonly command: number;
  readonly frame: number;
  /** Four parameters, then latitude and longitude. NaN stands for one that is not set. */
  readonly params: readonly number[];
  readonly autoContinue: boolean;
  readonly line: number | null;
}

/** A survey has a camera command or two for each waypoint. */
export const MAX_ITEMS = 5 * MAX_WAYPOINTS;
/** Jumps can repeat commands that add no waypoint. */
const MAX_STEPS = 20 * MAX_ITEMS;

// MAV_CMD, from MAVLink's common message set.
const WAYPOINT = 16;
const LOITER_FOR_EVER = 17;
const LOITER_FOR_TIME = 19;
const RETURN = 20;
const LAND = 21;
const SPLINE_WAYPOINT = 82;
const VTOL_LAND = 85;
const DELAY = 93;
const JUMP = 177;
const CHANGE_SPEED = 178;

/** What moves nothing on a boat. */
const SKIPPED: Record<string, readonly number[]> = {
  'take-off': [22, 84],
  camera: [
    195, 196, 197, 198, 200, 201, 202, 203, 204, 205, 206, 214, 220, 530, 531, 532, 1000, 1001, 2000, 2001,
    2003, 2500, 2501,
  ],
  yaw: [115],
  altitude: [30, 113, 186],
  // These hold up the camera commands after them, and not the craft.
  timing: [112, 114],
  'landing marker': [189],
  'rally point': [5100],
};
const SKIPPED_KINDS = new Map(
  Object.entries(SKIPPED).flatMap(([kind, commands]) => commands.map((command) => [command, kind] as const)),
);
const REFUSED = new Map([
  [18, 'circles a point'],
  [179, 'moves home'],
  [181, 'works a relay'],
  [182, 'works a relay'],
  [183, 'moves a servo'],
  [184, 'moves a servo'],
  [194, 'drives astern'],
  [207, 'switches the fence'],
]);
/** MAV_FRAME: those in latitude and longitude, which differ only in altitude, and the one for "no frame". */
const EARTH_FRAMES = [0, 2, 3, 5, 6, 10, 11];
/** MAV_CMD_DO_CHANGE_SPEED's first parameter. */
const CLIMB_OR_DESCENT = [2, 3];
const DEFAULT_SPEED = -2;

export const isFenceItem = ({ command }: MissionItem): boolean => command >= 5000 && command <= 5005;

export const itemProblem = ({ id, line }: MissionItem, message: string): WaypointProblem =>
  new WaypointProblem(line, `Item ${id} ${message}`);

/** Null for 0, 0 or no numbers, which planners write for "where the craft is". */
export function placeOfItem(item: MissionItem): FilePoint | null {
  const [y = NaN, x = NaN] = item.params.slice(4);
  if (!x && !y) return null;
  if (!EARTH_FRAMES.includes(item.frame))
    throw itemProblem(
      item,
      `is in frame ${item.frame}, which is not latitude and longitude. Use a global frame.`,
    );
  if (Number.isNaN(x + y))
    throw itemProblem(item, 'has only half of a position. Give its latitude and longitude.');
  return { x, y, line: () => item.line };
}

class MissionRun {
  readonly points: FilePoint[] = [];
  readonly skipped = new Map<MissionItem, string>();
  /** For each item that has been run, how many waypoints came before its first time. */
  readonly reached = new Map<number, number>();
  private readonly jumpsMade = new Map<MissionItem, number>();
  private readonly indexOfId: ReadonlyMap<number, number>;
  private speedMps: number | undefined;

  constructor(private readonly items: readonly MissionItem[]) {
    this.indexOfId = new Map(items.map(({ id }, index) => [id, index]));
  }

  /** Gives the ending, if the file has one. */
  run(): MissionEnd | undefined {
    for (let index = 0, steps = 0; ; steps++) {
      const item = this.items[index];
      if (!item) return undefined;
      if (steps > MAX_STEPS) throw itemProblem(item, 'is in a loop that goes nowhere. Correct the jump.');
      if (!this.reached.has(index)) this.reached.set(index, this.points.length);
      const next = item.command === JUMP ? this.jump(item) : this.obey(item);
      if (typeof next === 'string') return next;
      index = next ?? index + 1;
    }
  }

  private obey(item: MissionItem): MissionEnd | null {
    const [first = NaN, second = NaN] = item.params;
    switch (item.command) {
      case WAYPOINT:
      case SPLINE_WAYPOINT:
      case LOITER_FOR_TIME:
        // ArduPilot takes a negative wait for none.
        if (!this.goTo(item) && !(first > 0)) this.skipped.set(item, 'placeless waypoint');
        if (first > 0) this.wait(item, first);
        return null;
      case DELAY:
        if (first < 0)
          throw itemProblem(item, 'waits for a time of day. Give it a number of seconds instead.');
        if (first > 0) this.wait(item, first);
        return null;
      case LOITER_FOR_EVER:
      case LAND:
      case VTOL_LAND:
        this.goTo(item);
        return 'hold';
      case RETURN:
        return 'return';
      case CHANGE_SPEED:
        if (CLIMB_OR_DESCENT.includes(first)) this.skipped.set(item, 'altitude');
        else if (second > 0 && second < Infinity) this.speedMps = second;
        else if (second === DEFAULT_SPEED) this.speedMps = undefined;
        else this.skipped.set(item, 'throttle');
        return null;
      default: {
        const kind = SKIPPED_KINDS.get(item.command);
        const does = REFUSED.get(item.command) ?? 'is not one that twinhelm knows';
        if (!kind)
          throw itemProblem(
            item,
            `cannot be obeyed: command ${item.command} ${does}. Remove it in the planner.`,
          );
        this.skipped.set(item, kind);
        return null;
      }
    }
  }

  private goTo(item: MissionItem): boolean {
    const place = placeOfItem(item);
    if (!place) return false;
    const { speedMps } = this;
    if (this.points.push({ ...place, ...(speedMps && { speedMps }) }) <= MAX_WAYPOINTS) return true;
    const repeats =
      this.jumpsMade.size > 0
        ? ' Each repeat of a jump counts: to go round for ever, set its count to -1.'
        : '';
    throw new WaypointProblem(null, TOO_MANY + repeats);
  }

  private wait(item: MissionItem, forS: number): void {
    const last = this.points.pop();
    if (!last)
      throw itemProblem(item, 'waits before the first waypoint. Remove it, or put a waypoint before it.');
    const waitS = (last.waitS ?? 0) + forS;
    const problem = paceProblem('waitS', waitS);
    if (problem) throw itemProblem(item, `waits ${waitS} s. ${problem}`);
    this.points.push({ ...last, waitS });
  }

  /** The index to go on from, or null for the next. */
  private jump(item: MissionItem): number | 'repeat' | null {
    const [id = NaN, times = NaN] = item.params;
    const made = this.jumpsMade.get(item) ?? 0;
    if (!(times < 0 || made < times)) return null;
    const target = this.indexOfId.get(id);
    if (target === undefined)
      throw itemProblem(item, `jumps to item ${id}, which is not in the mission. Correct it.`);
    this.jumpsMade.set(item, made + 1);
    const before = this.reached.get(target);
    if (before === undefined) return target;
    if (before === this.points.length)
      throw itemProblem(item, `jumps back to item ${id}, with no waypoint between them. Correct the jump.`);
    if (times > 0) return target;
    if (before === 0) return 'repeat';
    throw itemProblem(
      item,
      `repeats for ever from item ${id}, but only a whole route can repeat. Jump to the first waypoint, or give a number of repeats.`,
    );
  }
}

export function routeOfItems(all: readonly MissionItem[]): FilePoints {
  const items = all.filter((item) => !isFenceItem(item));
  const mission = new MissionRun(items);
  const end = mission.run();

  const counts = new Map<string, number>();
  for (const kind of mission.skipped.values()) counts.set(kind, (counts.get(kind) ?? 0) + 1);
  const skipped = [...counts].map(([kind, count]) => counted(count, `${kind} command`));
  const unreached = items.filter((_, index) => !mission.reached.has(index));
  const notes = [
    skipped.length > 0 && `Skipped ${skipped.join(', ')}.`,
    unreached[0] &&
      `Skipped ${counted(unreached.length, 'item')} that the mission never reaches, from item ${unreached[0].id}.`,
    items.some(({ autoContinue }) => !autoContinue) &&
      'The craft does not stop at items whose autocontinue is off.',
  ].filter((note) => typeof note === 'string');
  return { onEarth: true, points: mission.points, notes, end, hasFence: items.length < all.length };
}
