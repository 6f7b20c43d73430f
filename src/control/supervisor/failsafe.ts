import {
  classResponsesOf,
  definitionOf,
  SEVERITY,
  type Fault,
  type FaultCode,
  type FaultResponse,
} from '../faults/fault.js';
import type { Objective } from '../faults/progress.js';
import type { LawVectors } from '../guidance/setpoints.js';
import { MODES, type ModeName } from '../modes/index.js';
import type { ModeContext } from '../modes/mode.js';
import { hasFence } from '../paths/fence.js';
import type { SensorKind } from '../sensing/sensors.js';

/** The mode that last ran, and what it remembers. */
export interface ActiveMode {
  readonly mode: ModeName;
  readonly state: unknown;
  /** Its setpoints were let through to the thrusters. */
  readonly thrusts: boolean;
  readonly objective: Objective | null;
  readonly vectors: LawVectors | null;
}

export interface FailsafeContext extends ModeContext {
  readonly active: ActiveMode;
}

export function needsSensor(context: FailsafeContext, name: ModeName, sensor: SensorKind): boolean {
  const { config, active } = context;
  const mode = MODES[name];
  // With no position there is no fence.
  if (sensor === 'position' && mode.automatic && hasFence(config)) return true;
  return mode.needs(context, active.mode === name ? active.state : null).includes(sensor);
}

/** One cell of the fault table. While disarmed it is manual's, since that is the mode which arming leads to. */
export function responseTo(context: FailsafeContext, code: FaultCode, current: ModeName): FaultResponse {
  const name = current === 'disarmed' ? 'manual' : current;
  const { responses, automatic } = MODES[name];
  const fault = definitionOf(code);
  // The rig file's own answer is given in operator-lost.ts. With nobody there the craft still cannot be armed.
  if (
    fault.class === 'operator-lost' &&
    current !== 'disarmed' &&
    context.config.safety.operatorLost !== 'stop'
  )
    return responses[code] ?? 'warn';
  const usual = classResponsesOf(code);
  if (fault.sensor && usual.unneeded && !needsSensor(context, name, fault.sensor)) return usual.unneeded;
  return responses[code] ?? responses[fault.class] ?? (automatic ? usual.automatic : usual.byHand);
}

/** The first of the faults whose response is the most severe, if that is at least `min`. */
export function worstFault(
  context: FailsafeContext,
  faults: readonly Fault[],
  mode: ModeName,
  min: FaultResponse,
): Fault | null {
  let worst: Fault | null = null;
  let severity = SEVERITY[min] - 1;
  for (const fault of faults) {
    const its = SEVERITY[responseTo(context, fault.code, mode)];
    if (its > severity) {
      worst = fault;
      severity = its;
    }
  }
  return worst;
}

export const pausingFault = (
  context: FailsafeContext,
  faults: readonly Fault[],
  mode: ModeName,
): Fault | null => faults.find((fault) => responseTo(context, fault.code, mode) === 'pause') ?? null;

/** Those that count against a mode which has not yet run. */
export const lastingFaults = (faults: readonly Fault[]): readonly Fault[] =>
  faults.filter(({ code }) => !definitionOf(code).endsWithMode);
