import type { ControlEvent } from '../control/outputs.js';
import { UserError } from '../errors.js';
import type { Rig, Tick } from '../runtime/types.js';
import { trueRigOf } from '../sim/launch.js';
import { Random } from '../sim/random.js';
import { asFelt } from '../sim/scenario/as-felt.js';
import type { Scenario } from '../sim/scenario/load.js';
import { SegmentCollector } from '../tuning/collector.js';
import { describeFindings, findingsOf, type TuneFindings } from '../tuning/findings.js';
import { fitCraft } from '../tuning/fit.js';
import { misstate } from '../tuning/misstate.js';

export interface TuneReport {
  readonly passed: boolean;
  readonly text: string;
  readonly json: { readonly tuning: TuneFindings | null };
}

export interface SimTune {
  /** Wrong by up to a factor of two: this is what control is given. */
  readonly rig: Rig;
  readonly trueRig: Rig;
  readonly onTick: (tick: Tick) => void;
  /** Fits what has been seen so far, and shows it beside the truth. */
  report(): TuneReport;
}

/** The tuning procedure around a simulated run, starting from a rig file that is spoiled on purpose. */
export function simTune(given: Rig, scenario: Scenario, seed: number): SimTune {
  const trueRig = trueRigOf(given, scenario, seed);
  const random = new Random(seed).fork('misstated');
  const rig = misstate(given, trueRig, () => random.next());
  const collector = new SegmentCollector(rig.control);
  let ending: ControlEvent | null = null;
  let tuning = false;
  return {
    rig,
    trueRig,
    onTick(tick) {
      if (ending !== null) return;
      collector.add(tick);
      const change = tick.events.findLast(({ kind }) => kind === 'mode');
      if (!change) return;
      if (tuning) ending = change;
      tuning = change.mode === 'tune';
    },
    report() {
      const failed = (text: string): TuneReport => ({ passed: false, text, json: { tuning: null } });
      if (ending?.code !== 'done')
        return failed(`Nothing was tuned. ${ending?.text ?? 'The manoeuvres did not end.'}`);
      try {
        const findings = findingsOf(
          fitCraft(rig, collector.segments()),
          rig,
          asFelt(trueRig, scenario, seed),
        );
        const intro =
          "For practice, the rig's values were made wrong by up to a factor of two. " +
          'The simulated craft then measured them again.';
        return {
          passed: true,
          text: `${intro}\n${describeFindings(findings)}\n`,
          json: { tuning: findings },
        };
      } catch (error) {
        if (error instanceof UserError) return failed(error.message);
        throw error;
      }
    },
  };
}
