import { type LatLon, toLatLon } from '../../control/math/geo.js';
import { toDeg } from '../../control/math/scalar.js';
import { type Vec2, add, length, scale } from '../../control/math/vector.js';
import type { PositionSourceConfig } from '../../hardware/config.js';
import type { SensorFault, SimSensor } from './faults.js';
import { type SimSensorParts, everyWithRandomPhase, randomBytes } from './parts.js';
import { PositionLies } from './position-lies.js';
import type { SerialCable } from './serial-cable.js';
import { SimUblox } from './ublox.js';

// Below this a u-blox receiver leaves the course empty.
const MIN_COURSE_MPS = 0.1;
const MPS_PER_KNOT = 1852 / 3600;
const NOON_S = 12 * 3600;

const digits = (value: number, count: number): string => String(Math.floor(value)).padStart(count, '0');

/** Degrees and minutes, then the hemisphere: 4807.03800,N. */
function coordinate(angleRad: number, degreeDigits: number, hemispheres: string): string {
  const steps = Math.round(Math.abs(toDeg(angleRad)) * 60e5);
  const minutes = `${digits((steps % 60e5) / 1e5, 2)}.${digits(steps % 1e5, 5)}`;
  return `${digits(steps / 60e5, degreeDigits)}${minutes},${hemispheres.charAt(angleRad < 0 ? 1 : 0)}`;
}

function timeOfDay(timeS: number): string {
  const hundredths = Math.round((NOON_S + timeS) * 100) % 8_640_000;
  const parts = [hundredths / 360_000, (hundredths / 6000) % 60, (hundredths / 100) % 60];
  return `${parts.map((part) => digits(part, 2)).join('')}.${digits(hundredths % 100, 2)}`;
}

function sentence(body: string): string {
  const sum = Buffer.from(body).reduce((all, byte) => all ^ byte, 0);
  return `$${body}*${sum.toString(16).toUpperCase().padStart(2, '0')}\r\n`;
}

/** An NMEA 0183 receiver that sends RMC and GGA. The world's x is east of `origin`, and its y north. */
export function simGps(
  parts: SimSensorParts,
  { delayS }: PositionSourceConfig,
  origin: LatLon,
  cable: SerialCable,
): SimSensor & { errorM(): Vec2 } {
  const { clock, random, flaws } = parts;
  const lies = new PositionLies(parts);
  const noise = (deviation: number): Vec2 => ({ x: random.normal(deviation), y: random.normal(deviation) });
  const eachWayM = flaws.gpsWanderM / Math.SQRT2;
  const periodS = 1 / flaws.gpsHz;
  const kept = Math.exp(-periodS / flaws.gpsWanderS);
  let errorM = noise(eachWayM);
  let fault: SensorFault | null = null;
  const ublox = flaws.gpsUblox && new SimUblox(clock, flaws.gpsUblox, cable);

  function report(): [rmc: string, gga: string] {
    const time = timeOfDay(clock.nowS());
    if (fault === 'no-fix') return [`GNRMC,${time},V,,,,,,,010626,,,N`, `GNGGA,${time},,,,,0,00,99.99,,,,,,`];
    const { positionM, velocityMps } = lies.report((pose) => ({
      positionM: add(pose.positionM, errorM),
      velocityMps: add(pose.velocityMps, noise(flaws.gpsSpeedNoiseMps)),
      headingRad: pose.headingRad,
    }));
    const { latRad, lonRad } = toLatLon(origin, positionM);
    const place = `${coordinate(latRad, 2, 'NS')},${coordinate(lonRad, 3, 'EW')}`;
    const speedMps = length(velocityMps);
    const courseDeg = (toDeg(Math.atan2(velocityMps.x, velocityMps.y)) + 360) % 360;
    const motion = `${(speedMps / MPS_PER_KNOT).toFixed(3)},${speedMps < MIN_COURSE_MPS ? '' : courseDeg.toFixed(2)}`;
    const satellitesAndHdop = parts.lies.has('position-poor') ? '03,25.00' : '10,0.90';
    return [
      `GNRMC,${time},A,${place},${motion},010626,,,A`,
      `GNGGA,${time},${place},1,${satellitesAndHdop},12.0,M,46.0,M,,`,
    ];
  }

  const close = everyWithRandomPhase(parts, periodS, () => {
    errorM = add(scale(errorM, kept), noise(eachWayM * Math.sqrt(1 - kept * kept)));
    if (fault === 'stopped') return;
    const bodies = report();
    const text = (ublox?.output(...bodies) ?? bodies).map(sentence).join('');
    clock.after(flaws.gpsDelayS ?? delayS, () => {
      if (fault === 'garbage') cable.send(randomBytes(random, text.length));
      else cable.sendText(text);
    });
  });
  function setFault(next: SensorFault | null): void {
    if (next === 'brown-out' || fault === 'absent') ublox?.losePower();
    fault = next;
  }
  return { setFault, close, errorM: () => errorM };
}
