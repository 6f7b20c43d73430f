import { toDeg } from '../../control/math/scalar.js';
import type { Rig } from '../../runtime/types.js';
import { SimClock } from '../../sim/clock.js';
import { figureOfEight } from '../../sim/world/routes.js';
import { markerAt } from '../../sim/world/setting.js';
import { World } from '../../sim/world/world.js';
import type { Unobench } from '../unobench/index.js';

// A Pixy2's picture.
const [WIDTH_PX, HEIGHT_PX] = [316, 208];

/** The simulator's hull on the emulated Uno's pins and sensors, with the marker of the `follow` scenario. */
export class Pond {
  readonly world: World;
  private readonly clock = new SimClock();
  private readonly focalPx: number;
  private pulsesSeen = 0;

  constructor(
    private readonly bench: Unobench,
    rig: Rig,
  ) {
    const { follow, craft, camera } = rig.control;
    const startM = { x: 2 * follow.standoffM, y: 0 };
    const route = figureOfEight(startM, 0, 4 * follow.standoffM, 0.4 * craft.maxSpeedMps);
    this.world = new World(this.clock, rig, { markers: [{ ...markerAt(rig, startM), route }], moored: true });
    this.focalPx = WIDTH_PX / 2 / Math.tan((camera?.horizontalFovRad ?? NaN) / 2);
  }

  /** Takes the new pulses, and tells the sensors what came of them. Gives the emulated time in ms. */
  update(): Promise<number> {
    const { bench, world } = this;
    for (const { pin, widthUs, timeMs } of bench.pulses.slice(this.pulsesSeen)) {
      this.clock.advanceTo(timeMs / 1e3);
      world.pulse(pin, widthUs);
    }
    this.pulsesSeen = bench.pulses.length;
    const { gyroRadps, accelMps2 } = world.inertial();
    return bench.send(
      `gyro ${toDeg(gyroRadps.z).toFixed(3)}`,
      `accel ${accelMps2.x.toFixed(3)} ${accelMps2.y.toFixed(3)}`,
      ['blocks', ...this.blocks()].join(' '),
    );
  }

  private blocks(): number[] {
    return this.world.view().flatMap(({ id, key, offsetM: { x, y, z }, sizeM }) => {
      const pxPerM = this.focalPx / x;
      const [xPx, yPx] = [WIDTH_PX / 2 - y * pxPerM, HEIGHT_PX / 2 - z * pxPerM];
      const isInPicture = x > sizeM && xPx > 0 && xPx < WIDTH_PX - 1 && yPx > 0 && yPx < HEIGHT_PX - 1;
      return isInPicture ? [id, xPx, yPx, sizeM * pxPerM, sizeM * pxPerM, key].map(Math.round) : [];
    });
  }
}
