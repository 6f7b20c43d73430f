// Gravity says how far the bow was lifted, and the gyro must agree.
import type { ImuSample } from '../../control/inputs.js';
import { addScaled3, cross3, dot3, length3, subtract3, ZERO3 } from '../../control/math/space.js';
import type { Vec3 } from '../../control/math/vector.js';
import { mean3 } from '../statistics.js';

// Far longer than any link leaves between two samples.
const MAX_GAP_S = 0.1;

/** Adds up the gyro's turn, in the chip's axes, from a pose at rest. */
export class TurnIntegrator {
  private turnRad = ZERO3;
  private readonly history: { readonly atS: number; readonly turnRad: Vec3 }[] = [];
  private hasGap = false;

  constructor(
    private readonly rest: Omit<ImuSample, 'capturedAtS'>,
    private lastS: number,
  ) {}

  get untilS(): number {
    return this.lastS;
  }

  add(samples: readonly ImuSample[]): void {
    for (const { capturedAtS, gyroRadps } of samples) {
      const dtS = capturedAtS - this.lastS;
      if (dtS <= 0) continue;
      this.hasGap ||= dtS > MAX_GAP_S;
      this.turnRad = addScaled3(this.turnRad, subtract3(gyroRadps, this.rest.gyroRadps), dtS);
      this.lastS = capturedAtS;
      this.history.push({ atS: capturedAtS, turnRad: this.turnRad });
    }
  }

  /** The gyro's turn over gravity's, given the mean force since `sinceS`. Null if samples were missed. */
  scale(forceMps2: Vec3, sinceS: number): number | null {
    if (this.hasGap) return null;
    const [now, was] = [forceMps2, this.rest.accelMps2];
    // Seen from the chip, gravity turns the other way, so the chip's own axis is now x was.
    const axis = cross3(now, was);
    const tiltRad = Math.atan2(length3(axis), dot3(now, was));
    const turnRad = mean3(this.history.filter(({ atS }) => atS >= sinceS).map((point) => point.turnRad));
    return dot3(turnRad, axis) / length3(axis) / tiltRad;
  }
}

/** What is wrong with a gyro of this scale; null if nothing. The accelerometer's own errors can reach a tenth. */
export function gyroScaleProblem(scale: number): string | null {
  if (scale > 0.8 && scale < 1.25) return null;
  const fault = scale < 0 ? 'turned the wrong way' : `read ${scale.toFixed(2)} times the true turn`;
  return (
    `The gyro ${fault} as the bow was lifted, so the craft would steer and aim wrongly. ` +
    'Check imu.type, and run `twinhelm calibrate imu` again with one smooth lift. ' +
    'If you get the same result, replace the IMU.'
  );
}
