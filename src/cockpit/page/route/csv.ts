import { isOnMap, type Waypoint } from '../../../control/paths/route.js';
import { packWaypoint } from '../../packed-route.js';
import type { Chart } from '../map/chart.js';

/** With a GPS, a waypoint in the map's metres is saved as its place on Earth. */
function toEarth(waypoint: Waypoint, chart: Chart): Waypoint {
  if (!isOnMap(waypoint)) return waypoint;
  const { xM, yM, ...settings } = waypoint;
  return { ...chart.placeAt(chart.fromMap({ x: xM, y: yM })), ...settings };
}

/** A route file that `--mission` reads. Null for a mix of metres and degrees, until a fix relates the two. */
export function routeCsv(waypoints: readonly Waypoint[], chart: Chart): string | null {
  const rows = waypoints.map((waypoint) => packWaypoint(toEarth(waypoint, chart)));
  const isOnEarth = rows.some(([onEarth]) => onEarth);
  if (isOnEarth && rows.some(([onEarth]) => !onEarth)) return null;
  // A fixed number of digits, since a small number would otherwise be written with an exponent.
  const digits = isOnEarth ? 8 : 3;
  const lines = rows.map(([, first, second, speedMps, waitS]) =>
    [first.toFixed(digits), second.toFixed(digits), speedMps || '', waitS || ''].join(','),
  );
  return [`${isOnEarth ? 'lat,lon' : 'x,y'},speed_mps,wait_s`, ...lines, ''].join('\n');
}
