import type { MissionEnd, Place, Route, Waypoint } from '../../../control/paths/route.js';

const NO_ROUTE: Route = { waypoints: [], end: 'hold' };

export type LegSettings = Pick<Waypoint, 'speedMps' | 'waitS'>;

/** The route in the editor: the craft's own, until it is changed here. */
export class RouteDraft {
  /** The route after each change. */
  private steps: Route[] = [];
  private picked: number | null = null;
  /** The last drawing that the craft took. */
  private handedOver: Route | null = null;

  constructor(private readonly crafts: () => Route | null) {}

  get route(): Route {
    return this.steps.at(-1) ?? this.crafts() ?? NO_ROUTE;
  }

  get isChanged(): boolean {
    return this.steps.length > 0;
  }

  /** An undo, or a new route from the craft, may have taken it away. */
  get selected(): number | null {
    return this.picked !== null && this.picked < this.route.waypoints.length ? this.picked : null;
  }

  select(index: number | null): void {
    this.picked = index;
  }

  /** It takes the speed of the leg that it divides, or else of the leg before. */
  insert(index: number, place: Place): void {
    const { waypoints } = this.route;
    const { speedMps } = waypoints[index] ?? waypoints.at(-1) ?? {};
    this.change({ waypoints: waypoints.toSpliced(index, 0, { ...place, speedMps }) });
    this.picked = index;
  }

  /** `continues` makes it part of the last change, so that a whole drag is undone at once. */
  move(place: Place, continues: boolean): void {
    this.replace(({ speedMps, waitS }) => [{ ...place, speedMps, waitS }], continues);
  }

  set(settings: LegSettings): void {
    this.replace((waypoint) => [{ ...waypoint, ...settings }]);
  }

  remove(): void {
    this.replace(() => []);
    this.picked = null;
  }

  setEnd(end: MissionEnd): void {
    this.change({ end });
  }

  clear(): void {
    this.change({ waypoints: [] });
  }

  undo(): void {
    this.steps.pop();
    this.picked = null;
  }

  /** The craft has taken the drawing, so the draft goes back to the craft's route. */
  handOver(): void {
    this.handedOver = this.steps.at(-1) ?? this.handedOver;
    this.steps = [];
    this.picked = null;
  }

  /** A craft that is started afresh forgets what it was given, and that drawing is then a draft again. */
  takeBackUnless(isOnCraft: (route: Route) => boolean): void {
    if (!this.handedOver || isOnCraft(this.handedOver)) return;
    this.steps.unshift(this.handedOver);
    this.handedOver = null;
  }

  /** Rewrites every waypoint that was drawn, for a craft that has another kind of map. */
  convert(converted: (waypoint: Waypoint) => Waypoint): void {
    const convert = ({ waypoints, end }: Route): Route => ({ waypoints: waypoints.map(converted), end });
    this.steps = this.steps.map(convert);
    this.handedOver &&= convert(this.handedOver);
  }

  private replace(replacement: (waypoint: Waypoint) => Waypoint[], continues = false): void {
    const { selected, route } = this;
    const waypoint = route.waypoints[selected ?? -1];
    if (selected === null || !waypoint) return;
    this.change({ waypoints: route.waypoints.toSpliced(selected, 1, ...replacement(waypoint)) }, continues);
  }

  private change(changed: Partial<Route>, continues = false): void {
    const route = { ...this.route, ...changed };
    if (continues) this.steps.pop();
    this.steps.push(route);
  }
}
