import { clamp } from '../../control/math/scalar.js';
import type { ServoConfig } from '../../control/config.js';
import type { ServoWiring } from '../../hardware/config.js';
import { lagShare, STEP_S } from './step.js';

/** A hobby servo. With no pulses it stays where it was last sent. */
export class Servo {
  readonly pin: number;
  angleRad: number;
  widthUs: number | null = null;
  private targetRad: number;
  private readonly share: number;

  constructor(
    private readonly config: ServoConfig,
    private readonly wiring: ServoWiring,
  ) {
    this.pin = wiring.pin;
    this.angleRad = this.targetRad = wiring.parkRad;
    this.share = lagShare(config.lagS);
  }

  pulse(widthUs: number): void {
    const { minUs, maxUs, minRad, maxRad, trimUs, reversed } = this.wiring;
    const along = clamp((widthUs - trimUs - minUs) / (maxUs - minUs), 0, 1);
    const wantedRad = minRad + (reversed ? 1 - along : along) * (maxRad - minRad);
    if (Math.abs(wantedRad - this.targetRad) >= this.config.deadbandRad) this.targetRad = wantedRad;
    this.widthUs = widthUs;
  }

  step(): void {
    const gapRad = this.targetRad - this.angleRad;
    const maxStepRad = this.config.speedRadps * STEP_S;
    if (Math.abs(gapRad) < 1e-9) this.angleRad = this.targetRad;
    else this.angleRad += clamp(gapRad * this.share, -maxStepRad, maxStepRad);
  }
}
