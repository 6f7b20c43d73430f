import { clamp } from '../../control/math/scalar.js';
import type { ThrusterConfig } from '../../control/config.js';
import type { EscConfig } from '../../hardware/config.js';

// The values are those of BLHeli_S 16.7, which most small ESCs run.
const HOLD_S = 0.32;
const SHORTEST_US = 900;
const LONGEST_US = 2235;
const LEARN_TOP_S = 1;
const LEARN_BOTTOM_S = 3;
// A rig file's times are safe allowances, so the ESC itself is taken to need half of them.
const SHARE_OF_ALLOWANCE = 0.5;

export type EscState = 'off' | 'waiting' | 'calibrating' | 'armed';

/** A speed controller: pulses in, throttle out. */
export class Esc {
  state: EscState = 'waiting';
  /** -1..1 from the dead band's edge, in the ESC's own sense of forward. */
  throttle = 0;
  /** The last pulse on the wire, whether obeyed or not. */
  widthUs: number | null = null;
  /** The pulses for stop and for full throttle. A forward-only ESC can be taught others. */
  stopUs: number;
  maxUs: number;

  private heardAtS = -Infinity;
  private justPowered = true;
  private direction = NaN;
  private directionSinceS = 0;
  private reverse: 'free' | 'needs-brake' | 'needs-neutral' = 'free';

  constructor(
    private readonly config: EscConfig,
    private readonly timing: Pick<ThrusterConfig, 'armingS' | 'brakeS'>,
  ) {
    this.stopUs = config.stopUs;
    this.maxUs = config.maxUs;
  }

  power(on: boolean): void {
    if (on === (this.state !== 'off')) return;
    this.state = on ? 'waiting' : 'off';
    this.justPowered = true;
    this.direction = NaN;
    this.throttle = 0;
  }

  /** Notices that the pulses have ceased. Until then the last throttle stays on. */
  checkSignal(timeS: number): void {
    if (timeS - this.heardAtS <= HOLD_S) return;
    if (this.state !== 'off') this.state = 'waiting';
    this.widthUs = null;
    this.direction = NaN;
    this.throttle = 0;
  }

  pulse(widthUs: number, timeS: number): void {
    this.checkSignal(timeS);
    this.widthUs = widthUs;
    if (!(widthUs >= SHORTEST_US && widthUs <= LONGEST_US)) return;
    this.heardAtS = timeS;
    if (this.state === 'off') return;

    const high = widthUs > (this.stopUs + this.maxUs) / 2;
    if (this.justPowered && high && this.config.kind === 'forward-only') this.state = 'calibrating';
    this.justPowered = false;

    const demand = this.demand(widthUs);
    const direction = this.state === 'calibrating' ? Number(high) : Math.sign(demand);
    if (direction !== this.direction) this.directionSinceS = timeS;
    this.direction = direction;
    const heldS = timeS - this.directionSinceS;

    if (this.state === 'armed') {
      this.throttle = this.config.kind === 'brake-first' ? this.afterBrake(demand, heldS) : demand;
    } else if (this.state === 'calibrating') {
      this.learn(widthUs, high, heldS);
    } else if (demand === 0 && heldS >= this.timing.armingS * SHARE_OF_ALLOWANCE) {
      this.state = 'armed';
    }
  }

  private demand(widthUs: number): number {
    const { deadbandUs, minUs, kind } = this.config;
    const offsetUs = widthUs - this.stopUs;
    if (offsetUs > deadbandUs) {
      return clamp((offsetUs - deadbandUs) / (this.maxUs - this.stopUs - deadbandUs), 0, 1);
    }
    if (offsetUs >= -deadbandUs || kind === 'forward-only') return 0;
    return clamp((offsetUs + deadbandUs) / (this.stopUs - minUs - deadbandUs), -1, 0);
  }

  /** A car's ESC takes the first reverse after forward as a brake, which only stops the propeller. */
  private afterBrake(demand: number, heldS: number): number {
    const longEnough = heldS >= this.timing.brakeS * SHARE_OF_ALLOWANCE;
    if (demand > 0) this.reverse = 'needs-brake';
    else if (demand < 0 && longEnough && this.reverse === 'needs-brake') this.reverse = 'needs-neutral';
    else if (demand === 0 && longEnough && this.reverse === 'needs-neutral') this.reverse = 'free';
    return demand < 0 && this.reverse !== 'free' ? 0 : demand;
  }

  private learn(widthUs: number, high: boolean, heldS: number): void {
    if (high && heldS >= LEARN_TOP_S) this.maxUs = widthUs;
    if (!high && heldS >= LEARN_BOTTOM_S) {
      this.stopUs = widthUs;
      this.state = 'waiting';
    }
  }
}
