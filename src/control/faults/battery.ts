import type { ControlConfig } from '../config.js';
import { clamp } from '../math/scalar.js';
import type { Pair } from '../model/thrust-curve.js';
import { debounce, OFF, type Debouncer } from './debouncer.js';

// A pack's voltage dips while the thrusters work, and comes back when they stop. Its charge shows in the voltage at
// rest, so the dip is learnt from each change of load, and allowed for.

export interface BatteryMonitor {
  /** The reading at the start of this span of time. */
  readonly from: { readonly forS: number; readonly volts: number; readonly load: number } | null;
  /** The share of the voltage that full thrust takes off, and how much evidence it rests on. */
  readonly sagShare: number;
  readonly weight: number;
  readonly sagging: Debouncer;
  readonly low: Debouncer;
  readonly critical: Debouncer;
}

// A pack rises a little as soon as the motors stop, and a short dip as they spin up means nothing.
const LOW_FOR_S = 4;
const CRITICAL_FOR_S = 2;
const SAGGING_FOR_S = 0.5;
const RECOVERED_SHARE = 1.03;
// Guesses. Only a large change of load in a short span counts, so that a pack which is failing does not pass for one
// that dips. One that loses more than a quarter of its voltage at full thrust gets no more allowance.
const SPAN_S = 0.4;
const MIN_LOAD_CHANGE = 0.2;
const MAX_WEIGHT = 2;
const MAX_SAG_SHARE = 0.25;

export const FRESH_BATTERY: BatteryMonitor = {
  from: null,
  sagShare: 0,
  weight: 0,
  sagging: OFF,
  low: OFF,
  critical: OFF,
};

export function stepBattery(
  config: ControlConfig,
  last: BatteryMonitor,
  volts: number | null,
  thrustN: Pair,
  dtS: number,
): BatteryMonitor {
  if (!config.battery || volts === null) return last;
  const { lowV, criticalV } = config.battery;
  const load = (Math.abs(thrustN.left) + Math.abs(thrustN.right)) / (2 * config.thrusters.maxForwardN);
  const { from, sagShare, weight } = learnSag(last, volts, load, dtS);
  const restingV = volts / (1 - load * sagShare);

  const below = (debouncer: Debouncer, valueV: number, limitV: number, raiseS: number) =>
    debounce(debouncer, valueV < limitV * (debouncer.on ? RECOVERED_SHARE : 1), raiseS, dtS);
  return {
    from,
    sagShare,
    weight,
    sagging: below(last.sagging, volts, lowV, SAGGING_FOR_S),
    low: below(last.low, restingV, lowV, LOW_FOR_S),
    critical: below(last.critical, restingV, criticalV, CRITICAL_FOR_S),
  };
}

function learnSag({ from, sagShare, weight }: BatteryMonitor, volts: number, load: number, dtS: number) {
  if (from && from.forS + dtS < SPAN_S)
    return { from: { forS: from.forS + dtS, volts: from.volts, load: from.load }, sagShare, weight };
  const next = { forS: 0, volts, load };
  const change = from ? load - from.load : 0;
  if (!from || Math.abs(change) < MIN_LOAD_CHANGE) return { from: next, sagShare, weight };
  // Both readings are of one voltage at rest, each less its own dip.
  const measured = clamp(
    (from.volts - volts) / (from.volts * load - volts * from.load) || 0,
    0,
    MAX_SAG_SHARE,
  );
  const total = weight + change ** 2;
  return {
    from: next,
    sagShare: sagShare + ((measured - sagShare) * change ** 2) / total,
    weight: Math.min(total, MAX_WEIGHT),
  };
}
