import { blend, distance, subtract, type Vec2 } from '../../../control/math/vector.js';
import { onInterruption } from '../dom.js';

/** A press that moves less than this is a tap. A finger rolls a little as it presses. */
const MOUSE_SLOP_PX = 6;
export const FINGER_SLOP_PX = 10;

/** Places are in the element's own pixels. */
export interface Gestures {
  tap(atPx: Vec2): void;
  /** Told where a drag began. It may take that drag, by giving what to call at each move. */
  grab(atPx: Vec2): ((toPx: Vec2) => void) | null;
  slide(byPx: Vec2): void;
  pinch(factor: number, aboutPx: Vec2): void;
}

export function pointIn(element: HTMLElement, { clientX, clientY }: MouseEvent): Vec2 {
  const { x, y } = element.getBoundingClientRect();
  return { x: clientX - x, y: clientY - y };
}

/** Tells taps, drags and pinches apart. A marker's handle keeps a lone pointer, and gives it up to a pinch. */
export function onGestures(element: HTMLElement, gestures: Gestures): void {
  const pointers = new Map<number, Vec2>();
  let isTap = false;
  let drag: ((toPx: Vec2) => void) | null = null;

  addEventListener('pointerdown', (event) => {
    const isOnHandle = event.target instanceof Element && event.target.closest('.handle') !== null;
    if (event.button !== 0 || (event.target !== element && !isOnHandle)) return;
    pointers.set(event.pointerId, pointIn(element, event));
    if (!isOnHandle || pointers.size > 1) for (const id of pointers.keys()) element.setPointerCapture(id);
    isTap = !isOnHandle && pointers.size === 1;
    drag = null;
  });

  addEventListener('pointermove', (event) => {
    const fromPx = pointers.get(event.pointerId);
    if (!fromPx) return;
    const toPx = pointIn(element, event);
    const byFinger = event.pointerType === 'touch';
    if (isTap) {
      if (distance(fromPx, toPx) <= (byFinger ? FINGER_SLOP_PX : MOUSE_SLOP_PX)) return;
      isTap = false;
      drag = gestures.grab(fromPx);
    }
    pointers.set(event.pointerId, toPx);
    if (event.target !== element) return;
    const otherPx = [...pointers].find(([id]) => id !== event.pointerId)?.[1];
    if (drag) drag(toPx);
    else if (!otherPx) gestures.slide(subtract(toPx, fromPx));
    else {
      const middlePx = blend(toPx, otherPx, 0.5);
      gestures.slide(subtract(middlePx, blend(fromPx, otherPx, 0.5)));
      gestures.pinch(Math.max(distance(toPx, otherPx), 1) / Math.max(distance(fromPx, otherPx), 1), middlePx);
    }
  });

  for (const name of ['pointerup', 'pointercancel'] as const) {
    addEventListener(name, (event) => {
      const atPx = pointers.get(event.pointerId);
      pointers.delete(event.pointerId);
      if (atPx && isTap && name === 'pointerup') gestures.tap(atPx);
    });
  }
  onInterruption(() => pointers.clear());
  // A long press would open a menu, and swallow the release.
  element.addEventListener('contextmenu', (event) => event.preventDefault());
}
