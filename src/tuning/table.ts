import { inColumns } from '../columns.js';
import type { Parameter } from './parameters.js';

type Shown = Parameter & { readonly truth?: number };

/** Shows no more digits than the uncertainty supports. */
function cellsOf(parameter: Shown): string[] {
  const size = parameter.found ? parameter.uncertainty : Math.abs(parameter.old) / 10 || 0.01;
  const decimals = Math.min(Math.max(Math.ceil(-Math.log10(size / 3)), 0), 5);
  const show = (value: number): string => value.toFixed(decimals);
  return [
    parameter.unit ? `${parameter.label} (${parameter.unit})` : parameter.label,
    show(parameter.old),
    parameter.found ? `${show(parameter.value)} ± ${show(parameter.uncertainty)}` : 'not found',
    parameter.truth === undefined ? '' : show(parameter.truth),
  ];
}

/** The parameters as a table. Only a simulation has a truth to show beside them. */
export function parameterTable(parameters: readonly Shown[]): string {
  const header = ['', 'Old', 'Fitted (95%)', parameters[0]?.truth !== undefined ? 'True' : ''];
  const lines = inColumns([header, ...parameters.map(cellsOf)]);
  const missing = parameters.flatMap((parameter) =>
    parameter.found ? [] : [`${parameter.label} keeps its old value: ${parameter.why}.`],
  );
  return [...lines, ...(missing.length > 0 ? ['', ...missing] : [])].join('\n');
}
