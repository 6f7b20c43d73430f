import uPlot from 'uplot';
import { toDeg } from '../../../control/math/scalar.js';
import { HISTORY_S, type TelemetryFrame, type Scene } from '../../messages.js';
import { byId, make, setText } from '../dom.js';
import type { PageSession } from '../session.js';

const REDRAW_MS = 100;
const HEADROOM = 1.15;
const DASH = [5, 4];

interface Line {
  readonly name: string;
  readonly value: (frame: TelemetryFrame, scene: Scene) => number | null;
}

interface Plot {
  readonly title: string;
  readonly unit: string;
  readonly decimals: number;
  /** The axis always covers this much, so that noise does not fill the plot. */
  readonly minRange: readonly [number, number];
  /** The second is dashed. */
  readonly lines: readonly Line[];
}

const PLOTS: readonly Plot[] = [
  {
    title: 'Range',
    unit: 'm',
    decimals: 2,
    minRange: [0, 1],
    lines: [
      { name: 'marker', value: ({ telemetry }) => telemetry.marker?.rangeM ?? null },
      { name: 'standoff', value: (_, { config }) => (config.hasThrusters ? config.follow.standoffM : null) },
    ],
  },
  {
    title: 'Yaw rate',
    unit: '°/s',
    decimals: 0,
    minRange: [-20, 20],
    lines: [
      { name: 'gyro', value: ({ telemetry }) => toDeg(telemetry.estimate.yawRateRadps) },
      { name: 'demand', value: ({ telemetry }) => toDeg(telemetry.estimate.wantedYawRateRadps) },
    ],
  },
  {
    title: 'Thrust',
    unit: '%',
    decimals: 0,
    minRange: [-100, 100],
    lines: [
      { name: 'left', value: ({ telemetry }) => 100 * telemetry.command.left },
      { name: 'right', value: ({ telemetry }) => 100 * telemetry.command.right },
    ],
  },
  {
    title: 'Loop time',
    unit: 'ms',
    decimals: 1,
    minRange: [0, 10],
    lines: [
      { name: 'longest', value: ({ telemetry }) => (telemetry.loopS > 0 ? 1000 * telemetry.loopS : null) },
    ],
  },
];

const colour = (name: string) => () => getComputedStyle(document.body).getPropertyValue(name);

function createChart({ minRange, lines }: Plot, holder: HTMLElement): uPlot {
  const axis = { stroke: colour('--muted'), font: '11px system-ui, sans-serif', ticks: { show: false } };
  const grid = { stroke: colour('--line'), width: 1 };
  const options: uPlot.Options = {
    width: 200,
    height: 80,
    padding: [8, 14, 0, 0],
    legend: { show: false },
    cursor: { show: false },
    scales: {
      x: { time: false, range: (_, fromS) => [fromS, fromS + HISTORY_S] },
      y: {
        range: (_, low, high) => [
          Math.min(HEADROOM * low, minRange[0]),
          Math.max(HEADROOM * high, minRange[1]),
        ],
      },
    },
    axes: [
      {
        ...axis,
        grid,
        size: 18,
        gap: 3,
        values: (_, times) => times.map((timeS) => `${timeS} s`),
      },
      { ...axis, grid, size: 34, gap: 4, space: 20 },
    ],
    series: [
      {},
      ...lines.map((_, at) => ({
        stroke: colour(at === 0 ? '--accent' : '--estimate'),
        dash: at === 0 ? undefined : DASH.map((px) => px * devicePixelRatio),
        width: 1.75,
        points: { show: false },
      })),
    ],
  };
  const chart = new uPlot(options, [[], ...lines.map(() => [])], holder);
  new ResizeObserver(() => chart.setSize({ width: holder.clientWidth, height: holder.clientHeight })).observe(
    holder,
  );
  return chart;
}

export function showPlots(session: PageSession): void {
  const redraws = PLOTS.map((plot) => {
    const { title, unit, decimals, lines } = plot;
    const readouts = lines.map(() => make('b'));
    const keys = lines.map(({ name }, at) =>
      make('span', at === 0 ? 'solid' : 'dashed', name, readouts[at] ?? ''),
    );
    const holder = make('div', 'chart');
    const heading = make('h2', '', `${title} `, make('small', '', unit));
    byId('plots').append(make('figure', 'card', make('figcaption', '', heading, ...keys), holder));
    const chart = createChart(plot, holder);
    return (scene: Scene) => {
      const { history } = session;
      const series = lines.map(({ value }) => history.map((frame) => value(frame, scene)));
      chart.setData([history.map(({ telemetry }) => telemetry.timeS), ...series]);
      readouts.forEach((readout, at) =>
        setText(readout, series[at]?.at(-1)?.toFixed(decimals).replace(/^-0$/, '0') ?? '–'),
      );
    };
  });

  let drawnAtMs = -Infinity;
  session.onFrame((_, scene) => {
    if (document.hidden || performance.now() - drawnAtMs < REDRAW_MS) return;
    drawnAtMs = performance.now();
    for (const redraw of redraws) redraw(scene);
  });
}
