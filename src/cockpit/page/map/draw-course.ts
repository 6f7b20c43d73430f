import { angleOf, blend, distance, subtract } from '../../../control/math/vector.js';
import type { Line, Scenery } from '../../../recording/truth.js';
import type { TelemetryFrame } from '../../messages.js';
import { COLOURS, type Painter } from './painter.js';

const SQUARE_PX = 6;
/** How long a crash keeps its figure on the map. */
const CRASH_SHOWN_S = 8;

/** Beside one end of the line, so that a craft on the middle of it does not hide the name. */
function labelLine(painter: Painter, name: string, { fromM, toM }: Line, colour: string): void {
  painter.badge(name, blend(fromM, toM, 0.15), 0, colour);
}

export function drawCourse(painter: Painter, { start, finish }: NonNullable<Scenery['course']>): void {
  painter.line([start.fromM, start.toM], { stroke: COLOURS.green, widthPx: 3, cap: 'butt' });
  const lengthPx = distance(finish.fromM, finish.toM) * painter.viewport.pxPerM;
  painter.at(finish.fromM, angleOf(subtract(finish.toM, finish.fromM)), (context) => {
    // Two dashed lines, out of step, make a chequered one.
    for (const row of [0, 1]) {
      context.moveTo(row * SQUARE_PX, (row - 0.5) * SQUARE_PX);
      context.lineTo(lengthPx, (row - 0.5) * SQUARE_PX);
    }
    painter.paint({ stroke: COLOURS.hull, widthPx: SQUARE_PX, dash: [SQUARE_PX, SQUARE_PX], cap: 'butt' });
  });
  labelLine(painter, 'start', start, COLOURS.green);
  labelLine(painter, 'finish', finish, COLOURS.hull);
}

/** The health that has just been lost, where the last of it went. A hull that bounces is struck several times. */
export function drawCrash(painter: Painter, history: readonly TelemetryFrame[]): void {
  const fromS = (history.at(-1)?.telemetry.timeS ?? 0) - CRASH_SHOWN_S;
  const shownAt = (at: number) => Math.ceil(history[at]?.telemetry.health ?? 0);
  const hits = history.flatMap(({ telemetry, truth }, at) => {
    const lost = shownAt(at - 1) - shownAt(at);
    return lost > 0 && telemetry.timeS > fromS
      ? [{ lost, atM: (truth ?? telemetry.estimate).positionM }]
      : [];
  });
  const last = hits.at(-1);
  const total = hits.reduce((sum, { lost }) => sum + lost, 0);
  if (last) painter.badge(`−${total} health`, last.atM, -34, COLOURS.red);
}
