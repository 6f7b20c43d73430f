// Any NMEA 0183 receiver. RMC gives place and velocity; GGA, with place alone, serves where there is no RMC.
import { type GGAPacket, type RMCPacket, parseNmeaSentence } from 'nmea-simple';
import type { PositionFix } from '../../control/inputs.js';
import type { Vec2 } from '../../control/math/vector.js';
import type { PositionSourceConfig } from '../config.js';
import type { PositionDriver, SerialContext } from './driver.js';
import { RAD_PER_DEG } from './units.js';

const MPS_PER_KNOT = 1852 / 3600;
// Receivers leave the course empty when they are about this slow.
const STILL_MPS = 0.3;
const RMC_MISSED_S = 2.5;
// Far more than two crystals drift apart.
const DRIFT = 0.001;
const LATE_S = 0.5;
// A backlog catches up. Sentences that stay as late for this long come from a clock that has been set back.
const CATCH_UP_S = 2;
const CATCHING_UP_S = 0.15;
const HALF_DAY_S = 43_200;

/** Turns the receiver's time of day into ours, taking the promptest sentence as on time. A late one then shows. */
function receiverClock(): (timeOfDayS: number, arrivedAtS: number) => number {
  let offsetS = Infinity;
  let lastAtS = 0;
  let late: { sinceS: number; byS: number } | null = null;
  return (timeOfDayS, arrivedAtS) => {
    const seenS = arrivedAtS - timeOfDayS;
    offsetS = Math.min(seenS, offsetS + DRIFT * (arrivedAtS - lastAtS));
    lastAtS = arrivedAtS;
    const byS = seenS - offsetS;
    if (byS < LATE_S) late = null;
    else if (!late || Math.abs(byS - late.byS) > CATCHING_UP_S) late = { sinceS: arrivedAtS, byS };
    const pastMidnight = byS > HALF_DAY_S;
    if (pastMidnight || (late && arrivedAtS - late.sinceS >= CATCH_UP_S)) offsetS = seenS;
    return timeOfDayS + offsetS;
  };
}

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

function run(device: SerialContext<PositionSourceConfig, PositionFix>): undefined {
  const toHostTime = receiverClock();
  let rmcAtS = -Infinity;
  let lastTimeS: number | null = null;
  device.onLine((line, lineAtS) => {
    // Some receivers send binary messages too, with no line end before the next sentence.
    const sentence = line.slice(line.lastIndexOf('$'));
    const atS = sentence === line ? lineAtS : device.nowS();
    const packet = /^\$..(RMC|GGA),/.test(sentence) ? decode(sentence) : null;
    if (!packet) return;
    if (packet.sentenceId === 'RMC') rmcAtS = atS;
    else if (atS - rmcAtS < RMC_MISSED_S) return;

    const time = /^.{7}(\d\d)(\d\d)(\d\d(?:\.\d+)?),/.exec(sentence);
    const placed = /,\d{4}\.\d+,[NS],\d{4,5}\.\d+,[EW],/.test(sentence);
    if (
      !time ||
      !placed ||
      !hasFix(packet) ||
      Math.abs(packet.latitude) > 90 ||
      Math.abs(packet.longitude) > 180
    ) {
      device.found('GPS');
      device.report('The GPS has no fix yet: give it a clear view of the sky, and a few minutes.');
      return;
    }
    const timeS = 3600 * Number(time[1]) + 60 * Number(time[2]) + Number(time[3]);
    if (timeS === lastTimeS) return;
    lastTimeS = timeS;
    device.emit({
      kind: 'earth',
      capturedAtS: toHostTime(timeS, atS) - device.config.delayS,
      place: { latRad: packet.latitude * RAD_PER_DEG, lonRad: packet.longitude * RAD_PER_DEG },
      velocityMps: packet.sentenceId === 'RMC' ? velocityOf(packet, sentence.split(',')) : null,
    });
  });
}

export const nmeaGps: PositionDriver = {
  name: 'GPS',
  // Most receivers leave the factory at one fix a second.
  silenceS: 2.5,
  hint: 'It must send RMC or GGA sentences.',
  serial: { baud: 9600, run },
};
