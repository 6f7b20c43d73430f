import type { RigAction } from '../../control/inputs.js';
import { toRad } from '../../control/math/scalar.js';
import { ZERO, type Vec2 } from '../../control/math/vector.js';
import type { BehaviourRunner } from '../../runtime/behaviour/runner.js';
import type { CraftRuntime, Rig, Telemetry } from '../../runtime/types.js';
import { isTimeToArm, type SimOperator } from '../operator.js';
import type { Workbench } from '../workbench.js';
import type { Truth } from '../world/truth.js';
import { Check } from './judge.js';
import type { ScenarioVerdict } from './verdict.js';
import { layoutOf } from './layout.js';
import type { Scenario } from './load.js';
import { Race } from './race.js';
import { Script } from './script.js';
import type { ScenarioSetup } from './setup.js';

// Asking the controller how it is costs more than looking at the world, so it is asked less often.
const STATUS_KEEPS_S = 0.09;
const KEEP_ALIVE_EVERY_S = 5;
const ARM_EVERY_S = 0.5;
// Besides the ESCs' own arming time.
const ARM_WITHIN_S = 20;

export interface ScenarioRunParts {
  readonly scenario: Scenario;
  readonly setup: ScenarioSetup;
  readonly trueRig: Rig;
  readonly workbench: Workbench;
  readonly craft: CraftRuntime;
  /** What the rig's files gave the controller in its first tick. */
  readonly actions: readonly RigAction[];
  readonly simOperator: SimOperator;
  /** The name under which `simOperator` drives. */
  readonly operatorName: string;
  readonly behaviour?: BehaviourRunner;
}

/** One run of a scenario: it arms the craft, casts off, plays the steps and watches the world. */
export class ScenarioRun {
  /** Null until the craft is armed, which is when the scenario's own time starts. */
  startedAtS: number | null = null;
  ended = false;
  /** Somebody is watching, so the operator stays on after the end to keep the demonstration going. */
  watched = false;
  /** Null unless the scenario is a course, which is one that ends after its flight. */
  readonly race: Race | null;
  /** Somebody can drive, so on a course the operator arms the craft and leaves the start to them. */
  leavesStart = false;
  /** The craft is being held at the start of a course. */
  isWaiting = false;
  /** The scenario's own steps have been set going. */
  hasDemonstrated = false;
  private problem: string | null = null;
  private takenOver = false;
  private sawLast = false;
  private pressedAtS = -Infinity;
  private status: { readonly atS: number; readonly telemetry: Telemetry } | null = null;
  private readonly script: Script;
  private checks: readonly Check[];

  constructor(private readonly parts: ScenarioRunParts) {
    const { scenario, setup, trueRig, workbench, simOperator } = parts;
    this.script = new Script(scenario.file.step, setup.scale, trueRig, workbench, simOperator);
    this.checks = this.checksFrom(setup.setting.startM ?? ZERO);
    const { step, ends_after: last } = scenario.file;
    const pointsM = step.flatMap(({ fly_through: points = [] }) => points.map(setup.scale.pointM));
    const { standoffM } = trueRig.control.follow;
    this.race =
      last === 'flight' && pointsM.length > 0
        ? new Race(setup.setting.startM ?? ZERO, pointsM, standoffM)
        : null;
  }

  /** The scenario's operator never arms again after a stop, and never takes the controls back. */
  canDemonstrate(): boolean {
    return !this.noticeTakeover() && this.telemetry().armed;
  }

  /** Casts off, and plays the steps. */
  demonstrate(): void {
    this.castOff();
    this.hasDemonstrated = true;
    this.script.start(() => !this.noticeTakeover());
  }

  sample(truth: Truth): void {
    this.race?.sample(truth, () => this.parts.craft.telemetry());
    if (this.isWaiting && this.noticeTakeover()) this.castOff();
    if (this.startedAtS === null && !this.isWaiting) {
      if (!this.ended) this.prepare(truth.timeS);
      return;
    }
    if (truth.timeS - this.pressedAtS >= KEEP_ALIVE_EVERY_S) {
      this.pressedAtS = truth.timeS;
      // A thumb on a control is never quite still, but a pad that has been put down says nothing.
      if (this.script.holdsControl || this.isWaiting || (this.ended && this.watched))
        this.parts.simOperator.keepAlive();
    }
    // The checks are for the scenario's own driving. A person's run is judged by the race alone.
    if (this.startedAtS === null || !this.hasDemonstrated) return;
    this.script.sample(truth);
    if (!this.ended) this.judge(truth.timeS - this.startedAtS, truth);
  }

