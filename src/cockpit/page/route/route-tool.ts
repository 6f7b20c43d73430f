import { distance, type Vec2 } from '../../../control/math/vector.js';
import { MAX_WAYPOINTS } from '../../../control/paths/limits.js';
import { handlesOf, type Handle, type RoutePicture } from '../map/draw-route.js';
import type { MapTool, MapView } from '../map/view.js';
import type { RouteDraft } from './draft.js';

/** About half a fingertip. */
const REACH_PX = 20;

export interface RouteToolListener {
  /** False while the map has no place on Earth, and so nothing on it can be moved. */
  canEdit(): boolean;
  edit(change: () => void, note?: string): void;
  close(): void;
}

/** What taps and drags on the map do to the draft. */
export function routeTool(
  draft: RouteDraft,
  view: MapView,
  listener: RouteToolListener,
): MapTool & { picture(): RoutePicture } {
  const picture = (): RoutePicture => ({
    route: draft.route,
    pointsM: view.chart.locate(draft.route.waypoints),
    passed: 0,
    editing: { selected: draft.selected },
  });

  function under(atM: Vec2): { waypoint?: Handle; middle?: Handle } {
    const awayPx = (handle: Handle) => distance(handle.atM, atM) * view.viewport.pxPerM;
    const nearest = (handles: Handle[]) =>
      handles.filter((handle) => awayPx(handle) < REACH_PX).sort((a, b) => awayPx(a) - awayPx(b))[0];
    const { waypoints, middles } = handlesOf(view.viewport, picture());
    const waypoint = nearest(waypoints);
    return waypoint ? { waypoint } : { middle: nearest(middles) };
  }

  function insert(index: number, atM: Vec2): boolean {
    const hasRoom = draft.route.waypoints.length < MAX_WAYPOINTS;
    if (hasRoom) listener.edit(() => draft.insert(index, view.chart.placeAt(atM)));
    else listener.edit(() => undefined, `A route can have ${MAX_WAYPOINTS} waypoints at most.`);
    return hasRoom;
  }

  return {
    picture,
    close: () => listener.close(),
    tap(atM) {
      if (!listener.canEdit()) return;
      const { waypoint, middle } = under(atM);
      if (waypoint) draft.select(waypoint.index === draft.selected ? null : waypoint.index);
      else insert(middle?.index ?? draft.route.waypoints.length, middle?.atM ?? atM);
    },
    grab(atM) {
      if (!listener.canEdit()) return null;
      const { waypoint, middle } = under(atM);
      if (waypoint) draft.select(waypoint.index);
      else if (!middle || !insert(middle.index, middle.atM)) return null;
      let continues = !waypoint;
      return (toM) => {
        listener.edit(() => draft.move(view.chart.placeAt(toM), continues));
        continues = true;
      };
    },
  };
}
