import type { Vec2 } from '../math/vector.js';
import { fenceMarginM } from '../paths/fence.js';
import { continueWay, startWay, type WayRequest, type WayResult, type WaySearch } from '../paths/way.js';
import { findingHeading } from './goto.js';
import { startLegs, stepLegs, type LegEnds, type LegState } from './legs.js';
import type { ModeInput } from './mode-input.js';
import { ended, OPERATOR_AIMS, STOP, type Setpoints } from './setpoints.js';

// From wherever the craft is to a row of points: it learns its heading, finds a way inside the fence, and drives the legs.

export type Voyage =
  /** With `rejoinsAtM`, the craft goes there first, to take up a leg that it left. */
  | { readonly stage: 'start'; readonly rejoinsAtM: Vec2 | null }
  | {
      readonly stage: 'search';
      readonly request: WayRequest;
      readonly search: WaySearch;
      readonly rejoins: boolean;
    }
  /** `viaM` are the points of the craft's own choosing that come first. */
  | { readonly stage: 'legs'; readonly viaM: readonly Vec2[]; readonly legs: LegState };

export interface VoyageStep {
  readonly state: Voyage;
  /** How many of the given points were reached in this tick. */
  readonly passed: number;
  /** Null once the craft has reached a point that halts. */
  readonly setpoints: Setpoints | null;
}

export const START_VOYAGE: Voyage = { stage: 'start', rejoinsAtM: null };

/** No point of the craft's own choosing is left. */
export const isPastDetour = (voyage: Voyage): boolean => voyage.stage === 'legs' && voyage.viaM.length === 0;

/** Goes on from the point where the craft has halted. */
export const voyageFrom = (placeM: Vec2): Voyage => ({ stage: 'legs', viaM: [], legs: startLegs(placeM) });

const SEARCHING: Setpoints = { drive: STOP, look: OPERATOR_AIMS, doing: 'Finding a way inside the fence.' };

export function stepVoyage(input: ModeInput, last: Voyage, ends: LegEnds, doing: string): VoyageStep {
  if (!input.map?.aligned) return { state: last, passed: 0, setpoints: findingHeading(input) };
  const state = last.stage === 'legs' ? last : findWay(input, last, ends(0).placeM);
  if (!state) {
    const reason = 'The craft found no way there inside the fence. Drive by hand, or make the fence wider.';
    return { state: last, passed: 0, setpoints: ended('failed', reason) };
  }
  if (state.stage !== 'legs') return { state, passed: 0, setpoints: SEARCHING };

  const { viaM } = state;
  const allEnds: LegEnds = (ahead) => {
    const placeM = viaM[ahead];
    return placeM ? { placeM, speedMps: ends(0).speedMps, halts: false } : ends(ahead - viaM.length);
  };
  const { state: legs, passed, drive } = stepLegs(input, state.legs, allEnds);
  return {
    state: { stage: 'legs', viaM: passed > 0 ? viaM.slice(passed) : viaM, legs },
    passed: Math.max(passed - viaM.length, 0),
    setpoints: drive && {
      drive,
      look: OPERATOR_AIMS,
      doing,
      objective: { kind: 'place', placeM: allEnds(passed).placeM, role: 'waypoint' },
    },
  };
}

/** Null if there is none. */
function findWay(
  { config, own, places: { polygon } }: ModeInput,
  last: Exclude<Voyage, { stage: 'legs' }>,
  firstM: Vec2,
): Voyage | null {
  const rejoins = last.stage === 'start' ? last.rejoinsAtM !== null : last.rejoins;
  const request =
    last.stage === 'start'
      ? {
          fromM: own.positionM,
          toM: last.rejoinsAtM ?? firstM,
          marginM: fenceMarginM(config),
        }
      : last.request;
  let way: WayResult = { kind: 'found', viaM: [] };
  if (polygon) {
    way = last.stage === 'start' ? startWay(polygon, request) : { kind: 'searching', search: last.search };
    // Most ways are found in this first slice, so the thrusters need not stop.
    if (way.kind === 'searching') way = continueWay(polygon, request, way.search);
  }
  if (way.kind === 'none') return null;
  if (way.kind === 'searching') return { stage: 'search', request, search: way.search, rejoins };
  const viaM = rejoins ? [...way.viaM, request.toM] : way.viaM;
  return { stage: 'legs', viaM, legs: startLegs(request.fromM) };
}
