import { toDeg } from '../control/math/scalar.js';
import { length } from '../control/math/vector.js';
import type { Status } from '../control/outputs.js';
import type { RadioTelemetry } from '../hardware/rc/crsf-telemetry.js';

/** The part of the status that a transmitter shows. */
export function radioTelemetry(status: Status, satellites: number): RadioTelemetry {
  const { mode, batteryV, place, sensors, estimate } = status;
  const { latDeg = null, lonDeg = null } = place ?? {};
  if (latDeg === null || lonDeg === null || sensors.position.state !== 'ok')
    return { mode, batteryV, gps: null };
  // The map's angles run anticlockwise from east.
  const headingDeg = (((90 - toDeg(estimate.headingRad)) % 360) + 360) % 360;
  const speedMps = length(estimate.velocityMps);
  return { mode, batteryV, gps: { latDeg, lonDeg, speedMps, headingDeg, satellites } };
}
