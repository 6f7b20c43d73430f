// The built-in camera tracker, as the rest of the program sees it. The real computer runs the capture and the
// detector in a child process; the simulator draws the pictures and runs the same detector in lockstep.
import type { Sighting } from '../control/inputs.js';
import type { Frame } from '../vision/frame.js';

export interface PictureSize {
  readonly widthPx: number;
  readonly heightPx: number;
}

/** From the picture's top left corner. */
export interface PixelPoint {
  readonly xPx: number;
  readonly yPx: number;
}

/** A ray at an angle a from the axis lands focalPx * a * (1 + k1 * a^2 + k2 * a^4) from the centre. */
export interface LensCalibration extends PictureSize {
  readonly focalPx: number;
  readonly centreXPx: number;
  readonly centreYPx: number;
  readonly k1: number;
  readonly k2: number;
}

/** The size is what a device is asked for. A file or a pipe has its own. */
export interface CameraConfig extends PictureSize {
  /** "auto", "pi", or the absolute path of a V4L2 device, a video file or a named pipe. */
  readonly source: string;
  readonly frameHz: number;
  /** A Pi camera's fixed exposure; null leaves it automatic. */
  readonly shutterS: number | null;
  readonly upsideDown: boolean;
  /** A frame's age on arrival, for a source that does not stamp its frames. */
  readonly delayS: number;
  readonly horizontalFovRad: number;
  /** Takes the place of the field of view. */
  readonly lens: LensCalibration | null;
  /** With "ball", the first of `markers` is the ball and any others are tags. */
  readonly marker: 'tag' | 'ball';
  /** As "#rrggbb". */
  readonly ballColour: string;
  readonly markers: readonly { readonly id: number; readonly sizeM: number }[];
}

export interface SeenMarker extends Sighting {
  readonly outline: readonly PixelPoint[];
  /** Where a tag lies and points for a camera that looks straight down; null for a ball. */
  readonly pose: { readonly xM: number; readonly yM: number; readonly headingRad: number } | null;
}

export interface CameraResult extends PictureSize {
  /** Exposure time, on the host's clock. */
  readonly capturedAtS: number;
  readonly markers: readonly SeenMarker[];
}

/** A viewer is sent a preview about this often, and no more often. */
export const PREVIEW_EVERY_S = 1 / 15;

/** The size is that of the whole frame, to which the outlines belong. */
export interface Preview extends PictureSize {
  /** `thumbnailOf` the frame. The cockpit encodes it, so that no encoder is ever loaded beside the detector. */
  readonly picture: Frame;
  readonly markers: readonly SeenMarker[];
}

export type TeachResult = { readonly colour: string } | { readonly refusal: string };

/** What a viewer may do with a camera. */
export interface CameraView {
  /** Sends previews to `viewer`, in place of any earlier one. With null, none are made. */
  preview(viewer: ((preview: Preview) => void) | null): void;
  /** Takes the ball's colour from a point, given as shares of the width and height. `done` is called once. */
  teach(xShare: number, yShare: number, done: (result: TeachResult) => void): void;
}

export interface Camera extends CameraView {
  close(): void;
}

/** Never called from inside the call that opens the camera, nor after its `close`. */
export interface CameraListener {
  /** Names the camera that answered, for `doctor`. */
  found(name: string): void;
  /** One for each frame that is looked at, even with no marker in it. */
  result(result: CameraResult): void;
  /** Why there are no frames, as "cause: fix". The camera keeps trying, and the next result clears it. */
  problem(problem: string): void;
}

export interface Cameras {
  /** `place` tells a simulator which camera to draw for. */
  open(place: 'turret' | 'overhead', config: CameraConfig, listener: CameraListener): Camera;
}
