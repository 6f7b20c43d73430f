import type { Cameras } from '../../hardware/camera.js';
import type { Clock } from '../../hardware/host.js';
import type { CraftAsBuilt } from '../world/setting.js';
import type { World } from '../world/world.js';
import { overheadSubject, turretSubject } from './camera-subjects.js';
import { PictureCamera } from './picture-camera.js';
import type { SimSensors } from './sim-sensors.js';

/** Fits the built-in cameras that the craft has, and returns them as the computer finds them. */
export function fitPictureCameras(
  rig: CraftAsBuilt,
  world: World,
  sensors: SimSensors,
  clock: Clock,
): Cameras {
  const { tracker, position } = rig.hardware;
  const turret = tracker?.connection;
  const overhead = position?.connection;
  const fitted = {
    turret:
      turret?.kind === 'camera' &&
      sensors.fit(
        'camera',
        (parts) =>
          new PictureCamera(
            parts,
            turretSubject(parts, turret.camera, rig, () => world.outlook()),
          ),
      ),
    overhead:
      overhead?.kind === 'camera' &&
      sensors.fit('position', (parts) => new PictureCamera(parts, overheadSubject(parts, overhead.camera))),
  };
  return {
    open(place, config, listener) {
      const camera = fitted[place];
      if (camera) return camera.open(config, listener);
      const close = clock.after(0, () =>
        listener.problem('No camera was found: the simulated craft was built without one.'),
      );
      return {
        close,
        preview: () => undefined,
        teach: (_x, _y, done) => done({ refusal: 'There is no camera.' }),
      };
    },
  };
}
