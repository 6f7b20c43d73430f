// One JSON object a line, from any tracker that can write to a serial port or a pipe.
import type { CameraFrame, PositionFix, Sighting } from '../../control/inputs.js';
import type { PositionSourceConfig, TrackerConfig } from '../config.js';
import { watchForBacklog } from './backlog.js';
import type { PositionDriver, SerialContext, TrackerDriver } from './driver.js';

type Fields = Readonly<Partial<Record<string, unknown>>>;

const BAUD = 115200;
// A script may print a stray message between good lines, and that is no fault.
const TIMEOUT_S = 0.3;
// Beyond any pond, and far short of what would overflow the controller's sums.
const FARTHEST_M = 1e7;
const MAX_SIGHTINGS = 16;
const BOUNDS = {
  id: [0, 2 ** 31, 'a number from 0 up'],
  bearingRad: [-Math.PI, Math.PI, 'in radians, between -3.14 and 3.14'],
  elevationRad: [-Math.PI / 2, Math.PI / 2, 'in radians, between -1.57 and 1.57'],
  rangeM: [0.001, FARTHEST_M, 'a distance in metres, above 0'],
  xM: [-FARTHEST_M, FARTHEST_M, 'a number of metres'],
  yM: [-FARTHEST_M, FARTHEST_M, 'a number of metres'],
  headingRad: [-6.3, 6.3, 'in radians, between -6.28 and 6.28'],
  ageS: [0, 60, 'in seconds, between 0 and 60'],
} as const;

class BadLine extends Error {}

function fieldsOf(value: unknown, what: string): Fields {
  if (typeof value === 'object' && value !== null && !Array.isArray(value)) return value as Fields;
  throw new BadLine(`${what} must be a JSON object`);
}

function numberOf(fields: Fields, key: keyof typeof BOUNDS): number {
  const value = fields[key];
  const [min, max, wanted] = BOUNDS[key];
  if (typeof value === 'number' && value >= min && value <= max) return value;
  throw new BadLine(`"${key}" must be ${wanted}`);
}

const optional = (fields: Fields, key: keyof typeof BOUNDS): number | null =>
  (fields[key] ?? null) === null ? null : numberOf(fields, key);

function listen<Config extends { readonly delayS: number }, Sample>(
  device: SerialContext<Config, Sample>,
  name: string,
  read: (fields: Fields, capturedAtS: number, config: Config) => Sample,
): undefined {
  const isBacklog = watchForBacklog();
  let goodAtS = -Infinity;
  device.onLine((line, atS) => {
    let sample: Sample;
    try {
      const fields = fieldsOf(JSON.parse(line), 'each line');
      sample = read(fields, atS - (optional(fields, 'ageS') ?? device.config.delayS), device.config);
    } catch (error) {
      if (atS - goodAtS < TIMEOUT_S) return;
      device.report(
        error instanceof BadLine
          ? `The ${name} sent a line that cannot be used: ${error.message}.`
          : `The ${name} sends lines that are not JSON: check its script, and that it is set to ${device.baud} baud.`,
      );
      return;
    }
    goodAtS = atS;
    if (!isBacklog(atS)) device.emit(sample);
  });
}

function readFrame({ markers }: Fields, capturedAtS: number, config: TrackerConfig): CameraFrame {
  if (!Array.isArray(markers)) throw new BadLine('"markers" must be a list, empty when none is seen');
  const sightings: Sighting[] = [];
  for (const marker of markers) {
    const fields = fieldsOf(marker, 'each marker');
    const id = numberOf(fields, 'id');
    if (sightings.length === MAX_SIGHTINGS || !config.markers.some((wanted) => wanted.id === id)) continue;
    sightings.push({
      id,
      bearingRad: numberOf(fields, 'bearingRad'),
      elevationRad: optional(fields, 'elevationRad') ?? 0,
      rangeM: numberOf(fields, 'rangeM'),
      clipped: fields.clipped === true,
    });
  }
  return { capturedAtS, sightings };
}

const readPose = (fields: Fields, capturedAtS: number): PositionFix => ({
  kind: 'metres',
  capturedAtS,
  positionM: { x: numberOf(fields, 'xM'), y: numberOf(fields, 'yM') },
  headingRad: optional(fields, 'headingRad'),
});

export const jsonTracker: TrackerDriver = {
  name: 'JSON tracker',
  silenceS: 1,
  hint: 'Its script must be running, and send a line for every picture, even with no marker in it.',
  serial: { baud: BAUD, run: (device) => listen(device, jsonTracker.name, readFrame) },
};

export const jsonPose: PositionDriver = {
  name: 'overhead tracker',
  silenceS: 1,
  hint: 'It may have lost sight of the craft.',
  serial: {
    baud: BAUD,
    run: (device) => listen<PositionSourceConfig, PositionFix>(device, jsonPose.name, readPose),
  },
};
