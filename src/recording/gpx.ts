import { toDeg, wrapAngle } from '../control/math/scalar.js';
import { UserError } from '../errors.js';
import { xmlText } from '../printable.js';
import { createExportFile } from './export-file.js';
import type { Log } from './reader.js';
import { trackOf, trackStartUnixS, type EarthFix } from './track.js';

const OPENING = `<?xml version="1.0" encoding="UTF-8"?>
<gpx version="1.1" creator="twinhelm replay" xmlns="http://www.topografix.com/GPX/1/1">`;
/** About a millimetre. */
const DEGREE_DIGITS = 8;

export interface GpxSummary {
  readonly points: number;
  readonly segments: number;
}

function trackPoint({ place, capturedAtS, satellites, hdop }: EarthFix, startUnixS: number): string {
  const lat = toDeg(place.latRad).toFixed(DEGREE_DIGITS);
  // GPX allows -180, and not 180.
  const lon = toDeg(wrapAngle(place.lonRad)).toFixed(DEGREE_DIGITS).replace(/^180/, '-180');
  const details = [
    `<time>${new Date(Math.round((startUnixS + capturedAtS) * 1000)).toISOString()}</time>`,
    satellites === undefined ? '' : `<sat>${Math.round(satellites)}</sat>`,
    hdop === undefined ? '' : `<hdop>${hdop.toFixed(2)}</hdop>`,
  ];
  return `<trkpt lat="${lat}" lon="${lon}">${details.join('')}</trkpt>`;
}

function whyNoTrack({ header }: Log): string {
  if (!header) return 'it was cut off before its first tick.';
  return header.control.position?.kind === 'gps'
    ? 'its GPS never had a usable fix. If the run has several logs, try a later one.'
    : 'its craft had no GPS, so its latitude and longitude are not known. ' +
        'Use --csv to get its position in metres.';
}

/** Writes the GPS's fixes as a GPX 1.1 track. A log that has none leaves the file untouched. */
export function exportGpx(log: Log, path: string): GpxSummary {
  const startUnixS = trackStartUnixS(log);
  if (!log.header || startUnixS === null)
    throw new UserError(`${log.path} has no track for --gpx: ${whyNoTrack(log)}`);
  const file = createExportFile(path, {
    name: 'gpx',
    startBytes: OPENING.length,
    isOurs: (start) => start.toString() === OPENING,
  });
  const { rigName, scenery } = log.header;
  file.writeLine(`${OPENING}\n<trk>\n<name>${xmlText(rigName)}${scenery ? ' (simulated)' : ''}</name>`);
  let points = 0;
  let segments = 0;
  for (const { fix, beginsSegment } of trackOf(log)) {
    if (beginsSegment) file.writeLine(segments++ === 0 ? '<trkseg>' : '</trkseg>\n<trkseg>');
    file.writeLine(trackPoint(fix, startUnixS));
    points++;
  }
  file.writeLine('</trkseg>\n</trk>\n</gpx>');
  file.close();
  return { points, segments };
}
