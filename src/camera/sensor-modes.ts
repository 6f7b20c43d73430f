// A Pi camera's sensor has several modes. Left to choose, rpicam-vid takes a small one that sees under half the view.
import type { CameraConfig } from '../hardware/camera.js';
import type { PictureSize } from '../vision/index.js';

interface SensorMode extends PictureSize {
  readonly maxHz: number;
  /** How much of the sensor it sees. */
  readonly cropPixels: number;
}

export interface PiSensor {
  /** As "imx219"; null if the listing could not be read. */
  readonly name: string | null;
  readonly modes: readonly SensorMode[];
}

// A Module 2's whole view, and nearest to a Module 3's.
const USUAL_MODE = '1640:1232';

/** The first camera in the output of `rpicam-vid --list-cameras`. */
export function parseCameraList(text: string): PiSensor {
  const [, first = ''] = text.split(/^\d{1,2} : /m);
  const modes = first.matchAll(/(\d{1,5})x(\d{1,5}) +\[([\d.]{1,9}) fps - \(\d+, \d+\)\/(\d+)x(\d+) crop\]/g);
  return {
    name: /^\w{1,40}/.exec(first)?.[0] ?? null,
    modes: [...modes].map(([, width, height, hz, cropWidth, cropHeight]) => ({
      widthPx: Number(width),
      heightPx: Number(height),
      maxHz: Number(hz),
      cropPixels: Number(cropWidth) * Number(cropHeight),
    })),
  };
}

/** As `--mode` takes it: of the modes that are quick enough, the smallest with the widest view. */
export function chooseMode({ modes }: PiSensor, { frameHz }: Pick<CameraConfig, 'frameHz'>): string {
  const neededHz = Math.min(frameHz, Math.max(...modes.map(({ maxHz }) => maxHz)));
  const [best] = modes
    .filter(({ maxHz }) => maxHz >= neededHz)
    .sort((a, b) => b.cropPixels - a.cropPixels || a.widthPx - b.widthPx);
  return best ? `${best.widthPx}:${best.heightPx}` : USUAL_MODE;
}
