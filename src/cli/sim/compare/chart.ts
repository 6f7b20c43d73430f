import type { Vec2 } from '../../../control/math/vector.js';
import { xmlText } from '../../../printable.js';

export interface Series {
  readonly points: readonly Vec2[];
  readonly colour: string;
  readonly shape: 'line' | 'dots' | 'rings';
}

export interface Chart {
  readonly title: string;
  readonly xLabel: string;
  readonly series: readonly Series[];
  /** Heights at which to draw a dashed line. */
  readonly limits?: readonly number[];
  /** A map has one scale for both axes, and seeds are whole numbers. */
  readonly axes?: 'map' | 'seeds';
}

export const CHART = { width: 480, height: 300 };
const AREA = { left: 60, top: 34, width: 400, height: 220 };
const MARGIN = 1.1;
const MIN_SPAN = 0.01;

export const label = (x: number, y: number, text: string, attributes = ''): string =>
  `<text x="${x}" y="${y}" ${attributes}>${xmlText(text)}</text>`;

function extentOf(values: readonly number[]) {
  const least = values.reduce((a, b) => Math.min(a, b), values[0] ?? 0);
  const most = values.reduce((a, b) => Math.max(a, b), least);
  return { middle: (least + most) / 2, span: MARGIN * Math.max(most - least, MIN_SPAN) };
}

/** Three to eight round numbers. */
function ticksOf(middle: number, span: number, minStep = 0): number[] {
  const power = 10 ** Math.floor(Math.log10(span / 3));
  const step = Math.max(power * ([5, 2].find((factor) => 3 * factor * power <= span) ?? 1), minStep);
  const first = Math.ceil((middle - span / 2) / step);
  const count = Math.floor((middle + span / 2) / step) - first + 1;
  return Array.from({ length: count }, (_, index) => Number(((first + index) * step).toPrecision(12)));
}

/** SVG elements that fill `CHART`. */
export function drawChart({ title, xLabel, series, limits = [], axes }: Chart): string {
  const points = series.flatMap((each) => each.points);
  const x = extentOf(points.map((point) => point.x));
  const y = extentOf([...points.map((point) => point.y), ...limits]);
  if (axes === 'map') {
    x.span = Math.max(x.span, (y.span * AREA.width) / AREA.height);
    y.span = (x.span * AREA.height) / AREA.width;
  }
  const { left, top, width, height } = AREA;
  const across = (value: number) =>
    Math.round(10 * (left + width * (0.5 + (value - x.middle) / x.span))) / 10;
  const down = (value: number) => Math.round(10 * (top + height * (0.5 - (value - y.middle) / y.span))) / 10;
  const level = (value: number, style: string) => `<path d="M${left} ${down(value)}h${width}" ${style}/>`;

  function draw({ points, colour, shape }: Series): string {
    if (shape === 'line') {
      const corners = points.map((point) => `${across(point.x)},${down(point.y)}`).join(' ');
      return `<polyline points="${corners}" fill="none" stroke="${colour}" stroke-width="1.5"/>`;
    }
    const circles = points.map(
      (point) => `<circle cx="${across(point.x)}" cy="${down(point.y)}" r="${shape === 'dots' ? 2.5 : 4}"/>`,
    );
    return `<g stroke="${colour}" fill="${shape === 'dots' ? colour : 'none'}">${circles.join('')}</g>`;
  }

  return [
    label(left, top - 10, title, 'font-weight="bold"'),
    label(left + width / 2, top + height + 34, xLabel, 'text-anchor="middle"'),
    ...ticksOf(x.middle, x.span, axes === 'seeds' ? 1 : 0).map((tick) =>
      label(across(tick), top + height + 16, String(tick), 'text-anchor="middle"'),
    ),
    ...ticksOf(y.middle, y.span).flatMap((tick) => [
      level(tick, 'stroke="#e4e4e4"'),
      label(left - 6, down(tick) + 4, String(tick), 'text-anchor="end"'),
    ]),
    ...limits.map((limit) => level(limit, 'stroke="#000" stroke-dasharray="5 4"')),
    `<rect x="${left}" y="${top}" width="${width}" height="${height}" fill="none" stroke="#888"/>`,
    ...series.map(draw),
  ].join('\n');
}
