import type { CameraFrame, Sighting } from '../../control/inputs.js';
import { toRad, TURN_RAD } from '../../control/math/scalar.js';
import { type CameraView, type Preview, PREVIEW_EVERY_S, type SeenMarker } from '../../hardware/camera.js';
import { thumbnailOf } from '../../vision/index.js';
import { Random } from '../random.js';
import type { CraftAsBuilt } from '../world/setting.js';
import type { World } from '../world/world.js';
import { Projection, type Optics } from './projection.js';
import { Renderer } from './renderer.js';
import { turretStage } from './stage.js';

const PICTURE = { widthPx: 320, heightPx: 240 };
const USUAL_FOV_RAD = toRad(60);
/** A report older than this no longer says where the marker is in the picture. */
const REPORT_LASTS_S = 0.25;
const RING_POINTS = 24;

/**
 * What the turret would see, for a craft whose tracker sends no picture, with that tracker's last report drawn in.
 * It only looks at the world, and goes by the wall clock, so it changes no result and costs no more at a high speed.
 */
export class TurretView implements Pick<CameraView, 'preview'> {
  private readonly optics: Optics;
  private report: CameraFrame | undefined;
  private timer: NodeJS.Timeout | undefined;

  constructor(
    private readonly rig: CraftAsBuilt,
    private readonly world: World,
  ) {
    const fovRad = rig.hardware.tracker?.horizontalFovRad ?? USUAL_FOV_RAD;
    this.optics = { ...PICTURE, focalPx: PICTURE.widthPx / 2 / Math.tan(fovRad / 2), barrel: 0 };
  }

  /** Takes the frames that the controller has just been given. */
  hear(frames: readonly CameraFrame[]): void {
    this.report = frames.at(-1) ?? this.report;
  }

  preview(viewer: ((preview: Preview) => void) | null): void {
    clearInterval(this.timer);
    if (!viewer) return;
    const renderer = new Renderer(this.optics, new Random(1));
    const sceneOf = turretStage(this.rig);
    this.timer = setInterval(() => {
      const outlook = this.world.outlook();
      const { report } = this;
      const sightings = report && outlook.timeS - report.capturedAtS < REPORT_LASTS_S ? report.sightings : [];
      const picture = thumbnailOf(renderer.draw(sceneOf(outlook)));
      viewer({ ...PICTURE, picture, markers: sightings.map((sighting) => this.ringed(sighting)) });
    }, 1000 * PREVIEW_EVERY_S).unref();
  }

  private ringed(sighting: Sighting): SeenMarker {
    const { id, bearingRad, elevationRad, rangeM } = sighting;
    const sizeM = this.rig.hardware.tracker?.markers.find((marker) => marker.id === id)?.sizeM ?? 0;
    const radiusRad = Math.atan2(sizeM / 2, rangeM);
    const projection = new Projection(this.optics);
    const outline = Array.from({ length: RING_POINTS }, (_, point) => {
      const turnRad = (point * TURN_RAD) / RING_POINTS;
      const leftRad = bearingRad + radiusRad * Math.cos(turnRad);
      const upRad = elevationRad + radiusRad * Math.sin(turnRad);
      return projection.pixelOf({ x: Math.cos(leftRad), y: Math.sin(leftRad), z: Math.tan(upRad) });
    });
    return { ...sighting, outline, pose: null };
  }
}
