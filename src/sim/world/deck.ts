import { clamp, TURN_RAD } from '../../control/math/scalar.js';
import { STEP_S } from './step.js';

/** A to-and-fro about one axis. */
export interface Swing {
  readonly amplitudeRad: number;
  readonly hz: number;
}

// A swing builds up over this time, since no real hull jumps to a rate of turn.
const BUILD_UP_S = 1;
// How a hand, or a capsize, leans the hull over.
const LEAN_LAG_S = 0.15;
const LEAN_RADPS = 3;

/** An angle of the hull that waves or a hand impose, whatever the thrusters do. */
export class ImposedAngle {
  angleRad = 0;
  rateRadps = 0;
  /** The angle about which it swings. */
  leanRad = 0;
  private swing: Swing | null = null;
  private swungS = 0;
  private centreRad = 0;

  get swinging(): boolean {
    return this.swing !== null;
  }

  /** Null lets the swing die away. */
  setSwing(swing: Swing | null): void {
    this.swing = swing && swing.amplitudeRad !== 0 ? swing : null;
    this.centreRad = this.angleRad;
    this.swungS = 0;
  }

  step(): void {
    const gapRad = this.leanRad - this.centreRad;
    if (Math.abs(gapRad) < 1e-9) this.centreRad = this.leanRad;
    else this.centreRad += clamp(gapRad / LEAN_LAG_S, -LEAN_RADPS, LEAN_RADPS) * STEP_S;
    let angleRad = this.centreRad;
    if (this.swing) {
      this.swungS += STEP_S;
      const built = Math.min(this.swungS / BUILD_UP_S, 1);
      angleRad += built * this.swing.amplitudeRad * Math.sin(TURN_RAD * this.swing.hz * this.swungS);
    }
    this.rateRadps = (angleRad - this.angleRad) / STEP_S;
    this.angleRad = angleRad;
  }
}
