import { SaxesParser } from 'saxes';
import {
  decimal,
  lineAt,
  MAX_WAYPOINTS,
  quoted,
  TOO_MANY,
  WaypointProblem,
  type FilePoint,
} from './points.js';
import { addShape, type Shape } from './shapes.js';

// The parser streams, because a tree of the whole file would not fit in a Pi Zero.

const KINDS = new Map<string, Shape['kind']>([
  ['point', 'point'],
  ['linestring', 'line'],
  ['track', 'line'],
  ['multitrack', 'line'],
  ['linearring', 'polygon'],
  ['polygon', 'polygon'],
]);
const MAX_DEPTH = 100;
/** People type "Fish & chips" in a name. No position needs an entity, so any but XML's own is plain text. */
const BARE_AMPERSAND = /&(?!(amp|lt|gt|quot|apos|#\d{1,7}|#x[\da-fA-F]{1,6});)/g;

interface Coordinates {
  readonly text: string;
  readonly line: number;
  /** A track's are one position, with spaces between its numbers. */
  readonly isTrack: boolean;
}

function* pointsIn({ text, line, isTrack }: Coordinates): Generator<FilePoint> {
  // KML allows no space beside a comma, but Google Earth does.
  const tuples = isTrack ? /\S.*/gs : /,*[^\s,]+(?:\s*,\s*[^\s,]+){0,3}/g;
  for (const { 0: tuple, index } of text.matchAll(tuples)) {
    const lineOf = (): number => line + lineAt(text, index) - 1;
    const numbers = tuple
      .trim()
      .split(isTrack ? /[\s,]+/ : ',', 4)
      .map((part) => decimal(part.trim()));
    const [x = NaN, y = NaN] = numbers;
    if (numbers.length > 3 || [x, y, ...numbers].some(Number.isNaN)) {
      throw new WaypointProblem(
        lineOf(),
        `${quoted(tuple)} is not a position. Write longitude,latitude with decimal points, such as ` +
          '-0.1833,51.506, and put a space between positions.',
      );
    }
    yield { x, y, line: lineOf };
  }
}

function pointsOf(kind: Shape['kind'], parts: readonly Coordinates[], line: number): FilePoint[] {
  const points: FilePoint[] = [];
  for (const part of parts) {
    if (/,\s*,/.test(part.text))
      throw new WaypointProblem(
        part.line,
        'A number is missing between two commas. Add it, or remove one comma.',
      );
    for (const point of pointsIn(part))
      if (points.push(point) > MAX_WAYPOINTS) throw new WaypointProblem(null, TOO_MANY);
  }
  if (kind === 'point' ? points.length === 1 : points.length > 0) return points;
  throw new WaypointProblem(line, `This ${kind} has ${points.length} positions. Correct it, or remove it.`);
}

export function readKml(source: string): Shape[] {
  const parser = new SaxesParser();
  const linesBefore = lineAt(source, source.search(/\S/)) - 1;
  const lineNow = (): number => linesBefore + parser.line;
  const newFeature = () => ({ name: '', properties: [] as [string, string][], line: lineNow() });

  const shapes: Shape[] = [];
  const open: string[] = [];
  let feature = newFeature();
  let geometry: { kind: Shape['kind']; depth: number; parts: Coordinates[]; hasHoles: boolean } | null = null;
  let content = { text: '', line: 0 };
  let propertyName = '';
  let linkLine = null as number | null;

  parser.on('opentag', ({ name: written, attributes }) => {
    const name = written.slice(written.indexOf(':') + 1).toLowerCase();
    if (open.push(name) > MAX_DEPTH)
      throw new WaypointProblem(lineNow(), `Tags are nested over ${MAX_DEPTH} deep. Export the file again.`);
    content = { text: '', line: lineNow() };
    const kind = KINDS.get(name);
    if (name === 'placemark') feature = newFeature();
    else if (name === 'data' || name === 'simpledata') propertyName = attributes.name ?? '';
    else if (name === 'networklink') linkLine ??= lineNow();
    // A photo overlay has a point too, for its icon.
    else if (kind && open.at(-2) !== 'photooverlay')
      geometry ??= { kind, depth: open.length, parts: [], hasHoles: false };
    else if (name === 'coordinates' && !geometry && open.includes('placemark'))
      throw new WaypointProblem(
        lineNow(),
        'These coordinates are not in a <Point>, <LineString> or <Polygon>. Correct the tag.',
      );
  });
  const addText = (text: string): void => void (content.text += text);
  parser.on('text', addText);
  parser.on('cdata', addText);
  parser.on('closetag', () => {
    const name = open.pop();
    if (name === 'name' && open.at(-1) === 'placemark') feature.name = content.text.trim();
    else if (name === 'value' || name === 'simpledata') feature.properties.push([propertyName, content.text]);
    if (!geometry) return;
    const { kind, depth, parts, hasHoles } = geometry;
    if (name === 'coordinates' || name === 'coord') {
      if (open.includes('innerboundaryis')) geometry.hasHoles = true;
      // One too many is enough to refuse the shape, if it is chosen.
      else if (parts.length <= MAX_WAYPOINTS && content.text.trim())
        parts.push({ ...content, isTrack: name === 'coord' });
    } else if (open.length < depth) {
      const { line } = feature;
      addShape(shapes, { kind, feature, hasHoles, points: () => pointsOf(kind, parts, line) });
      geometry = null;
    }
  });

  let hasEnded = false;
  parser.on('error', ({ message }) => {
    throw new WaypointProblem(
      lineNow(),
      hasEnded
        ? 'The file ends before its last tag is closed, so it was cut short. Export it again.'
        : `The XML is broken (${quoted(message.replace(/^[\d:]+ |\.$/g, ''))}). Correct it, or export the file again.`,
    );
  });
  parser.write(source.trim().replace(BARE_AMPERSAND, '&amp;'));
  hasEnded = true;
  parser.close();

  if (shapes.length > 0 || linkLine === null) return shapes;
  throw new WaypointProblem(
    linkLine,
    'This file only links to a map that is kept elsewhere. Export the map again with its data, and not as a network link.',
  );
}
