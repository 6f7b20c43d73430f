import { addScaled3, scale3 } from '../../control/math/space.js';
import type { Vec3 } from '../../control/math/vector.js';
import type { CameraConfig } from '../../hardware/camera.js';
import type { Optics } from '../picture/projection.js';
import { overheadScene, turretStage } from '../picture/stage.js';
import type { Outlook } from '../world/outlook.js';
import type { CraftAsBuilt } from '../world/setting.js';
import { CameraLies } from './camera-lies.js';
import { DelayLine } from './delay-line.js';
import { Light } from './light.js';
import type { SimSensorParts } from './parts.js';
import type { CameraSubject } from './picture-camera.js';
import { PositionLies } from './position-lies.js';

/** The overhead camera hangs as high as it can while the tag is still sure to be found: its side is this long. */
const OVERHEAD_TAG_PX = 24;
// For an angle a, a pinhole's radius is a + a^3 / 3, and the barrel takes its own share of a^3 from that.
const PINHOLE_K1 = 1 / 3;

/** A rig with a calibrated lens is taken to have that lens, as nearly as the simulated one can match it. */
function opticsOf({ widthPx, heightPx, horizontalFovRad, lens }: CameraConfig, barrel: number): Optics {
  if (!lens) return { widthPx, heightPx, focalPx: widthPx / 2 / Math.tan(horizontalFovRad / 2), barrel };
  const scale = widthPx / lens.widthPx;
  return {
    widthPx,
    heightPx,
    focalPx: lens.focalPx * scale,
    barrel: Math.max(0, PINHOLE_K1 - lens.k1),
    centre: { xPx: lens.centreXPx * scale, yPx: lens.centreYPx * scale },
  };
}

export function turretSubject(
  parts: SimSensorParts,
  config: CameraConfig,
  rig: CraftAsBuilt,
  outlook: () => Outlook,
): CameraSubject {
  const { clock, flaws, lies } = parts;
  const sceneOf = turretStage(rig);
  const light = new Light(parts);
  const cameraLies = new CameraLies(parts, false);
  const late = new DelayLine<Outlook>();
  return {
    ...config,
    optics: opticsOf(config, flaws.barrel),
    delayS: flaws.cameraDelayS,
    isFrozen: () => lies.has('camera-frozen'),
    scene(fault) {
      const seen = late.pass(outlook(), clock.nowS(), lies.get('camera-late'));
      const { turnRad, rangeFactor } = cameraLies.errors();
      const { ahead, left } = seen.viewpoint;
      // A marker is seen farther to the left by a lens that is turned to the right.
      const turned = (from: Vec3, toward: Vec3) =>
        addScaled3(scale3(from, Math.cos(turnRad)), toward, Math.sin(turnRad));
      const viewpoint = {
        ...seen.viewpoint,
        ahead: turned(ahead, scale3(left, -1)),
        left: scale3(turned(left, ahead), lies.has('camera-mirrored') ? -1 : 1),
      };
      const look = light.look();
      const shrink = rangeFactor * (fault === 'halved' ? 2 : 1);
      const markers = look && fault !== 'blind' ? seen.markers : [];
      return sceneOf(
        {
          ...seen,
          viewpoint,
          markers: markers.map((marker) => ({ ...marker, sizeM: marker.sizeM / shrink })),
        },
        look?.sizeFactor,
      );
    },
  };
}

export function overheadSubject(parts: SimSensorParts, config: CameraConfig): CameraSubject {
  const optics = opticsOf(config, parts.flaws.barrel);
  const [tag] = config.markers;
  const heightM = (optics.focalPx * (tag?.sizeM ?? 1)) / OVERHEAD_TAG_PX;
  const lies = new PositionLies(parts);
  return {
    ...config,
    optics,
    isFrozen: () => false,
    // The position source's lies move the craft in the picture.
    scene: (fault) =>
      overheadScene(
        lies.report((pose) => pose),
        heightM,
        fault === 'no-fix' ? undefined : tag,
        parts.clock.nowS(),
      ),
  };
}
