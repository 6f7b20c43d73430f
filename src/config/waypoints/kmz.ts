import AdmZip from 'adm-zip';
import { messageOf } from '../../errors.js';
import { MEGABYTE } from '../text.js';
import { MAX_BYTES, quoted, someOf, WaypointProblem } from './points.js';

/** Beside the KML there are only icons and photographs. */
const MAX_ENTRIES = 2000;
/** The library makes an entry for every folder in a name, which takes minutes for a deep one. So it is shown none. */
const FLAT_NAMES = {
  encode: (name: string) => Buffer.from(name),
  decode: (bytes: Uint8Array) => Buffer.from(bytes).toString().replaceAll('/', '\\'),
};
/** macOS adds a hidden twin of each file, whose name starts with a dot. */
const isKml = (name: string): boolean => /\.kml$/i.test(name) && !name.includes('\\._');

export const isZip = (bytes: Buffer): boolean =>
  ['504b0304', '504b0506'].includes(bytes.toString('hex', 0, 4));

/** The KML file in a KMZ. Nothing else is unpacked, and unpacking stops at the size that the archive declares. */
export function unpackKmz(bytes: Buffer): Buffer {
  try {
    const entry = mainEntry(new AdmZip(bytes, { decoder: FLAT_NAMES }));
    if (entry.header.size <= MAX_BYTES) return entry.getData();
    throw new WaypointProblem(
      null,
      `The KML inside is over ${MAX_BYTES / MEGABYTE} MB, which is too large. Export the route by itself.`,
    );
  } catch (error) {
    if (error instanceof WaypointProblem) throw error;
    const why = quoted(messageOf(error).replace('ADM-ZIP: ', ''));
    throw new WaypointProblem(null, `This KMZ is damaged or locked (${why}). Export it again.`);
  }
}

function mainEntry(zip: AdmZip) {
  if (zip.getEntryCount() > MAX_ENTRIES)
    throw new WaypointProblem(
      null,
      `This archive holds over ${MAX_ENTRIES} files. Export the route by itself.`,
    );
  const all = zip.getEntries().filter(({ entryName }) => isKml(entryName));
  // Further KML files, in folders, are ones that the main one links to.
  const atTop = all.filter(({ entryName }) => !entryName.includes('\\'));
  const named = all.filter(({ entryName }) => entryName.toLowerCase() === 'doc.kml');
  const [entry] = [named, atTop, all].find((entries) => entries.length === 1) ?? [];
  if (entry) return entry;
  throw new WaypointProblem(
    null,
    all.length === 0
      ? 'This is a zip archive with no KML in it. If it is a spreadsheet, save it as CSV. Otherwise unpack it.'
      : `This archive holds several KML files (${someOf(all.map(({ entryName }) => quoted(entryName)))}). Unpack it, and name one.`,
  );
}
