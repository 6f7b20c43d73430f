import type { ControlConfig } from '../../config.js';
import { clamp, lagToward } from '../../math/scalar.js';

// Twice the thrust on half the inertia turns four times as hard as the rig file says, and the opposite
// a quarter as hard. No fixed gain steers both, so the manoeuvres measure the response as they go:
// a running least-squares fit of   change of yaw rate = strength * push - damping * angle turned.

export interface YawResponse {
  /** The yaw acceleration that comes, over that which the rig file promises. */
  readonly strength: number;
  readonly dampingPerS: number;
  readonly laggedRadps2: number;
  readonly slice: { readonly ageS: number; readonly pushRadps: number; readonly turnedRad: number };
  readonly sliceStartRadps: number;
  /** Sums of products of push (p), angle turned (t) and change of rate (c). */
  readonly sums: Readonly<Record<'pp' | 'pt' | 'tt' | 'pc' | 'tc', number>>;
}

const STRONGEST = 5;
const WEAKEST = 0.15;
/** Long beside a thruster's lag, which is not known well either. */
const SLICE_S = 0.4;
/** The first guess counts as much as one faint push. */
const GUESS_WEIGHT = 0.001;
const NEW_SLICE = { ageS: 0, pushRadps: 0, turnedRad: 0 };

/** Assumes the liveliest craft, so that the first push is gentle. */
export const INITIAL_YAW_RESPONSE: YawResponse = {
  strength: STRONGEST,
  dampingPerS: 0,
  laggedRadps2: 0,
  slice: NEW_SLICE,
  sliceStartRadps: 0,
  sums: { pp: GUESS_WEIGHT, pt: 0, tt: 0.02, pc: GUESS_WEIGHT * STRONGEST, tc: 0 },
};

export function stepYawResponse(
  config: ControlConfig,
  response: YawResponse,
  torqueNm: number,
  yawRateRadps: number,
  dtS: number,
): YawResponse {
  const promisedRadps2 = torqueNm / config.craft.inertiaKgm2;
  const laggedRadps2 = lagToward(response.laggedRadps2, promisedRadps2, config.thrusters.spinUpS, dtS);
  const ageS = response.slice.ageS + dtS;
  const push = response.slice.pushRadps + laggedRadps2 * dtS;
  const turned = response.slice.turnedRad + yawRateRadps * dtS;
  if (ageS < SLICE_S) {
    const { strength, dampingPerS, sliceStartRadps, sums } = response;
    const slice = { ageS, pushRadps: push, turnedRad: turned };
    return { strength, dampingPerS, laggedRadps2, slice, sliceStartRadps, sums };
  }

  const change = yawRateRadps - response.sliceStartRadps;
  const pp = response.sums.pp + push * push;
  const pt = response.sums.pt + push * turned;
  const tt = response.sums.tt + turned * turned;
  const pc = response.sums.pc + push * change;
  const tc = response.sums.tc + turned * change;
  const dampingPerS = clamp((pt * pc - pp * tc) / (pp * tt - pt * pt), 0, 10);
  return {
    strength: clamp((pc + dampingPerS * pt) / pp, WEAKEST, STRONGEST),
    dampingPerS,
    laggedRadps2,
    slice: NEW_SLICE,
    sliceStartRadps: yawRateRadps,
    sums: { pp, pt, tt, pc, tc },
  };
}