  verdict(): ScenarioVerdict {
    const checks = this.checks.map((check) => check.result());
    const problem = this.ended ? this.problem : 'The run was stopped before its end.';
    const passed = problem === null && checks.every((check) => check.passed);
    const { behaviour } = this.parts;
    return { passed, checks, problem, ...(behaviour && { heldBackS: behaviour.heldBackS }) };
  }

  private checksFrom(startM: Vec2): Check[] {
    const { scenario, setup, craft, workbench, actions } = this.parts;
    const context = {
      standoffM: craft.rig.control.follow.standoffM,
      startM,
      path: setup.path,
      ...layoutOf(craft.rig.control, actions, startM),
      status: () => this.telemetry(),
      pointsToFly: () => this.script.pointsToFly,
    };
    const symbol = scenario.file.distances === 'standoffs' ? 'S' : 'm';
    return scenario.file.check.map(
      (entry) =>
        new Check(entry, context, { unitM: setup.scale.unitM, symbol }, () =>
          workbench.simSensors.gpsErrorM(),
        ),
    );
  }

  private prepare(nowS: number): void {
    const { workbench, craft, simOperator } = this.parts;
    const { armed, reason } = this.telemetry();
    if (armed && this.race && this.leavesStart) {
      this.isWaiting = true;
      // A craft that is afloat would drift off the start.
      workbench.world.hold(true);
    } else if (armed) {
      this.demonstrate();
    } else if (nowS > ARM_WITHIN_S + craft.rig.control.thrusters.armingS) {
      workbench.world.castOff();
      this.end(`The craft did not arm. ${reason}`);
    } else if (
      isTimeToArm(this.telemetry(), workbench.world.afloat) &&
      nowS - this.pressedAtS >= ARM_EVERY_S
    ) {
      this.pressedAtS = nowS;
      simOperator.arm();
    }
  }

  private castOff(): void {
    const { scenario, workbench } = this.parts;
    const { held, roll, pitch, yaw } = scenario.file.craft;
    this.startedAtS = workbench.clock.nowS();
    // A craft that was switched on afloat has drifted since.
    this.checks = this.checksFrom(workbench.world.pose().positionM);
    workbench.world.castOff();
    if (held || this.isWaiting) workbench.world.hold(held);
    this.isWaiting = false;
    for (const [axis, swing] of [
      ['roll', roll],
      ['pitch', pitch],
      ['yaw', yaw],
    ] as const) {
      if (swing) workbench.world.swing(axis, { amplitudeRad: toRad(swing.amplitude_deg), hz: swing.hz });
    }
  }

  private judge(timeS: number, truth: Truth): void {
    const { scenario, setup } = this.parts;
    const last = scenario.file.ends_after;
    for (const check of this.checks) check.sample(timeS, truth);
    const inLast = last === 'flight' ? this.script.pointsToFly > 0 : last && this.telemetry().mode === last;
    if (inLast) this.sawLast = true;

    if (this.sawLast && !inLast) {
      this.end(null);
    } else if (timeS >= setup.durationS) {
      const missed = `After ${timeS.toFixed(0)} s, "${last ?? ''}" had still not ${this.sawLast ? 'ended' : 'begun'}.`;
      this.end(last ? `${missed} ${this.telemetry().reason}` : null);
    }
  }

  private end(problem: string | null): void {
    this.ended = true;
    this.problem = this.noticeTakeover()
      ? 'Somebody took the controls.'
      : (this.parts.behaviour?.failure ?? problem);
  }

  private noticeTakeover(): boolean {
    const { operator, armed } = this.telemetry();
    return (this.takenOver ||= armed && operator !== null && operator !== this.parts.operatorName);
  }

  private telemetry(): Telemetry {
    const atS = this.parts.workbench.clock.nowS();
    if (!this.status || atS - this.status.atS > STATUS_KEEPS_S) {
      this.status = { atS, telemetry: this.parts.craft.telemetry() };
    }
    return this.status.telemetry;
  }
}
