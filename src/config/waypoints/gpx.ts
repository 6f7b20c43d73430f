import { XMLParser } from 'fast-xml-parser';
import { messageOf } from '../../errors.js';
import { readQuantity } from './cells.js';
import { findPointTags, type PointTag } from './gpx-tags.js';
import {
  MAX_WAYPOINTS,
  quoted,
  TOO_MANY,
  WaypointProblem,
  type FilePoint,
  type FilePoints,
} from './points.js';

const parser = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: '@',
  removeNSPrefix: true,
  // No position needs an entity, and nested ones can swell without limit.
  processEntities: false,
  alwaysCreateTextNode: true,
  transformAttributeName: (name) => name.toLowerCase(),
});

const AXES = { lat: 'y', lon: 'x' } as const;

function readPoint({ attributes, line }: PointTag): FilePoint {
  let point: Partial<Record<string, unknown>>;
  try {
    ({ point } = parser.parse(`<point ${attributes}/>`) as { point: typeof point });
  } catch (error) {
    throw new WaypointProblem(
      line(),
      `The XML is broken (${quoted(messageOf(error))}). Export the file again.`,
    );
  }
  const degrees = (name: 'lat' | 'lon'): number => {
    const written = point[`@${name}`];
    const quantity = typeof written === 'string' ? readQuantity(written) : null;
    const fits = (quantity?.axis ?? AXES[name]) === AXES[name];
    if (quantity && fits && !quantity.grouped && quantity.unit?.kind !== 'length') return quantity.value;
    const cause =
      typeof written === 'string'
        ? `${name}=${quoted(written)} is not a number`
        : `This point has no ${name}`;
    throw new WaypointProblem(line(), `${cause}. Write it in degrees, such as ${name}="52.1234".`);
  };
  return { x: degrees('lon'), y: degrees('lat'), line };
}

/** Reads the route; failing that the track; failing that the waypoints, in the file's order. */
export function readGpx(text: string): FilePoints {
  const [chosen, ...others] = findPointTags(text).filter(({ tags }) => tags.length > 0);
  if (!chosen) return { onEarth: true, points: [], notes: [] };
  if (chosen.tags.length > MAX_WAYPOINTS) throw new WaypointProblem(null, TOO_MANY);
  const rival = chosen.tags.find(({ list }) => list !== chosen.tags[0]?.list);
  if (rival) {
    throw new WaypointProblem(
      rival.line(),
      `A second ${chosen.name} starts here, and only one can be driven. Export the one that you want by itself.`,
    );
  }
  const unused = others.map(({ name }) => name).join(' and ');
  return {
    onEarth: true,
    points: chosen.tags.map(readPoint),
    notes: unused ? [`The file's ${chosen.name} was used, not its ${unused}.`] : [],
  };
}
