import type { PathShape } from '../../../control/config.js';
import { length, subtract, type Vec2 } from '../../../control/math/vector.js';
import { FRAME_EVERY_MS, MAX_DRAWN_WAYPOINTS, type TelemetryFrame, type Scene } from '../../messages.js';
import { button, byId, find, onDrag } from '../dom.js';
import type { PageSession } from '../session.js';
import { drawCraft, drawFieldOfView } from './draw-craft.js';
import {
  drawGrid,
  drawMarkers,
  drawPlaces,
  drawRoute,
  drawScenery,
  drawTrail,
  drawWind,
} from './draw-world.js';
import { Viewport } from './viewport.js';
import { Painter } from './painter.js';
import { interpolate, snapshotOf, type MapSnapshot } from './snapshot.js';
import { tracePath } from './route.js';

const ZOOM_STEP = 1.4;
/** A press that moves less than this is a click. */
const CLICK_PX = 6;
/** The view keeps this much of the trail in sight, which makes it move gently. */
const FRAMES_IN_VIEW = 120;
const calm = matchMedia('(prefers-reduced-motion: reduce)');

/** The view from above. */
export class MapView {
  readonly viewport = new Viewport();
  /** While anything is in here the view keeps still, since the user is pointing at it. */
  readonly holds = new Set<string>();
  /** Waypoints that are being placed. They are drawn in place of the path. */
  draft: PathShape | null = null;
  onClick: (placeM: Vec2) => void = () => undefined;
  onDrawn: (snapshot: MapSnapshot) => void = () => undefined;
  private readonly canvas = find('map', HTMLCanvasElement);
  private readonly painter: Painter;
  private pictures: { from: MapSnapshot; to: MapSnapshot; atMs: number } | null = null;
  private drawnAtMs = -Infinity;
  private scheduled = false;

  constructor(private readonly session: PageSession) {
    const context = this.canvas.getContext('2d');
    if (!context) throw new Error('This browser cannot draw the map.');
    this.painter = new Painter(context, this.viewport);
    new ResizeObserver(() => this.resize()).observe(this.canvas);
    this.usePointer();
    session.onScene(({ scenery }) => {
      this.pictures = null;
      this.drawnAtMs = -Infinity;
      this.viewport.reset();
      byId('legend').hidden = scenery === null;
    });
    session.onFrame((frame, { config }) => {
      const to = snapshotOf(frame, config);
      this.pictures = { from: this.pictures?.to ?? to, to, atMs: performance.now() };
      this.schedule();
    });
  }

  placeOf({ clientX, clientY }: MouseEvent): Vec2 {
    const { x, y } = this.canvas.getBoundingClientRect();
    return this.viewport.toWorld({ x: clientX - x, y: clientY - y });
  }

  private usePointer(): void {
    const { canvas, viewport } = this;
    let lastPx = { x: 0, y: 0 };
    let slid = false;
    onDrag(canvas, {
      start: (event) => {
        lastPx = { x: event.clientX, y: event.clientY };
        slid = false;
      },
      move: (event) => {
        const nowPx = { x: event.clientX, y: event.clientY };
        // A finger scrolls the page instead.
        slid ||= event.pointerType !== 'touch' && length(subtract(nowPx, lastPx)) > CLICK_PX;
        if (!slid) return;
        viewport.slide(subtract(nowPx, lastPx));
        lastPx = nowPx;
      },
    });
    canvas.addEventListener('click', (event) => {
      if (!slid) this.onClick(this.placeOf(event));
    });
    canvas.addEventListener('wheel', (event) => {
      event.preventDefault();
      viewport.zoomBy(ZOOM_STEP ** (-Math.sign(event.deltaY) / 4));
    });
    button('zoom-in').addEventListener('click', () => viewport.zoomBy(ZOOM_STEP));
    button('zoom-out').addEventListener('click', () => viewport.zoomBy(1 / ZOOM_STEP));
    button('zoom-fit').addEventListener('click', () => viewport.reset());
  }

  private resize(): void {
    const { canvas, viewport } = this;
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

  private draw(
    snapshot: MapSnapshot,
    { telemetry: { lock }, truth: world }: TelemetryFrame,
    scene: Scene,
  ): void {
    const { painter, viewport, session } = this;
    const { config, scenery } = scene;
    const route = this.draft ?? session.path;
    const curveM = tracePath(route);
    const pastM = session.history
      .slice(0, -1)
      .map(({ truth, telemetry }) => (truth ?? telemetry.estimate).positionM);

    const nowMs = performance.now();
    const first = this.drawnAtMs === -Infinity;
    if (this.holds.size === 0 || first) {
      const markersM = [...snapshot.trueMarkers, ...snapshot.seenMarkers].map(({ positionM }) => positionM);
      const wallsM = scenery?.walls.flatMap(({ fromM, toM }) => [fromM, toM]) ?? [];
      const pathM = tracePath(session.path);
      const roomM = config.follow.standoffM * (wallsM.length + pathM.length > 0 ? 0.5 : 1.1);
      viewport.fit(
        [snapshot.craft.positionM, ...markersM, ...wallsM, ...pathM, ...pastM.slice(-FRAMES_IN_VIEW)],
        roomM,
        (nowMs - this.drawnAtMs) / 1000,
      );
    }
    this.drawnAtMs = nowMs;

    painter.context.clearRect(0, 0, viewport.widthPx, viewport.heightPx);
    drawGrid(painter);
    drawFieldOfView(painter, snapshot, config, lock);
    if (scenery) drawScenery(painter, scenery);
    if (world?.windMps) drawWind(painter, world.windMps);
    drawTrail(painter, [...pastM, snapshot.craft.positionM]);
    drawRoute(
      painter,
      curveM,
      route?.kind === 'waypoints' && route.waypoints.length <= MAX_DRAWN_WAYPOINTS ? route.waypoints : [],
    );
    drawPlaces(painter, snapshot);
    drawMarkers(painter, snapshot, config);
    drawCraft(painter, snapshot, scene, lock);
    this.onDrawn(snapshot);
  }
}
