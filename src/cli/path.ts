import type { Command } from 'commander';
import { ROUTE_FORMATS } from './mission.js';

export function addPathCommand(program: Command): void {
  program
    .command('path')
    .description('Check a waypoint file, and preview the curve through it.')
    .argument('<file>', ROUTE_FORMATS)
    .option('--json', 'print the length and the waypoints as JSON')
    .action(showPath);
}

async function showPath(file: string, options: { json?: boolean }): Promise<void> {
  const { readWaypointFile } = await import('../config/waypoints.js');
  const { UNUSED_FENCE } = await import('../config/file-actions.js');
  const { strayWarning, worstStray } = await import('../config/path-stray.js');
  const { toDeg } = await import('../control/math/scalar.js');
  const { distance } = await import('../control/math/vector.js');
  const { curveOf } = await import('../control/paths/curve.js');
  const { drawCurve } = await import('./path-preview.js');

  const { shape, notes, hasFence } = readWaypointFile(file);
  const { waypoints } = shape;
  const curve = curveOf(shape);
  const turnM = curve.at(curve.tightestTurn.alongM).positionM;
  const gapsM = waypoints.map((waypoint) => distance(waypoint, turnM));
  const nearWaypoint = gapsM.indexOf(Math.min(...gapsM)) + 1;
  const degrees = (angleRad: number): number => Number(toDeg(angleRad).toFixed(9));
  const origin = shape.origin && {
    latDeg: degrees(shape.origin.latRad),
    lonDeg: degrees(shape.origin.lonRad),
  };
  for (const note of notes) console.error(note);
  if (hasFence) console.error(UNUSED_FENCE);
  const warning = strayWarning(shape);
  if (warning) console.error(`warning: ${warning}`);

  if (options.json) {
    const report = {
      lengthM: curve.lengthM,
      waypoints: waypoints.map(({ x, y }) => ({ xM: x, yM: y })),
      tightestTurn: { radiusM: curve.tightestTurn.radiusM, xM: turnM.x, yM: turnM.y, nearWaypoint },
      origin,
    };
    console.log(JSON.stringify(report));
    return;
  }
  console.log(`${drawCurve(curve, waypoints)}\n`);
  if (origin) console.log(`North is up. Waypoint 1 is at ${origin.latDeg}, ${origin.lonDeg}.`);
  console.log(`Waypoints      ${waypoints.length}`);
  console.log(`Length         ${curve.lengthM.toFixed(2)} m`);
  console.log(
    `Tightest turn  ${curve.tightestTurn.radiusM.toFixed(2)} m radius, near waypoint ${nearWaypoint}`,
  );
  const { strayM, from, to } = worstStray(waypoints);
  console.log(`Swings out     ${strayM.toFixed(2)} m from the line between waypoints ${from} and ${to}`);
}
