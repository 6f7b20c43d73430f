import type { Figure } from './figures.js';

type Shown = Figure & { readonly truth?: number };

/** Shows no more digits than the uncertainty supports. */
function cellsOf(figure: Shown): string[] {
  const size = figure.found ? figure.uncertainty : Math.abs(figure.old) / 10 || 0.01;
  const decimals = Math.min(Math.max(Math.ceil(-Math.log10(size / 3)), 0), 5);
  const show = (value: number): string => value.toFixed(decimals);
  return [
    figure.unit ? `${figure.label} (${figure.unit})` : figure.label,
    show(figure.old),
    figure.found ? `${show(figure.value)} ± ${show(figure.uncertainty)}` : 'not found',
    figure.truth === undefined ? '' : show(figure.truth),
  ];
}

/** The figures as a table. Only a simulation has a truth to show beside them. */
export function figureTable(figures: readonly Shown[]): string {
  const header = ['', 'Old', 'Fitted (95%)', figures[0]?.truth !== undefined ? 'True' : ''];
  const rows = [header, ...figures.map(cellsOf)];
  const widths = header.map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)));
  const lines = rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('   ')
      .trimEnd(),
  );
  const missing = figures.flatMap((figure) =>
    figure.found ? [] : [`${figure.label} keeps its old value: ${figure.why}.`],
  );
  return [...lines, ...(missing.length > 0 ? ['', ...missing] : [])].join('\n');
}
