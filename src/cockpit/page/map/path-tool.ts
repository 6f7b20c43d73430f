import type { PathShape } from '../../../control/config.js';
import { pathProblem } from '../../../control/paths/limits.js';
import { isOnMap, type Route } from '../../../control/paths/route.js';
import { MAX_DRAWN_WAYPOINTS } from '../../messages.js';
import { button, byId, setPressed, setText } from '../dom.js';
import type { PageOperator } from '../input/page-operator.js';
import { RouteDraft } from '../route/draft.js';
import { DrawingSender } from '../route/sender.js';
import type { PageSession } from '../session.js';
import type { MapTool, MapView } from './view.js';

const MIN_WAYPOINTS = 3;
/** The built-in scenario that gives the craft a position source. */
const PATH_SCENARIO = 'path';
const NO_POSITION = `This craft has no position source, so it cannot follow a path. Choose the scenario "${PATH_SCENARIO}".`;

const toMillimetre = (valueM: number): number => Math.round(valueM * 1000) / 1000;

const shapeOf = ({ waypoints }: Route): PathShape => ({
  kind: 'waypoints',
  waypoints: waypoints.filter(isOnMap).map(({ xM, yM }) => ({ x: xM, y: yM })),
  origin: null,
});

/** Lets the user click a loop onto the map, and send the simulated craft round it. */
export function usePathTool(session: PageSession, view: MapView, operator: PageOperator): void {
  const draft = new RouteDraft(() => null);
  /** Why the last thing that was done had no effect. */
  let problem: string | null = null;
  // Measuring a curve is slow, and is remembered for each shape.
  let drawn = { route: draft.route, shape: shapeOf(draft.route) };

  const isOnCraft = (route: Route) => JSON.stringify(session.path) === JSON.stringify(shapeOf(route));
  const sender = new DrawingSender(session, operator, {
    started() {
      draft.handOver();
      if (view.tool === tool) view.setTool(null);
    },
  });

  function shape(): PathShape {
    if (drawn.route !== draft.route) drawn = { route: draft.route, shape: shapeOf(draft.route) };
    return drawn.shape;
  }

  function hint(): string {
    if (sender.sentShare !== null) return 'Sending the path…';
    const needed = MIN_WAYPOINTS - draft.route.waypoints.length;
    return (
      problem ??
      sender.problem ??
      (needed > 0 ? `Place ${needed} more on the map` : 'Place more, or press Go')
    );
  }

  function show(): void {
    const count = draft.route.waypoints.length;
    const isOpen = view.tool === tool;
    byId('path-tools').hidden = !isOpen;
    setPressed(button('path-open'), isOpen);
    button('path-open').classList.toggle('unsent', count > 0);
    setText(byId('path-hint'), hint());
    byId('path-hint').classList.toggle('problem', (problem ?? sender.problem) !== null);
    button('path-undo').disabled = !draft.isChanged;
    button('path-clear').disabled = count === 0;
    button('path-go').disabled = count < MIN_WAYPOINTS || sender.sentShare !== null;
  }

  function edit(change: () => void): void {
    // What is on its way is no longer what is shown.
    sender.cancel();
    problem = null;
    change();
    show();
  }

  function go(): void {
    const { route } = draft;
    const action = { kind: 'path', shape: shape() } as const;
    problem = session.scene?.config.position ? pathProblem(action.shape) : NO_POSITION;
    if (problem) return;
    sender.send(
      { mode: 'path', parts: [() => operator.act(action)], isOnCraft: () => isOnCraft(route) },
      true,
    );
  }

  const tool: MapTool = {
    path: shape,
    close: () => sender.cancel(),
    tap: (atM) =>
      edit(() => {
        const { x, y } = view.chart.toMap(atM);
        const count = draft.route.waypoints.length;
        if (count < MAX_DRAWN_WAYPOINTS) draft.insert(count, { xM: toMillimetre(x), yM: toMillimetre(y) });
        else problem = `A drawn path can have ${MAX_DRAWN_WAYPOINTS} waypoints at most.`;
      }),
  };

  const actions = {
    'path-open': () => {
      const opens = view.tool !== tool;
      view.setTool(opens ? tool : null);
      if (opens) session.chooseForPosition(PATH_SCENARIO);
    },
    'path-undo': () => draft.undo(),
    'path-clear': () => draft.clear(),
    'path-go': go,
  };
  for (const [id, action] of Object.entries(actions))
    button(id).addEventListener('click', () => edit(action));

  session.onFrame(() => {
    draft.takeBackUnless(isOnCraft);
    show();
  });
  session.onScene(({ config, menu }) => {
    problem = null;
    if (view.tool === tool && !(config.hasThrusters && menu)) view.setTool(null);
  });
}
