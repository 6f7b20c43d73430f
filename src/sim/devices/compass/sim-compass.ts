import type { LatLon } from '../../../control/math/geo.js';
import type { CompassConfig } from '../../../hardware/config.js';
import type { SimSensorParts } from '../parts.js';
import type { CompassChip } from './compass-chip.js';
import { Magnetometer } from './magnetometer.js';
import { SimQmc5883l } from './qmc5883l.js';

/** Null for a type with no simulated chip. */
export function simCompass(parts: SimSensorParts, config: CompassConfig, place: LatLon): CompassChip | null {
  const { type, connection } = config;
  if (connection.kind !== 'i2c' || type !== 'qmc5883l') return null;
  return new SimQmc5883l(parts.clock, connection.address ?? 0x0d, new Magnetometer(parts, config, place));
}
