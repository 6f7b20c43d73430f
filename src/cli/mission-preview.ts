import { fileActions, routeFor } from '../config/file-actions.js';
import { filesOf } from '../config/rig-files.js';
import { loadRig } from '../config/rig.js';
import { readRouteFile } from '../config/route-file.js';
import { routeOnRig } from '../config/route-on-rig.js';
import { legLengthsM, routeTimeS, unattendedWarning } from '../config/route-summary.js';
import type { Vec2 } from '../control/math/vector.js';
import { isOnMap, type MissionEnd, type Route } from '../control/paths/route.js';
import { UserError } from '../errors.js';
import { drawLegs } from './path-preview.js';

const ENDINGS: Record<MissionEnd, string> = {
  hold: 'holds at the last waypoint',
  return: 'returns home',
  repeat: 'starts again from waypoint 1',
};
const MAX_LISTED = 30;

export function showMission(path: string, flags: { rig?: string; json?: boolean }): void {
  const file = readRouteFile(path);
  const files = flags.rig === undefined ? null : filesOf(loadRig(flags.rig, { driverTypes: 'any' }));
  const { route, notes } = routeFor(files ?? { fence: null, missionEnd: null }, path, file);
  const fence = files && fileActions({ ...files, path: null, mission: null }, console.error);
  const onRig =
    files && routeOnRig(files.control, route, fence?.find((action) => action.kind === 'fence')?.corners);
  const unattended = files && unattendedWarning(files.control, route);
  for (const note of [...notes, ...(onRig?.notes ?? [])]) console.error(note);
  if (unattended) console.error(`warning: ${unattended}`);

  const { pointsM } = file;
  const [first] = route.waypoints;
  const origin = !first || isOnMap(first) ? null : { latDeg: first.latDeg, lonDeg: first.lonDeg };
  const lengthM = legLengthsM(pointsM).reduce((sumM, legM) => sumM + legM, 0);
  if (flags.json) {
    const waypoints = pointsM.map(({ x, y }, index) => {
      const { speedMps, waitS } = route.waypoints[index] ?? {};
      return { xM: x, yM: y, speedMps, waitS };
    });
    console.log(JSON.stringify({ origin, waypoints, lengthM, end: route.end }));
  } else {
    if (pointsM.length > 1)
      console.log(`${drawLegs(pointsM, route.end === 'repeat', onRig?.cornersM ?? [])}\n`);
    if (origin) console.log(`North is up. Waypoint 1 is at ${origin.latDeg}, ${origin.lonDeg}.\n`);
    console.log(`${tableOf(route, pointsM)}\n`);
    console.log(`Waypoints  ${pointsM.length}`);
    const [backM = 0] = legLengthsM(pointsM, route.end === 'repeat');
    const back = backM > 0 ? `, and ${backM.toFixed(1)} m back to the start` : '';
    console.log(`Length     ${lengthM.toFixed(1)} m${back}`);
    if (files) console.log(`Time       at least ${(routeTimeS(files.control, route) / 60).toFixed(1)} min`);
    console.log(`Then it    ${ENDINGS[route.end]}`);
    if (onRig?.isInsideFence) console.log('Fence      the whole route is inside it');
  }
  if (onRig?.problem) throw new UserError(`This rig cannot drive the route. ${onRig.problem}`, 1);
}

function tableOf({ waypoints, end }: Route, pointsM: readonly Vec2[]): string {
  const legsM = legLengthsM(pointsM, end === 'repeat');
  const rows = waypoints
    .slice(0, MAX_LISTED)
    .map(({ speedMps, waitS }, index) => [
      String(index + 1),
      pointsM[index]?.x.toFixed(2),
      pointsM[index]?.y.toFixed(2),
      legsM[index] ? legsM[index].toFixed(2) : '',
      speedMps?.toFixed(2),
      waitS?.toFixed(1),
    ]);
  const lines = [['#', 'x (m)', 'y (m)', 'Leg (m)', 'Speed (m/s)', 'Wait (s)'], ...rows].map((cells) =>
    cells
      .map((cell = '', column) => cell.padStart(column === 0 ? 2 : 12))
      .join('')
      .trimEnd(),
  );
  const more = waypoints.length - MAX_LISTED;
  return [...lines, ...(more > 0 ? [`   ... and ${more} more`] : [])].join('\n');
}
