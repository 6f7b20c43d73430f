// RMC gives place and velocity. GGA gives place, and how good the fix is.
import { type GGAPacket, type RMCPacket, parseNmeaSentence } from 'nmea-simple';
import type { LatLon } from '../../control/math/geo.js';
import type { Vec2 } from '../../control/math/vector.js';
import { RAD_PER_DEG } from './units.js';

const MPS_PER_KNOT = 1852 / 3600;
// Receivers leave the course empty when they are about this slow.
const STILL_MPS = 0.3;

export interface FixQuality {
  readonly satellites?: number;
  readonly hdop?: number;
}

export type FixSentence = {
  /** Null until the receiver knows the time. */
  readonly timeOfDayS: number | null;
  /** Null when there is no fix. */
  readonly place: LatLon | null;
} & (
  | { readonly kind: 'RMC'; readonly velocityMps: Vec2 | null; readonly unixTimeS: number | null }
  | { readonly kind: 'GGA'; readonly quality: FixQuality }
);

function decode(sentence: string): RMCPacket | GGAPacket | null {
  try {
    const packet = parseNmeaSentence(sentence);
    return packet.sentenceId === 'RMC' || packet.sentenceId === 'GGA' ? packet : null;
  } catch {
    return null;
  }
}

/** A place that is estimated, typed in or simulated is no fix. */
const hasFix = (packet: RMCPacket | GGAPacket): boolean =>
  packet.sentenceId === 'RMC'
    ? packet.status === 'valid' && !/[NEMS]/.test(packet.faaMode ?? '')
    : ['fix', 'delta', 'pps', 'rtk', 'frtk'].includes(packet.fixType);

// The library reads an empty field as zero, which here would mean "at rest" or "due north".
function velocityOf({ speedKnots, trackTrue }: RMCPacket, fields: readonly string[]): Vec2 | null {
  const speedMps = speedKnots * MPS_PER_KNOT;
  if (!fields[7] || !Number.isFinite(speedMps + trackTrue)) return null;
  if (!fields[8]) return speedMps < STILL_MPS ? { x: 0, y: 0 } : null;
  return { x: speedMps * Math.sin(trackTrue * RAD_PER_DEG), y: speedMps * Math.cos(trackTrue * RAD_PER_DEG) };
}

function unixTimeOf(fields: readonly string[], timeOfDayS: number | null): number | null {
  const date = /^(\d\d)(\d\d)(\d\d)$/.exec(fields[9] ?? '');
  if (!date || timeOfDayS === null) return null;
  return Date.UTC(2000 + Number(date[3]), Number(date[2]) - 1, Number(date[1])) / 1000 + timeOfDayS;
}

function qualityOf(fields: readonly string[]): FixQuality {
  const [satellites = '', hdop = ''] = fields.slice(7);
  return {
    ...(/^\d{1,3}$/.test(satellites) && { satellites: Number(satellites) }),
    ...(/^\d{0,4}\.?\d{1,6}$/.test(hdop) && { hdop: Number(hdop) }),
  };
}

function placeOf(packet: RMCPacket | GGAPacket, sentence: string): LatLon | null {
  const { latitude, longitude } = packet;
  const placed = /,\d{4}\.\d+,[NS],\d{4,5}\.\d+,[EW],/.test(sentence);
  return placed && hasFix(packet) && Math.abs(latitude) <= 90 && Math.abs(longitude) <= 180
    ? { latRad: latitude * RAD_PER_DEG, lonRad: longitude * RAD_PER_DEG }
    : null;
}

/** Null for any other sentence, and for one that is damaged. */
export function readFixSentence(sentence: string): FixSentence | null {
  const packet = /^\$..(RMC|GGA),/.test(sentence) ? decode(sentence) : null;
  if (!packet) return null;
  const time = /^.{7}(\d\d)(\d\d)(\d\d(?:\.\d+)?),/.exec(sentence);
  const timeOfDayS = time && 3600 * Number(time[1]) + 60 * Number(time[2]) + Number(time[3]);
  const place = placeOf(packet, sentence);
  const fields = sentence.split(',');
  return packet.sentenceId === 'RMC'
    ? {
        kind: 'RMC',
        timeOfDayS,
        place,
        velocityMps: velocityOf(packet, fields),
        unixTimeS: unixTimeOf(fields, timeOfDayS),
      }
    : { kind: 'GGA', timeOfDayS, place, quality: qualityOf(fields) };
}

/** The type of any sentence whose checksum is right, as "RMC"; null for anything else. */
export function sentenceType(line: string): string | null {
  const [, body, sum] = /\$([A-Z0-9]{4,8},[ -#%-)+-~]*)\*([0-9A-Fa-f]{2})$/.exec(line) ?? [];
  if (!body || !sum) return null;
  return Buffer.from(body).reduce((all, byte) => all ^ byte, 0) === parseInt(sum, 16)
    ? body.slice(2, 5)
    : null;
}
