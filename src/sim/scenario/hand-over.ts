import type { ModeName } from '../../control/inputs.js';
import { UserError } from '../../errors.js';
import type { Scenario } from './load.js';
import { scenarioSchema, type StepEntry } from './schema.js';

// `return` and `tune` are left alone: a scenario that chooses one of them is about that mode.
const REPLACED: readonly (ModeName | 'flight' | undefined)[] = [
  'follow',
  'seek',
  'hold',
  'path',
  'mission',
  'guided',
];

const drives = ({ mode, thrust, turn, keys, fly_through }: StepEntry): boolean =>
  (mode ?? thrust ?? turn ?? keys ?? fly_through) !== undefined;

/** The scenario with a behaviour driving wherever a mode of ours would, so that its checks judge the behaviour alone. */
export function handOver(scenario: Scenario): Scenario {
  const { file, name } = scenario;
  const steps = file.step.some(drives)
    ? file.step
    : [...scenarioSchema.parse({ step: [{ mode: 'follow' }] }).step, ...file.step];
  if (!steps.some(({ mode }) => REPLACED.includes(mode))) {
    throw new UserError(
      `The scenario ${name} never lets a behaviour drive. Use one that has a step with mode = "follow", such as arrive.`,
    );
  }
  return {
    ...scenario,
    file: {
      ...file,
      // A behaviour has no end of its own, so it has the scenario's whole time.
      ends_after: REPLACED.includes(file.ends_after) ? undefined : file.ends_after,
      // As on a real craft, `follow` is what starts it.
      step: steps.map((step) => (REPLACED.includes(step.mode) ? { ...step, mode: 'follow' } : step)),
      check: file.check.map((check) =>
        REPLACED.includes(check.mode) ? { ...check, mode: 'guided' } : check,
      ),
    },
  };
}
