// The World Magnetic Model, at the GPS's place and date. This computer's own date is never used: a Pi has no
// battery for its clock. The result goes into the log with each sample, so a replay needs no model.
import geomagnetism from 'geomagnetism';
import type { CompassSample, PositionFix, SensorInput } from '../../../control/inputs.js';
import type { LatLon } from '../../../control/math/geo.js';
import type { Vec3 } from '../../../control/math/vector.js';
import type { CompassReading } from '../driver.js';
import { NO_SAMPLES } from '../sensor.js';
import { RAD_PER_DEG } from '../units.js';

// The middle of the five years that WMM2025 covers. Declination seldom moves by more than 0.2 degrees a year.
const USUAL_DATE = new Date('2027-05-15');
// About 13 km, over which the declination changes by a tenth of a degree or so.
const MOVED_RAD = 0.002;

/** The library throws outside its years. An early date is a receiver whose week count has rolled over. */
function modelFor(unixTimeS: number | undefined) {
  const usual = geomagnetism.model(USUAL_DATE);
  const timeMs = 1000 * (unixTimeS ?? NaN);
  if (!(timeMs >= usual.start_date.getTime())) return usual;
  return geomagnetism.model(new Date(Math.min(timeMs, usual.end_date.getTime())));
}

/** East, true north and up. A declination that is given takes the place of the model's. */
export function earthFieldUt(place: LatLon, unixTimeS?: number, declinationRad: number | null = null): Vec3 {
  const { h, z, decl } = modelFor(unixTimeS).point([place.latRad / RAD_PER_DEG, place.lonRad / RAD_PER_DEG]);
  const angleRad = declinationRad ?? decl * RAD_PER_DEG;
  // The model gives nanotesla, with z down. Whole ones keep a log short.
  const toUt = (nanotesla: number): number => Math.round(nanotesla) / 1000 + 0;
  return { x: toUt(h * Math.sin(angleRad)), y: toUt(h * Math.cos(angleRad)), z: toUt(-z) };
}

/** Keeps the Earth's field for wherever the craft is. */
export class EarthField {
  private known: { readonly place: LatLon; readonly dated: boolean; readonly fieldUt: Vec3 } | null = null;

  constructor(private readonly declinationRad: number | null) {}

  locate(fix: PositionFix): void {
    if (fix.kind !== 'earth' || Math.abs(fix.place.latRad) > Math.PI / 2) return;
    const { known } = this;
    const { latRad, lonRad } = fix.place;
    const dated = fix.unixTimeS !== undefined;
    const isNear = known && Math.hypot(latRad - known.place.latRad, lonRad - known.place.lonRad) < MOVED_RAD;
    if (isNear && (known.dated || !dated)) return;
    const fieldUt = earthFieldUt(fix.place, fix.unixTimeS, this.declinationRad);
    if (Number.isFinite(fieldUt.x + fieldUt.y + fieldUt.z))
      this.known = { place: { latRad, lonRad }, dated, fieldUt };
  }

  attachTo({ problem, samples }: SensorInput<CompassReading>): SensorInput<CompassSample> {
    if (samples.length === 0 && problem === null) return NO_SAMPLES;
    return {
      problem,
      samples: samples.map((sample) => ({ ...sample, earthFieldUt: this.known?.fieldUt ?? null })),
    };
  }
}
