import { classResponsesOf, definitionOf, SEVERITY, type FaultCode } from '../../control/faults/fault.js';
import type { ModeChangeCode } from '../../control/outputs.js';
import type { RunningSimulation } from '../../sim/running.js';

// Nothing is broken in any trial, so every alarm is a false one.

export interface Alarm {
  /** A fault, or why a mode ended that should have gone on. */
  readonly code: ModeChangeCode;
  /** Since the craft was armed. */
  readonly atS: number;
}

/** The faults of the monitors that look for a runaway, or for a sensor that lies. */
const isFromMonitor = (code: FaultCode): boolean =>
  definitionOf(code).class === 'navigation' || /^position-|-frozen$/.test(code);

/** The operator's choice, and a mode's own success. */
const PLANNED: readonly ModeChangeCode[] = ['chosen', 'done', 'go-home'];

function stopsCraft(code: FaultCode, usesCamera: boolean): boolean {
  const { byHand, automatic } = classResponsesOf(code);
  if (definitionOf(code).sensor === 'camera' && !usesCamera) return false;
  return Math.max(SEVERITY[byHand], SEVERITY[automatic]) >= SEVERITY.pause;
}

/** Notes the first time of each alarm, from arming until the scenario's end. */
export class AlarmWatch {
  /** The mode was ended by something other than the operator or its own success. */
  interrupted = false;
  private readonly firstAtS = new Map<ModeChangeCode, number>();

  /** The monitors' faults always count. With `failsafes`, so does all that pauses, stops or disarms the craft. */
  constructor(
    private readonly sim: RunningSimulation,
    failsafes: boolean,
  ) {
    const usesCamera = sim.truth().markers.length > 0;
    sim.telemetry$.subscribe(({ faults }) => {
      for (const code of faults) {
        if (isFromMonitor(code) || (failsafes && stopsCraft(code, usesCamera))) this.note(code);
      }
    });
    if (!failsafes) return;
    sim.craft.events$.subscribe(({ kind, code }) => {
      if (kind !== 'mode' || code === undefined || PLANNED.includes(code)) return;
      if (this.note(code)) this.interrupted = true;
    });
  }

  get alarms(): Alarm[] {
    return [...this.firstAtS].map(([code, atS]) => ({ code, atS }));
  }

  /** False outside the scenario's time. */
  private note(code: ModeChangeCode): boolean {
    const { scenarioS, ended } = this.sim;
    if (scenarioS === null || ended) return false;
    if (!this.firstAtS.has(code)) this.firstAtS.set(code, scenarioS);
    return true;
  }
}
