import type { PathShape } from '../../../control/config.js';
import type { Vec2 } from '../../../control/math/vector.js';
import { MAX_DRAWN_WAYPOINTS } from '../../messages.js';
import { button, byId, setPressed, setText } from '../dom.js';
import type { PageOperator } from '../input/page-operator.js';
import type { PageSession } from '../session.js';
import type { MapView } from './view.js';

const MIN_WAYPOINTS = 3;
/** The built-in scenario that gives the craft a position source. */
const PATH_SCENARIO = 'path';

const toMillimetre = (valueM: number): number => Math.round(valueM * 1000) / 1000;

/** Lets the user click a loop onto the map, and send the simulated craft round it. */
export function useWaypoints(session: PageSession, view: MapView, operator: PageOperator): void {
  let waypoints: readonly Vec2[] | null = null;

  function place(placed: readonly Vec2[] | null): void {
    waypoints = placed;
    const shape: PathShape | null = placed && { kind: 'waypoints', waypoints: placed, origin: null };
    const needed = MIN_WAYPOINTS - (placed?.length ?? 0);
    view.draft = shape;
    if (placed) view.holds.add('waypoints');
    else view.holds.delete('waypoints');
    byId('route').hidden = !placed;
    byId('view').classList.toggle('placing', placed !== null);
    setPressed(button('waypoints'), placed !== null);
    setText(byId('route-hint'), needed > 0 ? `Click ${needed} more on the map` : 'Click more, or go');
    button('route-undo').disabled = !placed?.length;
    button('route-go').disabled = needed > 0;
  }

  button('waypoints').addEventListener('click', () => {
    const { scene } = session;
    place(waypoints ? null : []);
    if (waypoints && scene?.menu && !scene.config.position) {
      const { rig, weather } = scene.menu;
      session.send({ kind: 'choose', rig, scenario: PATH_SCENARIO, weather });
    }
  });
  button('route-undo').addEventListener('click', () => place(waypoints?.slice(0, -1) ?? null));
  button('route-go').addEventListener('click', () => {
    if (view.draft) operator.act({ kind: 'path', shape: view.draft });
    operator.act({ kind: 'mode', mode: 'path' });
    place(null);
  });
  view.onClick = ({ x, y }) => {
    if (waypoints && waypoints.length < MAX_DRAWN_WAYPOINTS)
      place([...waypoints, { x: toMillimetre(x), y: toMillimetre(y) }]);
  };
  session.onScene(({ config }) => place(waypoints && config.position ? [] : null));
}
