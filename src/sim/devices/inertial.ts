import { toRad } from '../../control/math/scalar.js';
import type { Vec3 } from '../../control/math/vector.js';
import type { ImuConfig } from '../../hardware/config.js';
import { DelayLine } from './delay-line.js';
import { ImuErrors } from './imu-errors.js';
import type { SimSensorParts } from './parts.js';

const triple = ({ x, y, z }: Vec3): number[] => [x, y, z];

/** What an IMU's sensing elements feel: in the chip's own axes, filtered, with bias and noise. */
export class InertialElements {
  /** Acceleration x, y, z in m/s^2, then turn rate x, y, z in rad/s. */
  readonly reading = new Float64Array(6);
  private readonly felt = new Float64Array(6);
  private readonly filtered = new Float64Array(6);
  private readonly bias: number[];
  /** For the bow, port and the sky: the chip's axis that points that way, or the opposite way. */
  private readonly axes: { readonly index: number; readonly sign: number }[];
  private readonly late = new DelayLine<Vec3>();
  private readonly errors: ImuErrors | null;
  private measuredAtS = -1e9;

  constructor(
    private readonly parts: SimSensorParts,
    { forward, up }: Pick<ImuConfig, 'forward' | 'up'>,
  ) {
    const axisOf = (name: string) => ({
      index: 'xyz'.indexOf(name.charAt(1)),
      sign: name.startsWith('-') ? -1 : 1,
    });
    const bow = axisOf(forward);
    const sky = axisOf(up);
    // In a right-handed set, each axis crossed with the next in x, y, z order gives the third.
    const handed = (sky.index + 1) % 3 === bow.index ? 1 : -1;
    this.axes = [bow, { index: 3 - bow.index - sky.index, sign: handed * bow.sign * sky.sign }, sky];
    this.errors = ImuErrors.of(parts);
    this.bias = [...triple(parts.flaws.accelBiasMps2), ...triple(parts.flaws.gyroBiasRadps)];
  }

  /** Refreshes `reading`. The filter is a lag that trails a steady change by `delayS`. */
  measure(delayS: number): void {
    const { clock, truth, random, flaws } = this.parts;
    const { felt, filtered, reading, bias, errors } = this;
    const hull = truth.inertial();
    const accelMps2 = errors?.askew(hull.accelMps2) ?? hull.accelMps2;
    const gyroRadps = this.withLies(errors?.askew(hull.gyroRadps) ?? hull.gyroRadps);
    this.place(0, accelMps2.x, gyroRadps.x);
    this.place(1, accelMps2.y, gyroRadps.y);
    this.place(2, accelMps2.z, gyroRadps.z);

    const dtS = clock.nowS() - this.measuredAtS;
    this.measuredAtS = clock.nowS();
    const share = dtS / (dtS + delayS);
    for (let i = 0; i < 6; i++) {
      const value = (1 - share) * (filtered[i] ?? 0) + share * (felt[i] ?? 0);
      filtered[i] = value;
      reading[i] =
        value + (bias[i] ?? 0) + random.normal(i < 3 ? flaws.accelNoiseMps2 : flaws.gyroNoiseRadps);
    }
    errors?.spoil(reading, dtS);
  }

  private withLies(trueRadps: Vec3): Vec3 {
    const { clock, lies } = this.parts;
    const radps = this.late.pass(trueRadps, clock.nowS(), lies.get('imu-late'));
    if (lies.size === 0) return radps;
    const factor = lies.get('imu-scaled') ?? 1;
    const yawRadps = factor * radps.z * (lies.has('imu-mirrored') ? -1 : 1);
    return { x: factor * radps.x, y: factor * radps.y, z: yawRadps + toRad(lies.get('imu-offset') ?? 0) };
  }

  private place(bodyAxis: number, accelMps2: number, gyroRadps: number): void {
    const axis = this.axes[bodyAxis];
    if (!axis) return;
    this.felt[axis.index] = axis.sign * accelMps2;
    this.felt[3 + axis.index] = axis.sign * gyroRadps;
  }
}
