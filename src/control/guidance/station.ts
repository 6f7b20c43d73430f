import { clamp } from '../math/scalar.js';
import { length, subtract, type Vec2 } from '../math/vector.js';
import { outsideFencesM } from '../paths/fence.js';
import { findingHeading, goalAt, placeToleranceM } from './goto.js';
import { START_HOMING, stepHoming, type HomingState } from './homing.js';
import type { ModeInput } from './mode-input.js';
import { OPERATOR_AIMS, STOP, type Stepped } from './setpoints.js';

/** A place on the map to stay at. */
export interface Station {
  readonly placeM: Vec2;
  /** How far the craft may drift from it. */
  readonly radiusM: number;
  readonly drifting: boolean;
  readonly homing: HomingState;
}

// All chosen in simulation.
// A craft that cannot brake takes its station no farther ahead than it coasts in this time.
const MAX_STOPPING_S = 5;
// The craft stops this share of the tolerance short of the place, so that it always has a direction to face.
const STOP_SHORT_SHARE = 0.25;
// With its heading unknown the craft lies still, until it is this many tolerances off or moves this fast.
const ADRIFT_TOLERANCES = 2.5;
const UNDER_WAY_MPS = 0.05;
// A craft that has left its radius drives this far back in, so that it can drift for a good while.
const BACK_RADII = 0.35;
// Drifting ends this many tolerances inside the fence.
const FENCE_TOLERANCES = 2;

/** The craft comes to rest about this far on, in seconds at its present speed. */
export const stoppingS = ({ derived }: ModeInput): number =>
  derived.brakes ? 1 / derived.speedGainPerS : Math.min(derived.coastS, MAX_STOPPING_S);

export function stationAt(input: ModeInput, placeM: Vec2): Station {
  const roomM = -outsideFencesM(input.places, placeM) - FENCE_TOLERANCES * placeToleranceM(input);
  const radiusM = clamp(roomM, 0, input.config.hold.radiusM);
  return { placeM, radiusM, drifting: false, homing: START_HOMING };
}

/** About how far the craft's own way through the water would carry it. */
const coastsM = ({ derived, own }: ModeInput): number =>
  length(subtract(own.velocityMps, own.currentMps)) * Math.min(derived.coastS, MAX_STOPPING_S);

export function keepStation(input: ModeInput, station: Station): Stepped<Station> {
  const { placeM, radiusM } = station;
  const toleranceM = placeToleranceM(input);
  const goal = goalAt(input, placeM, STOP_SHORT_SHARE * toleranceM);
  const doing = 'Holding the position.';
  const offM = length(goal.offsetM);
  const isBack =
    offM < Math.max(BACK_RADII * radiusM, Math.min(toleranceM, radiusM)) && coastsM(input) < radiusM - offM;
  if (station.drifting ? offM < radiusM : isBack) {
    return {
      state: { placeM, radiusM, drifting: true, homing: START_HOMING },
      setpoints: {
        drive: STOP,
        look: OPERATOR_AIMS,
        doing: 'Holding the position, and drifting with the motors off while it is near enough.',
        objective: { kind: 'rest' },
      },
    };
  }
  if (!input.map?.aligned) {
    const adrift = offM > ADRIFT_TOLERANCES * toleranceM;
    const underWay = length(input.own.velocityMps) > UNDER_WAY_MPS;
    return {
      state: { ...station, drifting: false },
      setpoints: adrift || underWay ? findingHeading(input) : { drive: STOP, look: OPERATOR_AIMS, doing },
    };
  }
  const { state: homing, drive } = stepHoming(input, station.homing, goal);
  return {
    state: { placeM, radiusM, drifting: false, homing },
    setpoints: { drive, look: OPERATOR_AIMS, doing, objective: { kind: 'place', placeM, role: 'station' } },
  };
}
