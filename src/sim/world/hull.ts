import { clamp } from '../../control/math/scalar.js';
import { length, ZERO, type Vec2 } from '../../control/math/vector.js';
import type { CraftConfig, Drag } from '../../control/config.js';
import { FLAT, type Ride } from './chop.js';
import { offsetFrom, type Solid } from './scenery.js';
import { STEP_S } from './step.js';
import { windForceN, type Windage } from './wind.js';

/** The water that a hull must move with it. */
export interface AddedMass {
  readonly aheadKg: number;
  readonly sidewaysKg: number;
  readonly yawKgm2: number;
}

/** What gives the water, the air and a slope their hold on a hull. */
interface Exposure {
  readonly addedMass?: AddedMass;
  readonly windage?: Windage;
  readonly downhillMps2?: Vec2;
}

/** How the water and the air move at the hull. With no wind, the air's drag is part of the hull's own. */
interface Flows {
  readonly currentMps: Vec2;
  readonly ride: Ride;
  readonly windMps: Vec2 | undefined;
}

const NO_ADDED_MASS: AddedMass = { aheadKg: 0, sidewaysKg: 0, yawKgm2: 0 };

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
  private ride = FLAT;

  constructor(
    private readonly craft: CraftConfig,
    private readonly solids: readonly Solid[],
    private readonly exposure: Exposure,
  ) {
    this.radiusM = Math.sqrt((2 * craft.inertiaKgm2) / craft.massKg);
  }

  place(positionM: Vec2, headingRad: number): void {
    this.xM = positionM.x;
    this.yM = positionM.y;
    this.headingRad = headingRad;
    this.vxMps = this.vyMps = this.yawRateRadps = this.clearM = 0;
  }

  step(thrustN: number, torqueNm: number, { currentMps, ride, windMps }: Flows): void {
    const { massKg, inertiaKgm2, surgeDrag, swayDrag, yawDrag } = this.craft;
    const { addedMass = NO_ADDED_MASS, windage, downhillMps2 = ZERO } = this.exposure;
    const { aheadKg, sidewaysKg, yawKgm2 } = addedMass;
    const cos = Math.cos(this.headingRad);
    const sin = Math.sin(this.headingRad);
    const flowX = this.vxMps - currentMps.x - this.ride.flowMps.x;
    const flowY = this.vyMps - currentMps.y - this.ride.flowMps.y;
    const surgeMps = flowX * cos + flowY * sin;
    const swayMps = flowY * cos - flowX * sin;
    const yawRadps = this.yawRateRadps - this.ride.turnRadps;

    // Kirchhoff's equations, as in Fossen's Handbook of Marine Craft Hydrodynamics. The last term in yaw is the
    // Munk moment, which turns a hull broadside to its motion.
    const unequalKg = sidewaysKg - aheadKg;
    let aheadN = thrustN - dragAt(surgeDrag, surgeMps, massKg) + unequalKg * swayMps * yawRadps;
    let leftN = -dragAt(swayDrag, swayMps, massKg) + unequalKg * surgeMps * yawRadps;
    let turnNm = torqueNm - dragAt(yawDrag, yawRadps, inertiaKgm2) - unequalKg * surgeMps * swayMps;
    if (windMps && windage) {
      const airX = windMps.x - this.vxMps;
      const airY = windMps.y - this.vyMps;
      const abeamN = windForceN(windage.abeamM2, airY * cos - airX * sin);
      aheadN += windForceN(windage.aheadM2, airX * cos + airY * sin);
      leftN += abeamN;
      turnNm += abeamN * windage.centreM;
    }
    // The water that moves with the hull takes its share of each force.
    aheadN *= massKg / (massKg + aheadKg);
    leftN *= massKg / (massKg + sidewaysKg);

    // A float is pushed by the same pressure that moves the water around it, and so shares its acceleration.
    const carriedX = (ride.flowMps.x - this.ride.flowMps.x) / STEP_S;
    const carriedY = (ride.flowMps.y - this.ride.flowMps.y) / STEP_S;
    this.axMps2 = (aheadN * cos - leftN * sin) / massKg + carriedX + downhillMps2.x;
    this.ayMps2 = (aheadN * sin + leftN * cos) / massKg + carriedY + downhillMps2.y;
    this.yawRateRadps += (turnNm / (inertiaKgm2 + yawKgm2)) * STEP_S + (ride.turnRadps - this.ride.turnRadps);
    this.ride = ride;
    if (this.clearM <= 0) this.meetSolids();
    this.move();
  }

  /** A step in which a hand or a snag brings the hull to rest, and keeps it there. */
  stepHeld(): void {
    this.ride = FLAT;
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
