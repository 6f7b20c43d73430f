import type { Route } from '../../../control/paths/route.js';
import { packRoute, ROWS_PER_PART } from '../../packed-route.js';
import type { PageOperator } from '../input/page-operator.js';
import type { PageSession } from '../session.js';
import type { Drawing } from './sender.js';

/** But for the rounding that a route gets on its way to the craft. */
export const isSameRoute = (route: Route, other: Route | null): boolean =>
  other !== null && JSON.stringify(packRoute(route)) === JSON.stringify(packRoute(other));

export function routeDrawing(route: Route, session: PageSession, operator: PageOperator): Drawing {
  const { rows, end } = packRoute(route);
  const count = rows.length;
  const parts = Array.from({ length: Math.ceil(count / ROWS_PER_PART) }, (_, part) => {
    const from = part * ROWS_PER_PART;
    return () => operator.sendRoutePart({ from, count, rows: rows.slice(from, from + ROWS_PER_PART), end });
  });
  return { mode: 'mission', parts, isOnCraft: () => isSameRoute(route, session.route) };
}
