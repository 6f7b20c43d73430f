import { formatValue, type Changes } from '../config/edit.js';
import type { Rig } from '../runtime/types.js';
import { changesFor, figuresOf, statedFigure, type Figure } from './figures.js';
import type { Fit } from './fit.js';
import { figureTable } from './table.js';

/** A fit, set against a rig file. */
export interface Findings {
  /** How much of the run was fitted. */
  readonly usedS: number;
  /** In a simulation each has its `truth` too. */
  readonly figures: readonly (Figure & { readonly truth?: number })[];
  readonly changes: Changes;
}

export function findingsOf(fit: Fit, rig: Rig, trueRig?: Rig): Findings {
  return {
    usedS: Math.round(fit.usedS),
    figures: figuresOf(fit, rig).map((figure) => ({
      ...figure,
      truth: trueRig && (statedFigure(figure.name, trueRig, fit) ?? undefined),
    })),
    changes: changesFor(fit, rig),
  };
}

export function describeFindings({ usedS, figures, changes }: Findings): string {
  const keys = Object.entries(changes).flatMap(([key, value]) =>
    value === null ? [] : [`  ${key} = ${formatValue(value)}`],
  );
  return [
    `Fitted from ${usedS} s of driving:`,
    '',
    figureTable(figures),
    '',
    'For the rig file, at the mass that it states:',
    ...keys,
  ].join('\n');
}
