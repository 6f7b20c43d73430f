import { lineAt, MAX_WAYPOINTS, WaypointProblem } from './points.js';

// An XML library builds the whole tree, at seventy times the file's size, and hides a point inside an unclosed one.
// So the points' opening tags are picked out here, in order, however they are nested.

export interface PointTag {
  readonly attributes: string;
  /** How many routes or tracks had begun before it. */
  readonly list: number;
  readonly line: () => number;
}

export interface PointTags {
  readonly name: string;
  /** It stops growing once it is too long to use. */
  readonly tags: PointTag[];
}

const LANDMARK =
  /(<!--|<!\[CDATA\[)|<(\/?)(\w{1,40}:)?(gpx|rte|trk|rtept|trkpt|wpt|extensions)(?=[\s/>])|\slat ?= ?["'][^<>]{0,200}>/gi;
const REST_OF_TAG = /([^<>]{0,4096}?)\/?>/y;

/** The points of the routes, of the tracks, and those that stand alone. */
export function findPointTags(text: string): PointTags[] {
  const kinds: Record<string, PointTags & { lists: number }> = {
    rtept: { name: 'route', tags: [], lists: 0 },
    trkpt: { name: 'track', tags: [], lists: 0 },
    wpt: { name: 'waypoints', tags: [], lists: 0 },
  };
  const landmarks = new RegExp(LANDMARK);
  let root: { prefix: string; closed: boolean } | null = null;
  let inExtensions = false;
  for (let found = landmarks.exec(text); found; found = landmarks.exec(text)) {
    const { index, 1: opening, 2: slash, 3: prefix = '' } = found;
    const name = found[4]?.toLowerCase();
    const line = (): number => lineAt(text, index);
    if (opening) {
      landmarks.lastIndex = endOfText(text, opening, index);
    } else if (name === undefined) {
      // GPX 1.0 has no <extensions>, and lets a program put tags with its own prefix anywhere.
      if (root && !inExtensions && prefixBefore(text, index) === root.prefix) {
        throw new WaypointProblem(
          line(),
          'This position is not in a <rtept>, <trkpt> or <wpt> tag. Correct the tag, or remove it.',
        );
      }
    } else if (name === 'gpx' || (root && !(inExtensions && prefix !== root.prefix))) {
      REST_OF_TAG.lastIndex = landmarks.lastIndex;
      const rest = REST_OF_TAG.exec(text);
      const kind = slash ? undefined : kinds[name];
      if (kind && !rest && text.includes('<', index + 1)) {
        throw new WaypointProblem(line(), `This <${name}> tag does not end. Add its >.`);
      }
      const isEmpty = rest?.[0].endsWith('/>') ?? false;
      if (rest) landmarks.lastIndex = REST_OF_TAG.lastIndex;
      inExtensions = name === 'extensions' && !slash && !isEmpty;
      if (name === 'gpx') {
        if (root && !slash)
          throw new WaypointProblem(line(), 'A second GPX file starts here. Keep one of them.');
        root = { prefix, closed: Boolean(slash) || isEmpty };
      }
      // A route's points are rtept, and a track's are trkpt.
      const listed = slash ? undefined : kinds[`${name}pt`];
      if (listed) listed.lists++;
      if (kind && kind.tags.length <= MAX_WAYPOINTS)
        kind.tags.push({ attributes: rest?.[1] ?? '', list: kind.lists, line });
    }
  }
  if (!root) throw new WaypointProblem(null, 'This is XML, but not GPX or KML. Export it as one of those.');
  if (!root.closed) {
    throw new WaypointProblem(
      lineAt(text, text.trimEnd().length),
      'The file ends before </gpx>, so it was cut short. Export it again.',
    );
  }
  return Object.values(kinds);
}

/** Where a comment or a CDATA section ends. */
function endOfText(text: string, opening: string, from: number): number {
  const closing = opening === '<!--' ? '-->' : ']]>';
  const at = text.indexOf(closing, from);
  if (at >= 0) return at + closing.length;
  throw new WaypointProblem(
    lineAt(text, from),
    `This ${opening} is never closed. Add its ${closing}, or export the file again.`,
  );
}

/** The prefix of the tag in which an attribute stands. */
const prefixBefore = (text: string, index: number): string =>
  /<([\w.-]+:)[^<>]*$/.exec(text.slice(Math.max(index - 200, 0), index))?.[1] ?? '';
