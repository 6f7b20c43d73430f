import type { ThrusterConfig } from '../../control/config.js';
import type { EscConfig } from '../../hardware/config.js';
import { Esc } from './esc.js';
import { lagShare } from './step.js';

// A propeller turned the wrong way gives about this share of its thrust (Blue Robotics T200: 78%).
const BACKWARDS_SHARE = 0.75;

/** An ESC, its motor and its propeller. */
export class Thruster {
  readonly esc: Esc;
  readonly pin: number;
  /** Along the bow. */
  forceN = 0;
  /** The share of its thrust that is left: 0 for a fouled propeller. */
  efficiency = 1;
  /** Two of the motor's wires are crossed, so it pushes the other way. */
  miswired = false;

  private readonly sense: number;
  private readonly aheadN: number;
  private readonly asternN: number;
  private readonly expo: number;
  private readonly share: number;

  constructor(side: 'left' | 'right', config: ThrusterConfig, escs: EscConfig) {
    const strength = side === 'left' ? 1 + config.balance : 1 - config.balance;
    this.esc = new Esc(escs, config);
    this.pin = escs[side].pin;
    this.sense = escs[side].reversed ? -1 : 1;
    this.aheadN = strength * config.maxForwardN;
    this.asternN = strength * (config.maxReverseN || BACKWARDS_SHARE * config.maxForwardN);
    this.expo = config.expo;
    this.share = lagShare(config.spinUpS);
  }

  step(timeS: number, supply: number): void {
    this.esc.checkSignal(timeS);
    const throttle = (this.miswired ? -this.sense : this.sense) * this.esc.throttle;
    const curve = throttle * (1 - this.expo + this.expo * Math.abs(throttle));
    const wantedN = curve * (throttle > 0 ? this.aheadN : this.asternN) * supply * this.efficiency;
    // A lag never quite arrives, and arithmetic on the tiny numbers that it leaves is very slow.
    const gapN = wantedN - this.forceN;
    this.forceN = Math.abs(gapN) < 1e-9 ? wantedN : this.forceN + gapN * this.share;
  }
}
