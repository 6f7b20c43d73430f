import type { ControlConfig } from '../../control/config.js';
import { STEP_S } from './step.js';

// Guesses for a small lithium pack: 4.2 V a cell when full, and called low at 3.5 V.
const FULL_OVER_LOW = 1.2;
const THREE_CELLS_V = 12.6;
const EMPTY_SHARE = 0.75;
const SAG_AT_FULL_LOAD = 0.04;
const FULL_LOAD_LASTS_S = 3600;

/** Shares of the voltage that a part-used pack on thin wires lacks: at rest, and besides at full load. */
export interface SupplyErrors {
  readonly lowShare: number;
  readonly sagShare: number;
}

/** The thrusters' battery. It runs down with use, and dips under load. */
export class Battery {
  /** At rest, when it was plugged in. */
  readonly chargedV: number;
  private readonly fullV: number;
  /** The voltage with no load, as a share of full. Thrust falls with it. */
  supply: number;
  /** The share of its voltage that is lost at full load, when it is tired; null for a sound pack. */
  tiredSag: number | null = null;
  private load = 0;

  constructor(
    config: ControlConfig['battery'],
    private readonly errors: SupplyErrors = { lowShare: 0, sagShare: 0 },
  ) {
    this.fullV = config ? config.lowV * FULL_OVER_LOW : THREE_CELLS_V;
    this.supply = 1 - errors.lowShare;
    this.chargedV = this.fullV * this.supply;
  }

  get volts(): number {
    return this.fullV * this.supply * (1 - this.sag * this.load);
  }

  /** The share of its rated thrust that a motor gives. The rating already allows for a sound pack's sag. */
  get thrustShare(): number {
    return this.supply * (1 - (this.sag - SAG_AT_FULL_LOAD) * this.load);
  }

  private get sag(): number {
    return this.tiredSag ?? SAG_AT_FULL_LOAD + this.errors.sagShare;
  }

  setRestingV(volts: number): void {
    this.supply = volts / this.fullV;
  }

  /** The load is 1 with both thrusters at full throttle. */
  step(load: number): void {
    this.load = load;
    this.supply = Math.max(0, this.supply - ((1 - EMPTY_SHARE) * load * STEP_S) / FULL_LOAD_LASTS_S);
  }
}
