import type { PathShape } from '../../../control/config.js';
import type { Vec2 } from '../../../control/math/vector.js';
import { FRAME_EVERY_MS, MAX_DRAWN_WAYPOINTS, type TelemetryFrame, type Scene } from '../../messages.js';
import { button, byId, find } from '../dom.js';
import type { PageSession } from '../session.js';
import { Chart, chartOf } from './chart.js';
import { drawCourse, drawCrash } from './draw-course.js';
import { drawCraft, drawFieldOfView, drawGhost } from './draw-craft.js';
import { drawGoal, drawPolygon, drawRoute, type RoutePicture } from './draw-route.js';
import { drawVectors } from './draw-vectors.js';
import {
  drawGrid,
  drawMarkers,
  drawPath,
  drawPlaces,
  drawScenery,
  drawTrail,
  drawWind,
} from './draw-world.js';
import { framingOf, type Sights } from './framing.js';
import { onGestures, pointIn } from './gestures.js';
import { GhostRun } from './ghost.js';
import { Viewport } from './viewport.js';
import { COLOURS, Painter } from './painter.js';
import { interpolate, snapshotOf, type MapSnapshot } from './snapshot.js';
import { tracePath } from './trace-path.js';

const ZOOM_STEP = 1.4;
/** On a narrow map the sticks would cover the bottom of a route or a course, unless this much more is kept clear. */
const NARROW_PX = 560;
const STICKS_PX = 70;
const calm = matchMedia('(prefers-reduced-motion: reduce)');

/** Takes the map's taps and drags while something is being drawn on it. */
export interface MapTool {
  tap(atM: Vec2): void;
  /** Told where a drag began. It may take that drag, by giving what to call at each move. */
  grab?(atM: Vec2): ((toM: Vec2) => void) | null;
  /** Drawn in place of the craft's path. */
  path?(): PathShape;
  /** Drawn in place of the craft's route. */
  picture?(): RoutePicture;
  /** It has been put down, or another has been taken up. */
  close(): void;
}

/** The view from above. */
export class MapView {
  readonly viewport = new Viewport();
  /** While anything is in here the view keeps still, since the user is pointing at it. */
  readonly holds = new Set<string>();
  chart = new Chart(null);
  /** For a tap that no tool takes. */
  onTap: (atM: Vec2) => void = () => undefined;
  private currentTool: MapTool | null = null;
  private readonly drawnListeners: ((snapshot: MapSnapshot) => void)[] = [];
  private readonly canvas = find('map', HTMLCanvasElement);
  private readonly usualLabel = this.canvas.ariaLabel;
  private readonly lawsDrawn = find('laws-drawn', HTMLInputElement);
  private readonly painter: Painter;
  private pictures: { from: MapSnapshot; to: MapSnapshot; atMs: number } | null = null;
  private ghost = new GhostRun();
  private drawnAtMs = -Infinity;
  private scheduled = false;

  constructor(private readonly session: PageSession) {
    const context = this.canvas.getContext('2d');
    if (!context) throw new Error('This browser cannot draw the map.');
    this.painter = new Painter(context, this.viewport);
    new ResizeObserver(() => this.resize()).observe(this.canvas);
    this.usePointer();
    session.onScene(({ config, scenery }) => {
      this.pictures = null;
      this.ghost = new GhostRun();
      this.refit();
      byId('legend').hidden = scenery === null;
      byId('view').classList.toggle('charted', config.position !== null);
    });
    session.onFrame((frame, scene) => {
      const chart = chartOf(frame, scene, this.chart);
      // The first fix puts the route on the map.
      if (chart !== this.chart && this.tool) this.refit();
      this.chart = chart;
      const ghost = this.lawsDrawn.checked ? this.ghost.catchUp(session.history, scene.config) : null;
      byId('law-legend').hidden = ghost === null;
      const to = snapshotOf(frame, scene, chart, ghost);
      this.canvas.ariaLabel = to.mishap ? `The craft from above. It is ${to.mishap}.` : this.usualLabel;
      this.pictures = { from: this.pictures?.to ?? to, to, atMs: performance.now() };
      this.schedule();
    });
  }

  get tool(): MapTool | null {
    return this.currentTool;
  }

  setTool(tool: MapTool | null): void {
    this.currentTool?.close();
    this.currentTool = tool;
    byId('view').classList.toggle('placing', tool !== null);
    if (!tool?.picture || !this.viewport.follows) return;
    // The tool's panel has just taken some of the map's room.
    this.resize();
    this.refit();
  }

  onDrawn(listener: (snapshot: MapSnapshot) => void): void {
    this.drawnListeners.push(listener);
  }

  placeOf(event: MouseEvent): Vec2 {
    return this.viewport.toWorld(pointIn(this.canvas, event));
  }

  /** At the next drawing, even if the view is being held still. */
  private refit(): void {
    this.drawnAtMs = -Infinity;
    this.viewport.reset();
  }

