import { clamp } from '../../control/math/scalar.js';
import type { ServoConfig } from '../../control/config.js';
import type { ServoWiring } from '../../hardware/config.js';
import { lagShare, STEP_S } from './step.js';

export interface ServoErrors {
  /** It turns this many times as far as it should, about a centre that is this far off. */
  readonly gain: number;
  readonly centreRad: number;
  /** The whole play in its gears. */
  readonly backlashRad: number;
}

/** A hobby servo. With no pulses it stays where it was last sent. */
export class Servo {
  readonly pin: number;
  angleRad: number;
  widthUs: number | null = null;
  /** The motor's side of the gears. */
  private drivenRad: number;
  private targetRad: number;
  private readonly share: number;

  constructor(
    private readonly config: ServoConfig,
    private readonly wiring: ServoWiring,
    private readonly errors: ServoErrors = { gain: 1, centreRad: 0, backlashRad: 0 },
  ) {
    this.pin = wiring.pin;
    this.angleRad = this.drivenRad = this.targetRad = wiring.parkRad;
    this.share = lagShare(config.lagS);
  }

  pulse(widthUs: number): void {
    const { minUs, maxUs, minRad, maxRad, trimUs, reversed } = this.wiring;
    const along = clamp((widthUs - trimUs - minUs) / (maxUs - minUs), 0, 1);
    const askedRad = minRad + (reversed ? 1 - along : along) * (maxRad - minRad);
    const wantedRad = askedRad * this.errors.gain + this.errors.centreRad;
    if (Math.abs(wantedRad - this.targetRad) >= this.config.deadbandRad) this.targetRad = wantedRad;
    this.widthUs = widthUs;
  }

  step(): void {
    const gapRad = this.targetRad - this.drivenRad;
    const maxStepRad = this.config.speedRadps * STEP_S;
    if (Math.abs(gapRad) < 1e-9) this.drivenRad = this.targetRad;
    else this.drivenRad += clamp(gapRad * this.share, -maxStepRad, maxStepRad);
    const playRad = this.errors.backlashRad / 2;
    this.angleRad = clamp(this.angleRad, this.drivenRad - playRad, this.drivenRad + playRad);
  }
}
