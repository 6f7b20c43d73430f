import type { Controls } from '../../control/inputs.js';
import type { Rig } from '../../runtime/types.js';
import { checkFault } from '../faults.js';
import type { SimOperator } from '../operator.js';
import type { Workbench } from '../workbench.js';
import type { Truth } from '../world/truth.js';
import { KeyPilot } from './key-pilot.js';
import { POINT_REACHED_STANDOFFS } from './race.js';
import type { StepEntry } from './schema.js';
import type { Scale } from './setup.js';

const FLYING_SPEED_SHARE = 0.5;

function controlsOf({ thrust, turn, keys }: StepEntry): Partial<Controls> | null {
  if (thrust === undefined && turn === undefined && keys === undefined) return null;
  const pressed = (side: string) => Number(keys === side || keys === 'both');
  return { thrust, turn, leftKey: pressed('left'), rightKey: pressed('right') };
}

/** Carries out a scenario's steps, each at its time. */
export class Script {
  private pilot: KeyPilot | null = null;
  private driving: StepEntry | null = null;
  private pointsSkipped = 0;

  constructor(
    private readonly steps: readonly StepEntry[],
    private readonly scale: Scale,
    private readonly trueRig: Rig,
    private readonly workbench: Workbench,
    private readonly simOperator: SimOperator,
  ) {
    for (const { fault } of steps) if (fault) checkFault(trueRig, fault);
  }

  get pointsToFly(): number {
    return this.pointsSkipped + (this.pilot?.pointsLeft ?? 0);
  }

  /** The operator has a stick off centre, or a thumb on the keys. */
  get holdsControl(): boolean {
    const controls = this.driving && controlsOf(this.driving);
    return this.pilot !== null || Object.values(controls ?? {}).some(Boolean);
  }

  /** A step is left out if `wanted` says so when its time comes. */
  start(wanted: () => boolean): void {
    const { clock } = this.workbench;
    for (const step of this.steps) {
      clock.after(step.at_s, () => {
        if (!wanted()) return;
        this.begin(step);
        if (step.for_s !== undefined) clock.after(step.for_s, () => this.end(step));
      });
    }
  }

  /** Gives the key pilot a look at the course. */
  sample(truth: Truth): void {
    if (!this.pilot) return;
    const { left, right } = this.pilot.keys(truth);
    this.simOperator.move({ leftKey: Number(left), rightKey: Number(right) });
  }

  private begin(step: StepEntry): void {
    const { simOperator, scale, workbench } = this;
    const { follow, craft } = this.trueRig.control;
    const controls = controlsOf(step);
    if (step.mode ?? controls ?? step.fly_through) this.letGo();
    if (step.press) simOperator[step.press]();
    if (step.mode) simOperator.choose(step.mode);
    if (controls ?? step.fly_through) this.driving = step;
    if (controls) simOperator.move(controls);
    if (step.fly_through) {
      const speedMps = scale.speedMps(step, FLYING_SPEED_SHARE);
      const reachM = POINT_REACHED_STANDOFFS * follow.standoffM;
      this.pilot = new KeyPilot(step.fly_through.map(scale.pointM), speedMps, reachM, craft);
    }
    if (step.fault) workbench.faults.set(step.fault, true, step.amount);
    if (step.move_to) {
      workbench.world.moveMarker(
        (step.marker ?? 1) - 1,
        scale.pointM(step.move_to),
        scale.speedMps(step, Infinity),
      );
    }
  }

  private end(step: StepEntry): void {
    if (step.fault) this.workbench.faults.set(step.fault, false);
    if (step === this.driving) this.letGo();
  }

  private letGo(): void {
    if (this.driving) this.simOperator.move();
    this.pointsSkipped = this.pointsToFly;
    this.driving = this.pilot = null;
  }
}
