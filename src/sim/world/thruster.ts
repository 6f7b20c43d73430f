import type { ThrusterConfig } from '../../control/config.js';
import type { EscConfig } from '../../hardware/config.js';
import { Esc } from './esc.js';
import { lagShare } from './step.js';

// A propeller turned the wrong way gives about this share of its thrust (Blue Robotics T200: 78%).
const BACKWARDS_SHARE = 0.75;

// A guess at how long a propeller freewheels fast enough for its ESC to pick it up without starting afresh.
const FREEWHEEL_S = 0.25;

export interface EscErrors {
  /** Added to the neutral pulse and to the dead band. */
  readonly neutralUs: number;
  readonly deadbandUs: number;
  /** A motor with no sensors takes this long to start, or to reverse. */
  readonly startS: number;
}

const EXACT: EscErrors = { neutralUs: 0, deadbandUs: 0, startS: 0 };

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
  private direction = 0;
  private startedAtS = 0;
  private drivenAtS = -Infinity;

  constructor(
    side: 'left' | 'right',
    config: ThrusterConfig,
    escs: EscConfig,
    private readonly errors = EXACT,
  ) {
    const strength = side === 'left' ? 1 + config.balance : 1 - config.balance;
    this.esc = new Esc(
      { ...escs, stopUs: escs.stopUs + errors.neutralUs, deadbandUs: escs.deadbandUs + errors.deadbandUs },
      config,
    );
    this.pin = escs[side].pin;
    this.sense = escs[side].reversed ? -1 : 1;
    this.aheadN = strength * config.maxForwardN;
    this.asternN = strength * (config.maxReverseN || BACKWARDS_SHARE * config.maxForwardN);
    this.expo = config.expo;
    this.share = lagShare(config.spinUpS);
  }

  /** The motor's speed, as a share of its top speed. Thrust goes with its square. */
  get speedShare(): number {
    return Math.sqrt(this.forceN < 0 ? -this.forceN / this.asternN : this.forceN / this.aheadN);
  }

  step(timeS: number, supply: number): void {
    this.esc.checkSignal(timeS);
    const throttle = (this.miswired ? -this.sense : this.sense) * this.onceStarted(timeS);
    const curve = throttle * (1 - this.expo + this.expo * Math.abs(throttle));
    const wantedN = curve * (throttle > 0 ? this.aheadN : this.asternN) * supply * this.efficiency;
    // A lag never quite arrives, and arithmetic on the tiny numbers that it leaves is very slow.
    const gapN = wantedN - this.forceN;
    this.forceN = Math.abs(gapN) < 1e-9 ? wantedN : this.forceN + gapN * this.share;
  }

  private onceStarted(timeS: number): number {
    const { throttle } = this.esc;
    if (throttle === 0 || this.errors.startS === 0) return throttle;
    if (Math.sign(throttle) !== this.direction || timeS - this.drivenAtS > FREEWHEEL_S)
      this.startedAtS = timeS;
    this.direction = Math.sign(throttle);
    this.drivenAtS = timeS;
    return timeS - this.startedAtS >= this.errors.startS ? throttle : 0;
  }
}
