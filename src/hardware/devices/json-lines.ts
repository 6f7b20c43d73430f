// One JSON object a line, from any tracker that can write to a serial port or a pipe.
import type { CameraFrame, PositionFix, Sighting } from '../../control/inputs.js';
import type { PositionSourceConfig, TrackerConfig } from '../config.js';
import { watchForBacklog } from './backlog.js';
import type { PositionDriver, SerialContext, TrackerDriver } from './driver.js';
import type { PixelBlock } from './optics.js';
import { RangeFinder } from './range-finder.js';

type Fields = Readonly<Partial<Record<string, unknown>>>;

const BAUD = 115200;
// A script may print a stray message between good lines, and that is no fault.
const TIMEOUT_S = 0.3;
// Beyond any pond, and far short of what would overflow the controller's sums.
const FARTHEST_M = 1e7;
const MAX_SIGHTINGS = 16;
const MAX_PX = 100_000;
const PLACE_PX = [0, MAX_PX, 'a number of pixels, from 0 up'] as const;
const SIZE_PX = [1, MAX_PX, 'a number of pixels, from 1 up'] as const;
const BOUNDS = {
  id: [0, 2 ** 31, 'a number from 0 up'],
  bearingRad: [-Math.PI, Math.PI, 'in radians, between -3.14 and 3.14'],
  elevationRad: [-Math.PI / 2, Math.PI / 2, 'in radians, between -1.57 and 1.57'],
  rangeM: [0.001, FARTHEST_M, 'a distance in metres, above 0'],
  xPx: PLACE_PX,
  yPx: PLACE_PX,
  widthPx: SIZE_PX,
  heightPx: SIZE_PX,
  pictureWidthPx: SIZE_PX,
  pictureHeightPx: SIZE_PX,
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
  read: (fields: Fields, capturedAtS: number) => Sample,
): undefined {
  const isBacklog = watchForBacklog();
  let goodAtS = -Infinity;
  device.onLine((line, atS) => {
    let sample: Sample;
    try {
      const fields = fieldsOf(JSON.parse(line), 'each line');
      sample = read(fields, atS - (optional(fields, 'ageS') ?? device.config.delayS));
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

const readSighting = (fields: Fields): Sighting => ({
  id: numberOf(fields, 'id'),
  bearingRad: numberOf(fields, 'bearingRad'),
  elevationRad: optional(fields, 'elevationRad') ?? 0,
  rangeM: numberOf(fields, 'rangeM'),
  clipped: fields.clipped === true,
});

const readBlock = (fields: Fields): PixelBlock => ({
  id: numberOf(fields, 'id'),
  xPx: numberOf(fields, 'xPx'),
  yPx: numberOf(fields, 'yPx'),
  widthPx: numberOf(fields, 'widthPx'),
  heightPx: numberOf(fields, 'heightPx'),
});

/** A script that gives its own range may send pixels besides, which are then ignored like any other key. */
const isBox = (fields: Fields): boolean => 'widthPx' in fields && !('rangeM' in fields);

function frameReader(config: TrackerConfig): (line: Fields, capturedAtS: number) => CameraFrame {
  let ranges: RangeFinder | undefined;
  return (line, capturedAtS) => {
    if (!Array.isArray(line.markers)) throw new BadLine('"markers" must be a list, empty when none is seen');
    const markers = line.markers
      .map((marker) => fieldsOf(marker, 'each marker'))
      .filter((fields) => config.markers.some(({ id }) => id === numberOf(fields, 'id')))
      .slice(0, MAX_SIGHTINGS);
    const sightings = markers.filter((fields) => !isBox(fields)).map(readSighting);
    const blocks = markers.filter(isBox).map(readBlock);
    if (blocks.length === 0) return { capturedAtS, sightings };

    const widthPx = numberOf(line, 'pictureWidthPx');
    const heightPx = numberOf(line, 'pictureHeightPx');
    if (
      blocks.some(
        (box) => Math.max(box.xPx, box.widthPx) > widthPx || Math.max(box.yPx, box.heightPx) > heightPx,
      )
    )
      throw new BadLine('each box must lie inside "pictureWidthPx" and "pictureHeightPx"');
    if (ranges?.picture.widthPx !== widthPx || ranges.picture.heightPx !== heightPx)
      ranges = new RangeFinder({ widthPx, heightPx }, config);
    return { capturedAtS, sightings: [...sightings, ...ranges.sightingsOf(blocks, capturedAtS)] };
  };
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
  serial: { baud: BAUD, run: (device) => listen(device, jsonTracker.name, frameReader(device.config)) },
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
