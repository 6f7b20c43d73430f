import type { Controls } from '../../control/inputs.js';
import type { Rig } from '../../runtime/types.js';
import { checkFault } from '../faults.js';
import type { Hands } from '../operator.js';
import type { Workbench } from '../workbench.js';
import type { Truth } from '../world/truth.js';
import { KeyFlyer } from './key-flyer.js';
import type { Step } from './schema.js';
import type { Scale } from './stage.js';

const FLYING_SPEED_SHARE = 0.5;
const POINT_REACHED_STANDOFFS = 0.5;

function controlsOf({ thrust, turn, keys }: Step): Partial<Controls> | null {
  if (thrust === undefined && turn === undefined && keys === undefined) return null;
  const pressed = (side: string) => Number(keys === side || keys === 'both');
  return { thrust, turn, leftKey: pressed('left'), rightKey: pressed('right') };
}

/** Carries out a scenario's steps, each at its time. */
export class Script {
  private flyer: KeyFlyer | null = null;
  private driving: Step | null = null;
  private pointsSkipped = 0;

  constructor(
    private readonly steps: readonly Step[],
    private readonly scale: Scale,
    private readonly trueRig: Rig,
    private readonly workbench: Workbench,
    private readonly hands: Hands,
  ) {
    for (const { fault } of steps) if (fault) checkFault(trueRig, fault);
  }

  get pointsToFly(): number {
    return this.pointsSkipped + (this.flyer?.pointsLeft ?? 0);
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

  /** Gives the flyer a look at the course. */
  sample(truth: Truth): void {
    if (!this.flyer) return;
    const { left, right } = this.flyer.keys(truth);
    this.hands.move({ leftKey: Number(left), rightKey: Number(right) });
  }

  private begin(step: Step): void {
    const { hands, scale, workbench } = this;
    const { follow, craft } = this.trueRig.control;
    const controls = controlsOf(step);
    if (step.mode ?? controls ?? step.fly_through) this.letGo();
    if (step.press) hands[step.press]();
    if (step.mode) hands.choose(step.mode);
    if (controls ?? step.fly_through) this.driving = step;
    if (controls) hands.move(controls);
    if (step.fly_through) {
      const speedMps = scale.speedMps(step, FLYING_SPEED_SHARE);
      const reachM = POINT_REACHED_STANDOFFS * follow.standoffM;
      this.flyer = new KeyFlyer(step.fly_through.map(scale.pointM), speedMps, reachM, craft);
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

  private end(step: Step): void {
    if (step.fault) this.workbench.faults.set(step.fault, false);
    if (step === this.driving) this.letGo();
  }

  private letGo(): void {
    if (this.driving) this.hands.move();
    this.pointsSkipped = this.pointsToFly;
    this.driving = this.flyer = null;
  }
}
