import type { Caption } from '../../video/messages.js';

const FOUND = '#5ff0a8';
const SHADOW = '#052430';
const LABEL_PX = 18;
const CROSS_PX = 7;

/** Draws at the screen's own resolution, so that the outlines and labels stay sharp. */
export function drawPicture(canvas: HTMLCanvasElement, picture: ImageBitmap, { markers }: Caption): void {
  const context = canvas.getContext('2d');
  const width = canvas.clientWidth;
  if (!context || width === 0) return;
  const height = (width * picture.height) / picture.width;
  const [widthPx, heightPx] = [Math.round(width * devicePixelRatio), Math.round(height * devicePixelRatio)];
  if (canvas.width !== widthPx || canvas.height !== heightPx)
    Object.assign(canvas, { width: widthPx, height: heightPx });
  context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
  context.drawImage(picture, 0, 0, width, height);

  function stroke(pen: CanvasRenderingContext2D, colour: string, lineWidth: number): void {
    Object.assign(pen, { strokeStyle: colour, lineWidth, lineJoin: 'round' }).stroke();
  }

  // Ticks at the edges mark the lens's axis, and leave the marker itself clear.
  context.beginPath();
  for (const x of [0, width - CROSS_PX]) context.rect(x, height / 2, CROSS_PX, 0);
  for (const y of [0, height - CROSS_PX]) context.rect(width / 2, y, 0, CROSS_PX);
  stroke(context, '#ffffff', 1.5);

  Object.assign(context, {
    font: '600 12px system-ui, sans-serif',
    textAlign: 'center',
    textBaseline: 'middle',
  });
  for (const { id, rangeM, outline } of markers) {
    const points = outline.map(([x, y]) => ({ x: x * width, y: y * height }));
    context.beginPath();
    for (const { x, y } of points) context.lineTo(x, y);
    context.closePath();
    stroke(context, SHADOW, 3.5);
    stroke(context, FOUND, 2);

    const label = `${id}: ${rangeM.toFixed(2)} m`;
    const half = context.measureText(label).width / 2 + 5;
    const middle = points.reduce((sum, { x }) => sum + x / points.length, 0);
    const x = Math.min(width - half, Math.max(half, middle));
    const y = Math.max(0, Math.min(...points.map((point) => point.y)) - LABEL_PX - 6);
    context.fillStyle = SHADOW;
    context.fillRect(x - half, y, 2 * half, LABEL_PX);
    context.fillStyle = FOUND;
    context.fillText(label, x, y + LABEL_PX / 2 + 1);
  }
  const seen = markers.map(({ id, rangeM }) => `marker ${id} at ${rangeM.toFixed(1)} m`).join(' and ');
  canvas.setAttribute('aria-label', `The camera's picture, with ${seen || 'no marker found'}`);
}
