import { wrapAngle } from '../../control/math/scalar.js';
import { add } from '../../control/math/vector.js';
import type { PositionSourceConfig, TrackerConfig } from '../../hardware/config.js';
import { Camera } from './camera.js';
import type { SensorFault, SimSensor } from './faults.js';
import type { Blob } from './lens.js';
import { type SimSensorParts, everyWithRandomPhase, randomBytes } from './parts.js';
import { PositionLies } from './position-lies.js';
import type { SerialCable } from './serial-cable.js';

const PICTURE = { widthPx: 320, heightPx: 240 };
const LINES_PER_S = 30;

const rounded = (value: number): number => Math.round(value * 1e4) / 1e4;

const boxesOf = (blobs: readonly Blob[]) => ({
  pictureWidthPx: PICTURE.widthPx,
  pictureHeightPx: PICTURE.heightPx,
  markers: blobs.map(({ id, xPx, yPx, widthPx, heightPx }) => ({ id, xPx, yPx, widthPx, heightPx })),
});

/** A camera with a script of its own, as an OpenMV, which turns its blobs into angles and ranges, or sends them as they are. */
export function simJsonTracker(parts: SimSensorParts, config: TrackerConfig, cable: SerialCable): SimSensor {
  const focalPx = PICTURE.widthPx / 2 / Math.tan(config.horizontalFovRad / 2);

  function markersOf({ id, xPx, yPx, widthPx, heightPx }: Blob) {
    const sizeM = config.markers.find((marker) => marker.id === id)?.sizeM;
    if (sizeM === undefined) return [];
    const left = (PICTURE.widthPx / 2 - xPx) / focalPx;
    const up = (PICTURE.heightPx / 2 - yPx) / focalPx;
    // Off the axis, a flat picture stretches a marker.
    const stretch = Math.sqrt(1 + left * left + up * up);
    const sizePx = (widthPx / Math.sqrt(1 + left * left) + heightPx / Math.sqrt(1 + up * up)) / 2 / stretch;
    const clipped =
      Math.abs(left) * focalPx + widthPx / 2 > PICTURE.widthPx / 2 - 1 ||
      Math.abs(up) * focalPx + heightPx / 2 > PICTURE.heightPx / 2 - 1;
    const rangeM = sizeM * Math.sqrt((focalPx / sizePx) ** 2 + 1 / 4);
    return {
      id,
      bearingRad: rounded(Math.atan(left)),
      elevationRad: rounded(Math.asin(up / stretch)),
      rangeM: rounded(
        parts.lies.get('camera-steady-range') ?? rangeM * (parts.lies.get('camera-scaled') ?? 1),
      ),
      ...(clipped && { clipped }),
    };
  }

  const camera: Camera = new Camera(
    parts,
    { ...PICTURE, horizontalFovRad: config.horizontalFovRad },
    LINES_PER_S,
    {
      reportsRange: !parts.flaws.sendsBoxes,
      exposed({ readableAtS, blobs }) {
        const found = parts.flaws.sendsBoxes ? boxesOf(blobs) : { markers: blobs.flatMap(markersOf) };
        const line = JSON.stringify({ ...found, ageS: parts.flaws.cameraDelayS });
        parts.clock.at(readableAtS, () => cable.send([...camera.spoil([...Buffer.from(line)]), 0x0a]));
      },
    },
  );
  return { setFault: (fault) => (camera.fault = fault), close: camera.close };
}

/** A camera on the ceiling. While it has lost the craft it says nothing. */
export function simOverheadCamera(
  parts: SimSensorParts,
  { delayS }: PositionSourceConfig,
  cable: SerialCable,
): SimSensor {
  const { clock, random, flaws } = parts;
  const lies = new PositionLies(parts);
  let fault: SensorFault | null = null;
  const close = everyWithRandomPhase(parts, 1 / LINES_PER_S, () => {
    if (fault === 'stopped' || fault === 'no-fix') return;
    const { positionM, headingRad } = lies.report((pose) => ({
      positionM: add(pose.positionM, {
        x: random.normal(flaws.poseNoiseM),
        y: random.normal(flaws.poseNoiseM),
      }),
      velocityMps: pose.velocityMps,
      headingRad: pose.headingRad + random.normal(flaws.poseNoiseRad),
    }));
    const line = JSON.stringify({
      xM: rounded(positionM.x),
      yM: rounded(positionM.y),
      headingRad: flaws.poseHasHeading ? rounded(wrapAngle(headingRad)) : undefined,
      ageS: delayS,
    });
    clock.after(delayS, () => {
      if (fault === 'garbage') cable.send(randomBytes(random, line.length));
      else cable.sendText(`${line}\n`);
    });
  });
  return { setFault: (next) => (fault = next), close };
}
