import { TURN_RAD } from '../../control/math/scalar.js';
import type { Vec3 } from '../../control/math/vector.js';
import type { Random } from '../random.js';
import { afterPitch, afterRoll, afterYaw } from '../world/axes.js';
import type { SimSensorParts } from './parts.js';

// A guess at how long a chip in a closed hull takes to warm up.
const WARM_UP_S = 100;
// A small propeller at 7,800 rpm.
const FULL_SPEED_HZ = 130;

/** A unit vector, with every direction as likely as any other. */
function anyDirection(random: Random): Vec3 {
  const z = random.between(-1, 1);
  const angleRad = random.between(0, TURN_RAD);
  const across = Math.sqrt(1 - z * z);
  return { x: across * Math.cos(angleRad), y: across * Math.sin(angleRad), z };
}

/** The errors of a cheap IMU that is stuck to a hull beside two motors. Six values are as in `InertialElements`. */
export class ImuErrors {
  private readonly askewRad: Vec3;
  private readonly scales: number[];
  /** The accelerometer's offset, then the gyro's drift once it is warm. */
  private readonly offsets: number[];
  private readonly motors: { angleRad: number; readonly phasesRad: readonly number[] }[];

  /** Null for an IMU that has none of them. */
  static of(parts: SimSensorParts): ImuErrors | null {
    const { imuScaleShare, imuAskewRad, gyroDriftRadps, accelOffsetMps2, vibrationMps2, vibrationRadps } =
      parts.flaws;
    const sizes = [
      imuScaleShare,
      imuAskewRad,
      gyroDriftRadps,
      accelOffsetMps2,
      vibrationMps2,
      vibrationRadps,
    ];
    return sizes.some(Boolean) ? new ImuErrors(parts) : null;
  }

  private constructor(private readonly parts: SimSensorParts) {
    const { flaws } = parts;
    const random = parts.random.fork('errors');
    const eitherWay = (size: number) => (random.chance(0.5) ? size : -size);
    const sized = ({ x, y, z }: Vec3, size: number) => ({ x: x * size, y: y * size, z: z * size });
    const six = (draw: () => number) => Array.from({ length: 6 }, draw);
    this.askewRad = sized(anyDirection(random), flaws.imuAskewRad);
    this.scales = six(() => 1 + eitherWay(flaws.imuScaleShare));
    const { x, y, z } = sized(anyDirection(random), flaws.accelOffsetMps2);
    this.offsets = [x, y, z, ...[0, 1, 2].map(() => eitherWay(flaws.gyroDriftRadps))];
    this.motors = [0, 1].map(() => ({ angleRad: 0, phasesRad: six(() => random.between(0, TURN_RAD)) }));
  }

  /** A vector in the hull's axes, as a chip that is not quite square to them feels it. */
  askew(v: Vec3): Vec3 {
    const { x, y, z } = this.askewRad;
    return afterRoll(afterPitch(afterYaw(v, z), y), x);
  }

  /** Changes a reading in place. The vibration is what gets through the chip's filter, and may alias. */
  spoil(reading: Float64Array, dtS: number): void {
    const { clock, truth, flaws } = this.parts;
    const warm = 1 - Math.exp(-clock.nowS() / WARM_UP_S);
    for (let i = 0; i < 6; i++) {
      reading[i] = (reading[i] ?? 0) * (this.scales[i] ?? 1) + (this.offsets[i] ?? 0) * (i < 3 ? 1 : warm);
    }
    const speeds = truth.motorSpeeds?.() ?? [];
    this.motors.forEach((motor, index) => {
      const speed = speeds[index] ?? 0;
      if (speed === 0) return;
      motor.angleRad = (motor.angleRad + TURN_RAD * FULL_SPEED_HZ * speed * dtS) % TURN_RAD;
      motor.phasesRad.forEach((phaseRad, i) => {
        const amplitude = speed * (i < 3 ? flaws.vibrationMps2 : flaws.vibrationRadps);
        reading[i] = (reading[i] ?? 0) + amplitude * Math.sin(motor.angleRad + phaseRad);
      });
    });
  }
}
