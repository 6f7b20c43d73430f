// Pairs each compass reading with how far the gyro says that the craft has turned, and how it leans.
import type { CompassSample, ImuSample } from '../../control/inputs.js';
import { toRad, TURN_RAD } from '../../control/math/scalar.js';
import {
  addScaled3,
  blend3,
  cross3,
  dot3,
  length3,
  scale3,
  subtract3,
  unit3,
  ZERO3,
} from '../../control/math/space.js';
import type { Vec3 } from '../../control/math/vector.js';

export interface CirclePoint {
  /** In the compass's own axes, with no calibration. */
  readonly fieldUt: Vec3;
  /** From the start, left positive. */
  readonly turnRad: number;
  /** How far the sky's direction has moved since the start, in the IMU's own axes. */
  readonly leanRad: Vec3;
}

// A hand jerks the accelerometer about, so gravity corrects the lean only slowly.
const LEAN_LAG_S = 3;
const MAX_LEAN_RAD = toRad(12);
// Far longer than any link leaves between two samples.
const MAX_GAP_S = 0.2;

export class CircleRecorder {
  readonly points: CirclePoint[] = [];
  turnRad = 0;
  hasGap = false;
  private readonly restUp: Vec3;
  private up: Vec3;
  /** The accelerometer's bias sets gravity off the axis of the turn, and `up` then trails it. That is no lean. */
  private shortfall = ZERO3;
  private rateRadps = 0;
  private fieldAtS: number;

  /** `rest` is the IMU's mean reading while the craft was level and still, up to `untilS`. */
  constructor(
    private readonly rest: Omit<ImuSample, 'capturedAtS'>,
    public untilS: number,
  ) {
    this.up = this.restUp = unit3(rest.accelMps2);
    this.fieldAtS = untilS;
  }

  get circles(): number {
    return Math.abs(this.turnRad) / TURN_RAD;
  }

  /** Samples that were given before are passed over. */
  add(motion: readonly ImuSample[], fields: readonly CompassSample[]): void {
    for (const { capturedAtS, gyroRadps, accelMps2 } of motion) {
      const dtS = capturedAtS - this.untilS;
      if (dtS <= 0) continue;
      this.hasGap ||= dtS > MAX_GAP_S;
      this.untilS = capturedAtS;
      const turning = subtract3(gyroRadps, this.rest.gyroRadps);
      const carried = addScaled3(this.up, cross3(this.up, turning), dtS);
      const felt = scale3(accelMps2, 1 / length3(this.rest.accelMps2));
      this.up = unit3(blend3(carried, felt, dtS / LEAN_LAG_S));
      this.shortfall = blend3(this.shortfall, subtract3(felt, this.up), dtS / LEAN_LAG_S);
      this.rateRadps = dot3(turning, this.up);
      this.turnRad += this.rateRadps * dtS;
    }
    const leanRad = subtract3(addScaled3(this.up, this.shortfall, 1), this.restUp);
    for (const { capturedAtS, fieldUt } of fields) {
      if (capturedAtS <= this.fieldAtS) continue;
      this.fieldAtS = capturedAtS;
      const turnRad = this.turnRad + this.rateRadps * (capturedAtS - this.untilS);
      if (length3(leanRad) < MAX_LEAN_RAD) this.points.push({ fieldUt, turnRad, leanRad });
    }
  }
}
