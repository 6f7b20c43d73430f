import { XMLParser } from 'fast-xml-parser';
import { readQuantity } from './cells.js';
import { messageOf } from '../../errors.js';
import {
  quoted,
  TOO_MANY,
  MAX_WAYPOINTS,
  WaypointProblem,
  type FilePoint,
  type FilePoints,
} from './points.js';

type Element = Readonly<Record<string | symbol, unknown>>;

const METADATA = XMLParser.getMetaDataSymbol() as unknown as symbol;

const parser = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: '@',
  removeNSPrefix: true,
  parseTagValue: false,
  // No position needs an entity, and nested ones can swell without limit.
  processEntities: false,
  alwaysCreateTextNode: true,
  captureMetaData: true,
  transformTagName: (name) => name.toLowerCase(),
  transformAttributeName: (name) => name.toLowerCase(),
});

const isElement = (value: unknown): value is Element => typeof value === 'object' && value !== null;
const children = (parent: Element, name: string): Element[] => [parent[name]].flat().filter(isElement);

function parse(text: string): Element {
  // Counting tags is far quicker than parsing them.
  const count = [/<(\w+:)?rtept\b/gi, /<(\w+:)?trkpt\b/gi, /<(\w+:)?wpt\b/gi]
    .map((tag) => text.match(tag)?.length ?? 0)
    .find((found) => found > 0);
  if ((count ?? 0) > MAX_WAYPOINTS) throw new WaypointProblem(null, TOO_MANY);
  let document: unknown;
  try {
    document = parser.parse(text);
  } catch (error) {
    throw new WaypointProblem(
      null,
      `The XML is broken (${quoted(messageOf(error))}). Export the file again.`,
    );
  }
  const [gpx] = isElement(document) ? children(document, 'gpx') : [];
  if (!gpx) throw new WaypointProblem(null, 'This is XML, but not GPX. Export the route as GPX or CSV.');
  // The parser forgives a file that ends early, which would silently shorten the course.
  if (!/<\/(\w+:)?gpx\s*>|<gpx\b[^<>]*\/>/i.test(text)) {
    throw new WaypointProblem(
      text.trimEnd().split('\n').length,
      'The file ends before </gpx>, so it was cut short. Export it again.',
    );
  }
  return gpx;
}

/** Reads the route; failing that the track; failing that the waypoints, in the file's order. */
export function readGpx(source: string): FilePoints {
  const text = source.replace(/\r\n?/g, '\n');
  const gpx = parse(text);
  const lineOf = (element: Element): number => {
    const metadata = element[METADATA];
    const start = isElement(metadata) && typeof metadata.startIndex === 'number' ? metadata.startIndex : 0;
    return text.slice(0, start).split('\n').length;
  };

  const kinds = [
    { name: 'route', lists: children(gpx, 'rte').map((route) => children(route, 'rtept')) },
    {
      name: 'track',
      lists: children(gpx, 'trk').map((track) =>
        children(track, 'trkseg').flatMap((part) => children(part, 'trkpt')),
      ),
    },
    { name: 'waypoints', lists: [children(gpx, 'wpt')] },
  ]
    .map(({ name, lists }) => ({ name, lists: lists.filter((list) => list.length > 0) }))
    .filter(({ lists }) => lists.length > 0);
  const [chosen, ...others] = kinds;
  if (!chosen) return { onEarth: true, points: [], notes: [] };
  const rival = chosen.lists[1]?.[0];
  if (rival) {
    throw new WaypointProblem(
      lineOf(rival),
      `A second ${chosen.name} starts here, and only one can be driven. Export the one that you want by itself.`,
    );
  }

  const degrees = (element: Element, name: 'lat' | 'lon'): number => {
    const written = element[`@${name}`];
    const quantity = typeof written === 'string' ? readQuantity(written) : null;
    if (quantity && !quantity.grouped && quantity.unit?.kind !== 'length') return quantity.value;
    const cause =
      typeof written === 'string'
        ? `${name}=${quoted(written)} is not a number`
        : `This point has no ${name}`;
    throw new WaypointProblem(lineOf(element), `${cause}. Write it in degrees, as ${name}="52.1234".`);
  };
  const points = chosen.lists.flat().map((element): FilePoint => ({
    x: degrees(element, 'lon'),
    y: degrees(element, 'lat'),
    line: () => lineOf(element),
  }));
  const unused = others.map(({ name }) => name).join(' and ');
  return {
    onEarth: true,
    points,
    notes: unused ? [`Read the file's ${chosen.name}, not its ${unused}.`] : [],
  };
}
