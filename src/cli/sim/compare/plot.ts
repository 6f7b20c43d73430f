import { existsSync } from 'node:fs';
import { dirname } from 'node:path';
import type { Vec2 } from '../../../control/math/vector.js';
import { UserError } from '../../../errors.js';
import { holdsOtherData } from '../../../recording/replaceable.js';
import { CHART, drawChart, label, type Chart, type Series } from './chart.js';
import { LETTERS, measuresOf, passedOf, titleOf, type Comparison, type Measured } from './comparison.js';
import type { TracePoint } from './traced-run.js';

// Blue and orange can be told apart with any colour vision, and dots and rings in black and white.
const STYLES = [
  { colour: '#0072b2', shape: 'dots', sign: '●' },
  { colour: '#d55e00', shape: 'rings', sign: '○' },
] as const;
const MARKER_COLOUR = '#999';
const HEADER_HEIGHT = 80;
const OPENING = '<svg xmlns="http://www.w3.org/2000/svg" class="twinhelm-plot"';

/** Throws unless a plot may take this name, so that a slip is found before the runs. */
export function checkPlotPath(path: string): void {
  if (!/\.svg$/i.test(path)) throw new UserError(`The plot is an SVG file, so ${path} must end in .svg.`);
  if (!existsSync(dirname(path)))
    throw new UserError(`Cannot write ${path}: its folder does not exist. Make it first.`);
  if (holdsOtherData(path, OPENING.length, (start) => start.toString() === OPENING))
    throw new UserError(`${path} is not a twinhelm plot, and --plot would overwrite it. Give another name.`);
}

/** What the first seed looked like. */
function traceCharts({ sides }: Comparison): Chart[] {
  const seed = sides[0].runs[0]?.result.seed ?? '';
  const pointsOf = (side: number, read: (point: TracePoint) => Vec2 | null) =>
    sides[side]?.runs[0]?.trace.flatMap((point) => read(point) ?? []) ?? [];
  const lines = (read: (point: TracePoint) => Vec2 | null): Series[] =>
    STYLES.map(({ colour }, side) => ({ colour, shape: 'line', points: pointsOf(side, read) }));
  const markers = lines(({ markerM }) => markerM).flatMap(({ points }): Series[] => [
    { colour: MARKER_COLOUR, shape: 'line', points },
    { colour: MARKER_COLOUR, shape: 'rings', points: points.slice(-1) },
  ]);
  const ranges = lines(({ timeS, rangeM }) => (rangeM === null ? null : { x: timeS, y: rangeM }));
  const hasMarker = ranges.some(({ points }) => points.length > 0);
  const tracks: Chart = {
    title: `Seed ${seed} from above (m)${hasMarker ? ', with the marker in grey' : ''}`,
    xLabel: 'x (m)',
    axes: 'map',
    series: [...markers, ...lines(({ positionM }) => positionM)],
  };
  const range = { title: `Seed ${seed}: range to the marker (m)`, xLabel: 'time (s)', series: ranges };
  return hasMarker ? [tracks, range] : [tracks];
}

function seedsChart({ sides }: Comparison, measured: Measured): Chart {
  const { values, atLeast, atMost } = measured;
  const firstSeed = sides[0].runs[0]?.result.seed ?? 0;
  return {
    title: titleOf(measured),
    xLabel: values.flat().includes(null) ? 'seed (no mark where it never happened)' : 'seed',
    axes: 'seeds',
    limits: [atLeast, atMost].filter((limit) => limit !== null),
    series: STYLES.map(({ colour, shape }, side) => ({
      colour,
      shape,
      points: values[side]?.flatMap((y, index) => (y === null ? [] : { x: firstSeed + index, y })) ?? [],
    })),
  };
}

/** An SVG file's text. */
export function comparisonPlot(comparison: Comparison): string {
  const charts = [
    ...traceCharts(comparison),
    ...measuresOf(comparison).map((measured) => seedsChart(comparison, measured)),
  ];
  const width = 2 * CHART.width;
  const height = HEADER_HEIGHT + CHART.height * Math.ceil(charts.length / 2);
  return [
    `${OPENING} width="${width}" height="${height}" viewBox="0 0 ${width} ${height}" font-family="sans-serif" font-size="12">`,
    `<rect width="${width}" height="${height}" fill="#fff"/>`,
    label(20, 28, `${comparison.title}. Dashed lines are limits.`, 'font-size="16"'),
    ...comparison.sides.map((side, index) => {
      const { sign, colour } = STYLES[index] ?? STYLES[0];
      const text = `${sign} ${LETTERS[index] ?? ''}: ${side.name}, ${passedOf(side)} passed`;
      return label(20, 50 + 20 * index, text, `font-size="14" fill="${colour}"`);
    }),
    ...charts.map((chart, index) => {
      const [x, y] = [CHART.width * (index % 2), HEADER_HEIGHT + CHART.height * Math.floor(index / 2)];
      return `<g transform="translate(${x} ${y})">\n${drawChart(chart)}\n</g>`;
    }),
    '</svg>\n',
  ].join('\n');
}
