// From frames to the markers in them. The camera's process, the `camera` command and the simulator all run this.
import { UserError } from '../errors.js';
import type { CameraConfig, SeenMarker, TeachResult } from '../hardware/camera.js';
import {
  type Corners,
  createMarkerFinder,
  type Detection,
  type Frame,
  type Lens,
  lensFromCalibration,
  lensFromFov,
  type MarkerFinder,
  type PictureSize,
  type Pixel,
  rayOf,
  teachColour,
} from '../vision/index.js';

function lensFor(size: PictureSize, { lens, horizontalFovRad }: CameraConfig): Lens {
  if (!lens) return lensFromFov(size, horizontalFovRad);
  const scaled = lensFromCalibration(size, lens);
  if (scaled) return scaled;
  throw new UserError(
    `The picture is ${size.widthPx}x${size.heightPx}, but the lens was measured at ` +
      `${lens.widthPx}x${lens.heightPx}, which is a different shape: ` +
      'run "twinhelm calibrate camera" again, or remove lens from the rig file.',
  );
}

/**
 * A tag's place under a camera that looks down, with x to the picture's right and y to its top. Seen from above,
 * those are right-handed axes, so the heading grows to the left. The heading is that of the tag's top edge.
 */
function poseOf(lens: Lens, { bearingRad, elevationRad, rangeM }: Detection, corners: Corners) {
  // Corners are compared on the table, since the lens may bend the picture.
  const onTable = ({ xPx, yPx }: Pixel) => {
    const ray = rayOf(lens, xPx, yPx);
    return { x: -ray.y / ray.x, y: ray.z / ray.x };
  };
  const [topLeft, topRight] = [onTable(corners[0]), onTable(corners[1])];
  const [bottomRight, bottomLeft] = [onTable(corners[2]), onTable(corners[3])];
  const along = (axis: 'x' | 'y') => topLeft[axis] + topRight[axis] - bottomLeft[axis] - bottomRight[axis];
  const leftward = (axis: 'x' | 'y') => topLeft[axis] + bottomLeft[axis] - topRight[axis] - bottomRight[axis];
  return {
    xM: -rangeM * Math.cos(elevationRad) * Math.sin(bearingRad),
    yM: rangeM * Math.sin(elevationRad),
    // All four sides count: the leftward pair is turned a quarter turn to the right.
    headingRad: Math.atan2(along('y') - leftward('x'), along('x') + leftward('y')),
  };
}

export class MarkerTracker {
  private ballColour: string;
  private optics: { readonly lens: Lens; readonly finders: readonly MarkerFinder[] } | null = null;

  /** With `everyTag`, each whole frame is searched for tags of any id. */
  constructor(
    private readonly config: CameraConfig,
    private readonly everyTag = false,
  ) {
    this.ballColour = config.ballColour;
  }

  /** Throws a UserError if the lens's calibration is not for pictures of this shape. */
  find(frame: Frame): SeenMarker[] {
    if (this.optics?.lens.widthPx !== frame.widthPx || this.optics.lens.heightPx !== frame.heightPx) {
      const lens = lensFor({ widthPx: frame.widthPx, heightPx: frame.heightPx }, this.config);
      this.optics = { lens, finders: this.findersFor(lens) };
    }
    const { lens, finders } = this.optics;
    return finders
      .flatMap((finder) => finder.find(frame))
      .map((detection) => {
        const { corners, ...seen } = detection;
        return { ...seen, pose: corners && poseOf(lens, detection, corners) };
      });
  }

  /** Follows a ball of the colour at this point from now on, unless the colour is refused. */
  teach(frame: Frame, xShare: number, yShare: number): TeachResult {
    if (this.config.marker !== 'ball') {
      return { refusal: 'This camera looks for a tag. To follow a ball, set tracker.marker to "ball".' };
    }
    const teaching = teachColour(frame, xShare * frame.widthPx, yShare * frame.heightPx);
    if ('colour' in teaching) {
      this.ballColour = teaching.colour;
      this.optics = null;
    }
    return teaching;
  }

  private findersFor(lens: Lens): MarkerFinder[] {
    const { everyTag, ballColour: colour } = this;
    const { marker, markers } = this.config;
    if (marker === 'tag') return [createMarkerFinder({ marker, lens, markers, everyTag })];
    const ball = createMarkerFinder({ marker, lens, markers: markers.slice(0, 1), colour });
    const tags = markers.slice(1);
    return tags.length === 0
      ? [ball]
      : [ball, createMarkerFinder({ marker: 'tag', lens, markers: tags, everyTag })];
  }
}
