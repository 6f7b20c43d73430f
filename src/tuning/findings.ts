import { formatValue, type Changes } from '../config/edit.js';
import type { Rig } from '../runtime/types.js';
import { changesFor, parametersOf, statedParameter, type Parameter } from './parameters.js';
import type { Fit } from './fit.js';
import { parameterTable } from './table.js';

/** A fit, set against a rig file. */
export interface TuneFindings {
  /** How much of the run was fitted. */
  readonly usedS: number;
  /** The fitted parameters, under the name that `--json` prints. In a simulation each has its `truth` too. */
  readonly figures: readonly (Parameter & { readonly truth?: number })[];
  readonly changes: Changes;
}

export function findingsOf(fit: Fit, rig: Rig, trueRig?: Rig): TuneFindings {
  return {
    usedS: Math.round(fit.usedS),
    figures: parametersOf(fit, rig).map((parameter) => ({
      ...parameter,
      truth: trueRig && (statedParameter(parameter.name, trueRig, fit) ?? undefined),
    })),
    changes: changesFor(fit, rig),
  };
}

export function describeFindings({ usedS, figures, changes }: TuneFindings): string {
  const keys = Object.entries(changes).flatMap(([key, value]) =>
    value === null ? [] : [`  ${key} = ${formatValue(value)}`],
  );
  return [
    `Fitted from ${usedS} s of driving:`,
    '',
    parameterTable(figures),
    '',
    'These are the values for the rig file. They assume that its mass_kg is right:',
    ...keys,
  ].join('\n');
}
