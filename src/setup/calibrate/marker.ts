import type { Sighting } from '../../control/inputs.js';
import { toRad } from '../../control/math/scalar.js';
import { mean, spread } from '../../control/math/statistics.js';
import type { Rig } from '../../runtime/types.js';
import type { CalibrationBench } from './bench.js';

// Two or three pixels of a Pixy2.
const STEADY_RAD = toRad(0.6);

/** The marker's mean place over the last `forS`, all of it after `fromS`; null unless it was there and still. */
export function steadyMarker(
  bench: CalibrationBench,
  id: number,
  fromS: number,
  forS: number,
): Sighting | null {
  const startS = bench.nowS() - forS;
  if (startS < fromS) return null;
  const frames = bench.framesSince(startS);
  // Of several things of the marker's colour, the largest in the picture is taken.
  const seen = frames.flatMap(({ sightings }) =>
    sightings
      .filter((sighting) => sighting.id === id)
      .sort((a, b) => a.rangeM - b.rangeM)
      .slice(0, 1),
  );
  if (seen.length < Math.max(3, 0.7 * frames.length)) return null;
  const bearingsRad = seen.map(({ bearingRad }) => bearingRad);
  const elevationsRad = seen.map(({ elevationRad }) => elevationRad);
  if (spread(bearingsRad) > STEADY_RAD || spread(elevationsRad) > STEADY_RAD) return null;
  return {
    id,
    bearingRad: mean(bearingsRad),
    elevationRad: mean(elevationsRad),
    rangeM: mean(seen.map(({ rangeM }) => rangeM)),
    clipped: seen.some(({ clipped }) => clipped),
  };
}

export function markerUnseen({ hardware, control }: Rig): string {
  const connection = hardware.tracker?.connection;
  const fixes = {
    tag: 'Use the tag with that id, with all of its white margin in view',
    ball: 'Check that ball_colour in the rig file matches the ball',
    taught: 'Teach the camera the marker under that id',
  };
  const fix = fixes[connection?.kind === 'camera' ? connection.camera.marker : 'taught'];
  return `The camera has no steady view of marker ${control.follow.markerId}. ${fix}, and light the marker well.`;
}
