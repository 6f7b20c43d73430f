import { TURN_RAD } from '../../../control/math/scalar.js';
import { distance, type Vec2 } from '../../../control/math/vector.js';
import type { Viewport } from './viewport.js';

/** The map is deep water by day and by night, so its colours are not the style sheet's. */
export const COLOURS = {
  text: '#e8f6fb',
  faint: '#bfe6f599',
  grid: '#bfe6f516',
  hull: '#f4f8fa',
  keel: '#d9603f',
  deck: '#35566b',
  outline: '#06202f',
  trail: '#7fe3f2',
  estimate: '#ffd166',
  marker: '#ff8a4c',
  path: '#c9b8ff',
  route: '#ffb3de',
  ghost: '#c9b8ff',
  desired: '#c6f25f',
  velocity: '#ffffff',
  steering: '#ff7ac8',
  passed: '#7f93a8',
  wall: '#8fa9b8',
  off: '#bfe6f5',
  red: '#ff7a85',
  green: '#5ff0a8',
};

const FONT = '600 12px system-ui, sans-serif';

export interface Style {
  readonly stroke?: string;
  readonly fill?: string | CanvasGradient;
  readonly widthPx?: number;
  readonly dash?: number[];
  readonly cap?: CanvasLineCap;
}

/** Draws shapes that are given in metres, with lines and letters that stay the same size at any zoom. */
export class Painter {
  constructor(
    readonly context: CanvasRenderingContext2D,
    readonly viewport: Viewport,
  ) {}

  line(pointsM: readonly Vec2[], style: Style): void {
    this.context.beginPath();
    let last = { x: Infinity, y: Infinity };
    pointsM.forEach((pointM, at) => {
      const point = this.viewport.toScreen(pointM);
      // A long route has many points to a pixel.
      if (distance(point, last) < 1 && at < pointsM.length - 1) return;
      this.context.lineTo(point.x, point.y);
      last = point;
    });
    this.paint(style);
  }

  circle(centreM: Vec2, radiusPx: number, style: Style): void {
    const { x, y } = this.viewport.toScreen(centreM);
    this.context.beginPath();
    this.context.arc(x, y, radiusPx, 0, TURN_RAD);
    this.paint(style);
  }

  label(text: string, atM: Vec2, belowPx: number, colour: string): void {
    const { x, y } = this.viewport.toScreen(atM);
    this.text(text, x, y + belowPx, colour);
  }

  /** A label on a ground of its own, which can be read over anything. */
  badge(text: string, atM: Vec2, belowPx: number, colour: string): void {
    const { context } = this;
    const { x, y } = this.viewport.toScreen(atM);
    context.font = FONT;
    const widthPx = context.measureText(text).width + 12;
    context.beginPath();
    context.roundRect(x - widthPx / 2, y + belowPx - 10, widthPx, 19, 6);
    this.paint({ fill: colour });
    this.text(text, x, y + belowPx, COLOURS.outline);
  }

  text(text: string, xPx: number, yPx: number, colour: string): void {
    const { context } = this;
    context.font = FONT;
    context.textAlign = 'center';
    context.textBaseline = 'middle';
    context.fillStyle = colour;
    context.fillText(text, xPx, yPx);
  }

  /** Runs `draw` with the origin at a place and x along a heading. Units are pixels, and y is to starboard. */
  at(positionM: Vec2, headingRad: number, draw: (context: CanvasRenderingContext2D) => void): void {
    const { context } = this;
    const { x, y } = this.viewport.toScreen(positionM);
    context.save();
    context.translate(x, y);
    context.rotate(-headingRad);
    context.beginPath();
    draw(context);
    context.restore();
  }

  /** Fills and strokes the current path. */
  paint({ stroke, fill, widthPx = 1.5, dash = [], cap = 'round' }: Style): void {
    const { context } = this;
    if (fill) {
      context.fillStyle = fill;
      context.fill();
    }
    if (!stroke) return;
    context.strokeStyle = stroke;
    context.lineWidth = widthPx;
    context.lineJoin = 'round';
    context.lineCap = cap;
    context.setLineDash(dash);
    context.stroke();
  }
}
