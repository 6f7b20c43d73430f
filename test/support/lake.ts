import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { scratchDir } from './cli.js';
import { rigWith } from './rigs.js';

export const GPS = { position: { type: 'nmea', port: '/dev/ttyAMA1' }, home: { type: 'arming-position' } };
export const OVERHEAD = { position: { type: 'json-lines', port: '/dev/ttyAMA1' } };

// An L-shaped pond near Sydney, 55 m each way. A ten-thousandth of a degree is 9.25 m east and 11.09 m north.
export const SHORE = [
  [0, 0],
  [6, 0],
  [6, -5],
  [4, -5],
  [4, -2],
  [0, -2],
];
export const degrees = ([east, north]) =>
  [(151.2 + east / 1e4).toFixed(6), (-33.9 + north / 1e4).toFixed(6)].map(Number);
const tuples = (points) => `<coordinates>${points.map(degrees).join(' ')}</coordinates>`;
const pond = (...route) =>
  `<kml><Placemark><LineString>${tuples(route)}</LineString></Placemark>` +
  `<Placemark><Polygon><outerBoundaryIs><LinearRing>${tuples(SHORE)}</LinearRing></outerBoundaryIs></Polygon></Placemark></kml>`;
export const SHORT_HOP = pond([4.6, -1], [5, -1]);
export const ACROSS_THE_CORNER = pond([1, -1], [5, -4]);

/** A folder with a rig file and the files that it names. Gives the path of anything in it. */
export function lake(changes, files = { 'pond.kml': SHORT_HOP }) {
  const folder = join(scratchDir(), 'lake');
  mkdirSync(folder);
  for (const [name, text] of Object.entries({ 'rig.toml': rigWith(changes).text, ...files }))
    writeFileSync(join(folder, name), text);
  return (name = 'rig.toml') => join(folder, name);
}
