import { clamp } from '../../control/math/scalar.js';
import { length, type Vec2 } from '../../control/math/vector.js';
import type { CraftConfig, Drag } from '../../control/config.js';
import { offsetFrom, type Solid } from './scenery.js';
import { STEP_S } from './step.js';

// A foam or plastic hull against a hard edge is a damped spring. These are guesses.
const CONTACT_S = 0.05;
const CONTACT_RADPS = Math.PI / CONTACT_S;
const CONTACT_DAMPING = 0.4;
const CONTACT_FRICTION = 0.2;

/** The drag at a speed. It is capped so that one step can stop a very light body, but never reverse it. */
const dragAt = ({ linear, quadratic }: Drag, speed: number, inertia: number): number =>
  Math.min(linear + quadratic * Math.abs(speed), inertia / STEP_S) * speed;

/** A rigid body that slides and turns in a plane. Its fields are in world axes, and change in place for speed. */
export class Hull {
  xM = 0;
  yM = 0;
  /** Not wrapped. */
  headingRad = 0;
  vxMps = 0;
  vyMps = 0;
  yawRateRadps = 0;
  axMps2 = 0;
  ayMps2 = 0;
  touching = false;
  collisions = 0;
  /** The highest speed at which it has met anything. */
  hardestHitMps = 0;
  /** It collides as the solid disc that has its mass and inertia. */
  readonly radiusM: number;

  // Solids are left alone until the hull has gone far enough to reach the nearest.
  private clearM = 0;

  constructor(
    private readonly craft: CraftConfig,
    private readonly solids: readonly Solid[],
  ) {
    this.radiusM = Math.sqrt((2 * craft.inertiaKgm2) / craft.massKg);
  }

  place(positionM: Vec2, headingRad: number): void {
    this.xM = positionM.x;
    this.yM = positionM.y;
    this.headingRad = headingRad;
    this.vxMps = this.vyMps = this.yawRateRadps = this.clearM = 0;
  }

  step(thrustN: number, torqueNm: number, currentMps: Vec2): void {
    const { massKg, inertiaKgm2, surgeDrag, swayDrag, yawDrag } = this.craft;
    const cos = Math.cos(this.headingRad);
    const sin = Math.sin(this.headingRad);
    const flowX = this.vxMps - currentMps.x;
    const flowY = this.vyMps - currentMps.y;
    const aheadN = thrustN - dragAt(surgeDrag, flowX * cos + flowY * sin, massKg);
    const leftN = -dragAt(swayDrag, flowY * cos - flowX * sin, massKg);
    this.axMps2 = (aheadN * cos - leftN * sin) / massKg;
    this.ayMps2 = (aheadN * sin + leftN * cos) / massKg;
    this.yawRateRadps +=
      ((torqueNm - dragAt(yawDrag, this.yawRateRadps, inertiaKgm2)) / inertiaKgm2) * STEP_S;
    if (this.clearM <= 0) this.meetSolids();
    this.move();
  }

  /** A step in which a hand or a snag brings the hull to rest, and keeps it there. */
  stepHeld(): void {
    const slowing = Math.abs(this.vxMps) + Math.abs(this.vyMps) + Math.abs(this.yawRateRadps) > 1e-6;
    const stopS = slowing ? 0.25 : STEP_S;
    this.axMps2 = -this.vxMps / stopS;
    this.ayMps2 = -this.vyMps / stopS;
    this.yawRateRadps *= 1 - STEP_S / stopS;
    this.move();
  }

  private move(): void {
    this.vxMps += this.axMps2 * STEP_S;
    this.vyMps += this.ayMps2 * STEP_S;
    this.xM += this.vxMps * STEP_S;
    this.yM += this.vyMps * STEP_S;
    this.headingRad += this.yawRateRadps * STEP_S;
    this.clearM -= (Math.abs(this.vxMps) + Math.abs(this.vyMps)) * STEP_S;
  }

  private meetSolids(): void {
    this.clearM = Infinity;
    for (const solid of this.solids) {
      const offsetM = offsetFrom(solid, this.xM, this.yM);
      const distanceM = length(offsetM);
      const gapM = distanceM - solid.radiusM - this.radiusM;
      this.clearM = Math.min(this.clearM, gapM);
      if (gapM < 0 && distanceM > 0) this.bounce(offsetM.x / distanceM, offsetM.y / distanceM, -gapM);
    }
    if (this.clearM < 0 && !this.touching) this.collisions++;
    this.touching = this.clearM < 0;
  }

  /** (outX, outY) points from the solid to the hull's centre. */
  private bounce(outX: number, outY: number, depthM: number): void {
    const closingMps = -(this.vxMps * outX + this.vyMps * outY);
    this.hardestHitMps = Math.max(this.hardestHitMps, closingMps);
    const pushMps2 = Math.max(0, CONTACT_RADPS * (CONTACT_RADPS * depthM + 2 * CONTACT_DAMPING * closingMps));
    // Friction acts at the rim, so a glancing blow spins the hull.
    const slipMps = this.vyMps * outX - this.vxMps * outY - this.yawRateRadps * this.radiusM;
    const gripMps2 = CONTACT_FRICTION * pushMps2;
    const rubMps2 = clamp(-slipMps * CONTACT_RADPS, -gripMps2, gripMps2);
    this.axMps2 += pushMps2 * outX - rubMps2 * outY;
    this.ayMps2 += pushMps2 * outY + rubMps2 * outX;
    this.yawRateRadps -= ((2 * rubMps2) / this.radiusM) * STEP_S;
  }
}
