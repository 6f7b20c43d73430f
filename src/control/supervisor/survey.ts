import type { ControlConfig } from '../config.js';
import type { AttitudeHints } from '../estimation/attitude/attitude.js';
import { sizeOfImpact } from '../estimation/impact.js';
import type { Evidence } from '../faults/find-faults.js';
import { applyDamage, FULL_GAUGES } from '../faults/gauges.js';
import { stepLimits } from '../faults/limits.js';
import type { Controls, Inputs } from '../inputs.js';
import { controlsOf, heldThrustControl } from '../sensing/controls.js';
import { sense, type Sensed } from '../sensing/sense.js';
import type { ControlState } from '../state.js';

/** How things stand at the start of a tick, before anything is decided. */
export interface TickFacts extends Evidence {
  readonly dtS: number;
  readonly controls: Controls;
  readonly sensed: Sensed;
  readonly heardAtS: number;
  readonly batteryV: number | null;
  readonly refilled: boolean;
}

// After a longer pause nothing is gained by pretending to have been in control meanwhile.
const LONGEST_TICK_S = 0.25;
const HUNG_S = 1;
// A hull goes on turning for a while after its thrusters stop.
const COASTING_S = 2;
// Enough to tell a seeker that it has run into something, though too little to do damage.
const FELT_IMPACT = 0.15;

const RUNNING: AttitudeHints = { motors: 'running' };
const DISARMED: AttitudeHints = { motors: 'disarmed' };
const UNSURE: AttitudeHints = {};

function hintsFor(state: ControlState, timeS: number): AttitudeHints {
  if (state.thrustAtS !== null && timeS - state.thrustAtS < COASTING_S) return RUNNING;
  return state.command.armed ? UNSURE : DISARMED;
}

function lastHeardS(state: ControlState, { operator, actions }: Inputs, timeS: number): number {
  if (actions.length > 0) return timeS;
  return operator.present && operator.heardAtS > state.heardAtS
    ? Math.min(operator.heardAtS, timeS)
    : state.heardAtS;
}

export function gatherFacts(config: ControlConfig, state: ControlState, inputs: Inputs): TickFacts {
  const { board, operator } = inputs;
  const { armed } = state.command;
  const lastS = state.timeS ?? (Number.isFinite(inputs.timeS) ? inputs.timeS : 0);
  const timeS = Number.isFinite(inputs.timeS) ? Math.max(inputs.timeS, lastS) : lastS;
  const dtS = Math.min(timeS - lastS, LONGEST_TICK_S);

  const controls = controlsOf(operator);
  const heardAtS = lastHeardS(state, inputs, timeS);
  const quietS = timeS - heardAtS;
  const held = armed && heldThrustControl(controls) !== null;

  const sensed = sense(config, state.senses, inputs, timeS, hintsFor(state, timeS));
  const batteryV = board.link === 'up' && Number.isFinite(board.batteryV) ? board.batteryV : null;
  const gravityMps2 = sensed.motion && sensed.state.hull.gravityMps2;
  const limits = stepLimits(
    config,
    state.limits,
    { batteryV, gravityMps2, outsideFenceM: state.outsideFenceM },
    dtS,
  );

  // A disarmed craft is carried about and put down, and none of that is a crash.
  const impact = armed ? sensed.impact : null;
  const refilled = !armed && inputs.actions.some((action) => action.kind === 'reset');
  return {
    timeS,
    dtS,
    armed,
    board,
    operator,
    controls,
    heardAtS,
    quietS,
    wokeAtS: timeS - lastS > HUNG_S ? timeS : state.wokeAtS,
    heldSilent: held && (state.heldSilent || quietS > config.safety.heldSilenceS),
    sensed,
    senses: sensed.state,
    batteryV,
    limits,
    monitor: state.monitor,
    refilled,
    gauges: refilled ? FULL_GAUGES : impact ? applyDamage(config, state.gauges, impact) : state.gauges,
    struck:
      impact !== null &&
      sizeOfImpact(impact) >= Math.min(FELT_IMPACT, config.health?.threshold ?? FELT_IMPACT),
  };
}
