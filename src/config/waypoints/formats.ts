import { UserError } from '../../errors.js';
import { decodeText, readBytes } from '../text.js';
import { readCsv } from './csv.js';
import { readGeoJson } from './geojson.js';
import { readGpx } from './gpx.js';
import { parseJson } from './json.js';
import { readKml } from './kml.js';
import { isZip, unpackKmz } from './kmz.js';
import { isPlan, readPlan } from './plan.js';
import { MAX_BYTES, WaypointProblem, type FilePoints, type Use } from './points.js';
import { chooseShape } from './shapes.js';
import { readWkt } from './wkt.js';
import { isWpl, readWpl } from './wpl.js';

const FILE_NAMES: Record<Use, string> = { path: 'waypoint file', mission: 'route file', fence: 'fence file' };

/** Makes each problem a UserError that names the file and the line. */
export function inFile<Result>(name: string, read: () => Result): Result {
  try {
    return read();
  } catch (error) {
    if (!(error instanceof WaypointProblem)) throw error;
    const line = error.line === null ? '' : `:${error.line}`;
    throw new UserError(`${name}${line}: ${error.message}`);
  }
}

/** A KMZ gives the text of its KML. */
export function textOfFile(path: string, use: Use): string {
  const bytes = readBytes(path, FILE_NAMES[use], MAX_BYTES);
  return decodeText(isZip(bytes) ? inFile(path, () => unpackKmz(bytes)) : bytes, path).text;
}

/** Comments above JSON or XML, and the fence round it if it was pasted from a chat. */
const ABOVE = /^(?:[ \t]*(?:(?:```|\/\/|#).*)?(?:\r\n|\n|\r(?!\n))){1,20}(?=[ \t]*(?:\{|<(?:\?xml|kml|gpx)))/;

/** Blanks those lines out, so that the others keep their numbers. */
function unwrapped(text: string): string {
  const above = ABOVE.exec(text)?.[0];
  if (!above?.trim()) return text;
  const body = text.slice(above.length).trimEnd();
  return above.replace(/.+/g, '') + (body.endsWith('```') ? body.slice(0, -3) : body);
}

/** The text decides the format, and the file's name does not. */
export function readPoints(source: string, use: Use): FilePoints {
  const text = unwrapped(source);
  const start = text.trimStart();
  if (start.startsWith('<')) {
    const isKml = /<(\w{1,40}:)?(kml|placemark)[\s>]/i.test(text) && !/<(\w{1,40}:)?gpx[\s>]/i.test(text);
    return isKml ? chooseShape(readKml(text), use) : readGpx(text);
  }
  // A table may start with a title in braces, or with a pair of numbers in square brackets.
  if (/^(\[\s*)?\{\s*(["'“/}]|\w+\s*:|$)/.test(start)) {
    const json = parseJson(text);
    return isPlan(json) ? readPlan(json, use) : chooseShape(readGeoJson(json), use);
  }
  if (isWpl(source)) return readWpl(source, use);
  const table = readWkt(source);
  if (!table) return readCsv(source, use);
  const chosen = chooseShape(table.shapes, use);
  return { ...chosen, notes: [...chosen.notes, ...table.notes] };
}
