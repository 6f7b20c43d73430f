import type { PathShape } from '../../../control/config.js';
import type { Vec2 } from '../../../control/math/vector.js';
import { MAX_DRAWN_WAYPOINTS } from '../../messages.js';
import { button, byId, setPressed, setText } from '../dom.js';
import type { PageOperator } from '../input/page-operator.js';
import type { PageSession } from '../session.js';
import type { MapTool, MapView } from './view.js';

const MIN_WAYPOINTS = 3;
/** The built-in scenario that gives the craft a position source. */
const PATH_SCENARIO = 'path';

const toMillimetre = (valueM: number): number => Math.round(valueM * 1000) / 1000;

/** Lets the user click a loop onto the map, and send the simulated craft round it. */
export function usePathTool(session: PageSession, view: MapView, operator: PageOperator): void {
  let shape: Extract<PathShape, { kind: 'waypoints' }> = { kind: 'waypoints', waypoints: [], origin: null };

  function place(waypoints: readonly Vec2[]): void {
    shape = { ...shape, waypoints };
    const needed = MIN_WAYPOINTS - waypoints.length;
    setText(byId('path-hint'), needed > 0 ? `Click ${needed} more on the map` : 'Click more, or go');
    button('path-undo').disabled = waypoints.length === 0;
    button('path-go').disabled = needed > 0;
  }

  function showOpen(open: boolean): void {
    byId('path-tools').hidden = !open;
    setPressed(button('path-open'), open);
    place([]);
  }

  const tool: MapTool = {
    path: () => shape,
    close: () => showOpen(false),
    tap(atM) {
      const { x, y } = view.chart.toMap(atM);
      if (shape.waypoints.length < MAX_DRAWN_WAYPOINTS)
        place([...shape.waypoints, { x: toMillimetre(x), y: toMillimetre(y) }]);
    },
  };

  button('path-open').addEventListener('click', () => {
    const opens = view.tool !== tool;
    showOpen(opens);
    view.setTool(opens ? tool : null);
    if (opens) session.chooseForPosition(PATH_SCENARIO);
  });
  button('path-undo').addEventListener('click', () => place(shape.waypoints.slice(0, -1)));
  button('path-go').addEventListener('click', () => {
    operator.act({ kind: 'path', shape });
    operator.act({ kind: 'mode', mode: 'path' });
    view.setTool(null);
  });
  session.onScene(({ config }) => {
    place([]);
    if (view.tool === tool && !config.position) view.setTool(null);
  });
}
