import type { Vec2 } from '../control/math/vector.js';
import type { CraftRuntime } from '../runtime/types.js';
import { isTimeToArm, type SimOperator } from './operator.js';
import { keepPace, type Pacer } from './real-time.js';
import type { ScenarioRun } from './scenario/run.js';
import type { Result, Simulation } from './simulation.js';
import { simSparePins } from './spare-pins.js';
import type { Workbench } from './workbench.js';
import type { Truth } from './world/truth.js';

const SAMPLE_S = 0.02;
// One control tick.
const WATCH_S = 0.005;
const READY_WITHIN_S = 20;

/** A simulation, with its whole workbench in reach. */
export class RunningSimulation implements Simulation, Omit<Workbench, 'close'> {
  readonly host;
  readonly clock;
  readonly world;
  readonly ports;
  readonly cable;
  readonly pins;
  readonly simSensors;
  readonly pad;
  readonly radio;
  readonly faults;
  readonly sparePins;
  readonly telemetry$;
  readonly operator;
  /** To the first marker, since power-on. */
  closestRangeM: number | null = null;
  /** The latest that `realTime` gave. */
  pacer: Pacer | null = null;
  private finalResult: Result | null = null;
  private samples = 0;

  constructor(
    private readonly workbench: Workbench,
    readonly craft: CraftRuntime,
    simOperator: SimOperator,
    private readonly seed: number,
    private readonly scenario: { readonly name: string; readonly run: ScenarioRun } | null,
  ) {
    this.host = workbench.host;
    this.clock = workbench.clock;
    this.world = workbench.world;
    this.ports = workbench.ports;
    this.cable = workbench.cable;
    this.pins = workbench.pins;
    this.simSensors = workbench.simSensors;
    this.pad = workbench.pad;
    this.radio = workbench.radio;
    this.faults = workbench.faults;
    this.sparePins = simSparePins(craft.rig.hardware, this.pins, (durationS) => this.advance(durationS));
    this.telemetry$ = craft.telemetry$;
    this.operator = {
      ...simOperator,
      arm: () => {
        this.until('ready to arm', () => isTimeToArm(craft.telemetry(), this.world.afloat), {
          withinS: READY_WITHIN_S,
        });
        simOperator.arm();
        this.until('armed', () => craft.telemetry().armed, { withinS: 1 });
      },
    };
    this.sample();
  }

  get ended(): boolean {
    return this.finalResult !== null;
  }

  get scenarioRun(): ScenarioRun | undefined {
    return this.scenario?.run;
  }

  /** The scenario's own time, which starts when the craft is armed. */
  get scenarioS(): number | null {
    const startedAtS = this.scenario?.run.startedAtS ?? null;
    return startedAtS === null ? null : this.clock.nowS() - startedAtS;
  }

  truth(): Truth {
    return this.world.truth();
  }

  moveMarker(index: number, toM: Vec2, speedMps?: number): void {
    this.world.moveMarker(index, toM, speedMps);
  }

  advance(durationS: number): void {
    if (!(durationS >= 0 && durationS < Infinity)) {
      throw new RangeError(`Cannot advance by ${durationS} s. Give a finite time that is not negative.`);
    }
    this.clock.advance(durationS);
  }

  until(what: string, holds: (truth: Truth) => boolean, limits: { withinS: number; forS?: number }): void {
    const { withinS, forS = 0 } = limits;
    const deadlineS = this.clock.nowS() + withinS;
    let sinceS: number | null = null;
    for (;;) {
      const nowS = this.clock.nowS();
      sinceS = holds(this.truth()) ? (sinceS ?? nowS) : null;
      if (sinceS !== null && nowS - sinceS >= forS) return;
      if (sinceS === null && !(nowS < deadlineS)) throw this.failure(`Not ${what} within ${withinS} s`);
      this.advance(WATCH_S);
    }
  }

  always(what: string, holds: (truth: Truth) => boolean, { forS }: { forS: number }): void {
    const startS = this.clock.nowS();
    for (let goneS = 0; goneS <= forS; goneS = this.clock.nowS() - startS) {
      if (!holds(this.truth())) throw this.failure(`No longer ${what} after ${goneS.toFixed(3)} s`);
      this.advance(WATCH_S);
    }
  }

  finish(): Result {
    if (!this.scenario)
      throw new RangeError(
        'A simulation with no scenario never ends. Use advance() to run it for a set time.',
      );
    while (!this.finalResult) this.advance(SAMPLE_S);
    return this.finalResult;
  }

  result(): Result {
    if (this.finalResult) return this.finalResult;
    const { timeS, rangeM } = this.truth();
    const { passed, ...verdict } = this.scenario?.run.verdict() ?? {
      passed: true,
      checks: [],
      problem: null,
    };
    return {
      scenario: this.scenario?.name ?? null,
      rig: this.craft.rig.name,
      seed: this.seed,
      passed,
      simulatedS: timeS,
      closestRangeM: this.closestRangeM,
      finalRangeM: rangeM,
      ...verdict,
      reason: this.craft.telemetry().reason,
    };
  }

  realTime(): Pacer {
    this.pacer?.stop();
    if (this.scenario) this.scenario.run.watched = true;
    return (this.pacer = keepPace((durationS) => this.advance(durationS)));
  }

  async close(): Promise<void> {
    this.pacer?.stop();
    this.faults.set('host-frozen', false);
    await this.craft.close().finally(() => this.workbench.close());
  }

  private readonly sample = (): void => {
    this.clock.at(++this.samples * SAMPLE_S, this.sample);
    const truth = this.truth();
    if (truth.rangeM !== null) this.closestRangeM = Math.min(this.closestRangeM ?? Infinity, truth.rangeM);
    this.scenario?.run.sample(truth);
    if (this.scenario?.run.ended) this.finalResult ??= this.result();
  };

  private failure(what: string): Error {
    const { mode, reason } = this.craft.telemetry();
    const where = `${this.craft.rig.name}, seed ${this.seed}, at ${this.clock.nowS().toFixed(2)} s`;
    return new Error(`${what} (${where}). The mode is ${mode}: ${reason}`);
  }
}
