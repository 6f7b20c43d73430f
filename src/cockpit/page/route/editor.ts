import { isOnMap, MISSION_ENDS, type Waypoint } from '../../../control/paths/route.js';
import { button, byId, find, make, setPressed, setText } from '../dom.js';
import type { PageOperator } from '../input/page-operator.js';
import type { Chart } from '../map/chart.js';
import { handlesOf } from '../map/draw-route.js';
import type { MapView } from '../map/view.js';
import { forReader } from '../panels/wording.js';
import type { PageSession } from '../session.js';
import { routeCsv } from './csv.js';
import { RouteDraft } from './draft.js';
import { lengthM, metresText } from './measure.js';
import { isSameRoute, routeDrawing } from './route-drawing.js';
import { routeTool } from './route-tool.js';
import { DrawingSender } from './sender.js';
import { useWaypointFields } from './waypoint-fields.js';

/** The built-in scenario that gives the craft a position source. */
const MISSION_SCENARIO = 'mission';
const FILE_NAME = 'route.csv';

function download(text: string): void {
  const link = make('a');
  link.href = `data:text/csv,${encodeURIComponent(text)}`;
  link.download = FILE_NAME;
  link.click();
}

/** The same spot of the view, in metres. */
function inMetres(waypoint: Waypoint, chart: Chart): Waypoint {
  const [atM] = isOnMap(waypoint) ? [] : chart.locate([waypoint]);
  return atM ? { xM: atM.x, yM: atM.y, speedMps: waypoint.speedMps, waitS: waypoint.waitS } : waypoint;
}

/** The panel in which a route is drawn, changed, saved, sent and started. */
export function useRouteEditor(session: PageSession, view: MapView, operator: PageOperator): void {
  const draft = new RouteDraft(() => session.route);
  const ending = find('route-end', HTMLSelectElement);
  /** The answer to the last thing that was done. */
  let note = '';
  /** The last one that had a place on Earth. */
  let earthChart = view.chart;
  const sender = new DrawingSender(session, operator, {
    taken() {
      draft.handOver();
      note = `The craft has the route.${session.frame?.telemetry.armed ? '' : ' Arm it, and choose Mission.'}`;
    },
    started: () => view.tool === tool && view.setTool(null),
  });

  const canEdit = () => session.scene?.config.position?.kind === 'overhead' || view.chart.origin !== null;
  const tool = routeTool(draft, view, { canEdit, edit, close: () => showOpen(false) });
  const showFields = useWaypointFields(draft, () => session.scene?.config, edit);

  function edit(change: () => void, answer = ''): void {
    // What is on its way is no longer what is shown.
    sender.cancel();
    change();
    note = answer;
    show();
  }

  function showOpen(open: boolean): void {
    byId('route-editor').hidden = !open;
    document.body.classList.toggle('editing', open);
    setPressed(button('route-open'), open);
    if (open) scrollTo(0, 0);
    draft.select(null);
    note = '';
  }

  function hint(): string {
    const { sentShare } = sender;
    if (sentShare !== null) return `Sending the route: ${Math.round(100 * sentShare)}%`;
    if (sender.problem ?? note) return sender.problem ?? note;
    if (!canEdit()) return 'A route can be drawn once the GPS has a fix.';
    const picture = tool.picture();
    const count = picture.pointsM.length;
    if (count === 0) return 'Tap the map to place the first waypoint.';
    const size = `${count} ${count === 1 ? 'waypoint' : 'waypoints'}, ${metresText(lengthM(picture.pointsM))}`;
    const help = handlesOf(view.viewport, picture).crowded ? 'Zoom in to edit.' : 'Tap to add, drag to move.';
    return `${size}${draft.isChanged ? ', not sent' : ''}. ${help}`;
  }

  function show(): void {
    button('route-open').classList.toggle('unsent', draft.isChanged);
    if (view.tool !== tool) return;
    const { waypoints, end } = draft.route;
    const canSend = waypoints.length > 0 && sender.sentShare === null;
    const armed = session.frame?.telemetry.armed;
    setText(byId('route-hint'), hint());
    if (ending.value !== end) ending.value = end;
    button('route-undo').disabled = !draft.isChanged;
    button('route-clear').disabled = button('route-save').disabled = waypoints.length === 0;
    button('route-send').disabled = !canSend || !draft.isChanged;
    button('route-start').disabled = !canSend || !armed;
    button('route-start').title = armed ? 'Drive this route from its first waypoint' : 'Arm the craft first';
    showFields();
  }

  function save(): void {
    const { waypoints, end } = draft.route;
    const text = routeCsv(waypoints, view.chart);
    if (text) download(text);
    const ending = ` The file does not say "then ${end}". Put end = "${end}" under [mission] in the rig file.`;
    const saved = forReader(session, `Saved as ${FILE_NAME}.${end === 'hold' ? '' : ending}`);
    note = text ? saved : 'This route can be saved once the GPS has a fix.';
  }

  function start(): void {
    const drawing = routeDrawing(draft.route, session, operator);
    // Sending a route again is what takes it back to its first waypoint.
    const isReady = !draft.isChanged && session.frame?.telemetry.mission?.index === 0;
    sender.send(isReady ? { ...drawing, parts: [] } : drawing, true);
  }

  const actions = {
    'route-undo': () => edit(() => draft.undo()),
    'route-clear': () => edit(() => draft.clear()),
    'route-save': save,
    'route-send': () => sender.send(routeDrawing(draft.route, session, operator), false),
    'route-start': start,
    'route-open': () => {
      const opens = view.tool !== tool;
      showOpen(opens);
      view.setTool(opens ? tool : null);
      if (opens) session.chooseForPosition(MISSION_SCENARIO);
    },
  };
  for (const [id, action] of Object.entries(actions)) {
    button(id).addEventListener('click', () => {
      action();
      show();
    });
  }
  ending.append(...MISSION_ENDS.map((end) => new Option(`then ${end}`, end)));
  ending.addEventListener('change', () => {
    const end = MISSION_ENDS.find((name) => name === ending.value);
    if (end) edit(() => draft.setEnd(end));
  });

  session.onFrame(() => {
    if (view.chart.origin) earthChart = view.chart;
    show();
  });
  session.onRoute(() => draft.takeBackUnless((route) => isSameRoute(route, session.route)));
  // A scene comes again at each reconnection, which must not cost the user a drawing.
  session.onScene(({ config: { position, hasThrusters }, menu, replay }) => {
    button('route-open').hidden = replay !== null || !hasThrusters || (!position && !menu);
    note = '';
    if (position?.kind === 'overhead') draft.convert((waypoint) => inMetres(waypoint, earthChart));
    if (view.tool === tool && (!position || replay)) view.setTool(null);
  });
}