  private usePointer(): void {
    const { canvas, viewport } = this;
    onGestures(canvas, {
      tap: (atPx) => (this.tool ? this.tool.tap(viewport.toWorld(atPx)) : this.onTap(viewport.toWorld(atPx))),
      grab: (atPx) => {
        const drag = this.tool?.grab?.(viewport.toWorld(atPx));
        return drag ? (toPx) => drag(viewport.toWorld(toPx)) : null;
      },
      slide: (byPx) => viewport.slide(byPx),
      pinch: (factor, aboutPx) => viewport.zoomAbout(factor, aboutPx),
    });
    canvas.addEventListener('wheel', (event) => {
      event.preventDefault();
      const factor = ZOOM_STEP ** (-Math.sign(event.deltaY) / 4);
      if (viewport.follows && !this.tool) viewport.zoomBy(factor);
      else viewport.zoomAbout(factor, pointIn(canvas, event));
    });
    button('zoom-in').addEventListener('click', () => viewport.zoomBy(ZOOM_STEP));
    button('zoom-out').addEventListener('click', () => viewport.zoomBy(1 / ZOOM_STEP));
    button('zoom-fit').addEventListener('click', () => this.refit());
  }

  private resize(): void {
    const { canvas, viewport } = this;
    // A view that is held still for drawing would lose its edges when the phone is turned.
    if (viewport.follows && viewport.widthPx !== canvas.clientWidth) this.drawnAtMs = -Infinity;
    viewport.widthPx = canvas.clientWidth;
    viewport.heightPx = canvas.clientHeight;
    canvas.width = viewport.widthPx * devicePixelRatio;
    canvas.height = viewport.heightPx * devicePixelRatio;
    this.painter.context.scale(devicePixelRatio, devicePixelRatio);
    this.schedule();
  }

  private schedule(): void {
    if (this.scheduled) return;
    this.scheduled = true;
    requestAnimationFrame(() => {
      this.scheduled = false;
      const { frame, scene } = this.session;
      if (!this.pictures || !frame || !scene) return;
      const { from, to, atMs } = this.pictures;
      const share = calm.matches ? 1 : Math.min((performance.now() - atMs) / FRAME_EVERY_MS, 1);
      this.draw(interpolate(from, to, share), frame, scene);
      if (share < 1) this.schedule();
    });
  }

  private craftsRoute({ telemetry }: TelemetryFrame): RoutePicture | null {
    const { route } = this.session;
    const passed = telemetry.mission?.index ?? 0;
    return route && { route, pointsM: this.chart.locate(route.waypoints), passed, editing: null };
  }

  /** Moves the view toward all that there is to see. */
  private follow(snapshot: MapSnapshot, sights: Sights, scene: Scene, dtS: number): void {
    const { viewport } = this;
    const { pointsM, roomM } = framingOf(snapshot, sights, scene);
    const isCovered = !this.tool && !scene.replay && viewport.widthPx < NARROW_PX;
    viewport.fit(
      pointsM,
      roomM,
      dtS,
      isCovered && (sights.routeM.length > 0 || scene.scenery?.course) ? STICKS_PX : 0,
    );
  }

  private draw(snapshot: MapSnapshot, frame: TelemetryFrame, scene: Scene): void {
    const { painter, viewport, session, chart, tool } = this;
    const { config, scenery } = scene;
    const { lock } = frame.telemetry;
    const route = tool?.picture?.() ?? this.craftsRoute(frame);
    const pastM = session.history
      .slice(0, -1)
      .map(({ truth, telemetry }) => (truth ?? telemetry.estimate).positionM);

    const nowMs = performance.now();
    const isHeld = this.holds.size > 0 || tool !== null;
    const polygonM = chart.locate(session.polygon ?? []);
    const path = tool?.path?.() ?? session.path;
    const isNumbered = path?.kind === 'waypoints' && path.waypoints.length <= MAX_DRAWN_WAYPOINTS;
    const numberedM = isNumbered ? path.waypoints.map(chart.fromMap) : [];
    if (!isHeld || this.drawnAtMs === -Infinity) {
      const sights = {
        routeM: route?.pointsM ?? [],
        pathM: [...tracePath(session.path).map(chart.fromMap), ...numberedM],
        polygonM,
        pastM,
        isEditing: Boolean(route?.editing),
        isLooking: lock !== 'off',
      };
      this.follow(snapshot, sights, scene, (nowMs - this.drawnAtMs) / 1000);
    }
    this.drawnAtMs = nowMs;

    painter.context.clearRect(0, 0, viewport.widthPx, viewport.heightPx);
    drawGrid(painter);
    drawFieldOfView(painter, snapshot, config, lock);
    if (scenery) drawScenery(painter, scenery);
    if (scenery?.course) drawCourse(painter, scenery.course);
    if (frame.truth?.windMps) drawWind(painter, frame.truth.windMps);
    drawTrail(painter, [...pastM, snapshot.craft.positionM]);
    drawPath(painter, tracePath(path).map(chart.fromMap), numberedM);
    drawPolygon(painter, polygonM);
    if (tool?.picture && session.route && route?.route !== session.route)
      painter.line(chart.locate(session.route.waypoints), { stroke: COLOURS.passed, widthPx: 1 });
    if (route && !route.editing) drawRoute(painter, route);
    if (snapshot.goalM) drawGoal(painter, snapshot.craft.positionM, snapshot.goalM);
    drawPlaces(painter, snapshot);
    if (snapshot.ghost) drawGhost(painter, snapshot.ghost, scene);
    drawMarkers(painter, snapshot, config);
    drawCraft(painter, snapshot, scene, lock);
    drawCrash(painter, session.history);
    if (snapshot.ghost && frame.homing?.vectors)
      drawVectors(painter, snapshot.craft, frame.homing.vectors, config.craft.maxSpeedMps);
    // What can be picked must not be hidden.
    if (route?.editing) drawRoute(painter, route);
    for (const listener of this.drawnListeners) listener(snapshot);
  }
}
