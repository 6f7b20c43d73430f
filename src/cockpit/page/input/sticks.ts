import type { Controls } from '../../../control/inputs.js';
import { clamp } from '../../../control/math/scalar.js';
import { byId, onDrag } from '../dom.js';
import { pastDeadZone } from './dead-zone.js';
import type { PageOperator } from './page-operator.js';

/** How far the knob travels, as a share of the stick's width. */
const TRAVEL = 0.36;
const MAX_SHIFT_PX = 2;

function useStick(
  operator: PageOperator,
  id: string,
  toControls: (left: number, up: number) => Partial<Controls>,
): void {
  const stick = byId(id);
  /** Where the stick was when it was pressed. Null while it is not held. */
  let pressedIn: DOMRect | null = null;

  function put(x: number, y: number): void {
    stick.style.setProperty('--x', String(x));
    stick.style.setProperty('--y', String(y));
    operator.set(id, toControls(pastDeadZone(-x), pastDeadZone(-y)));
  }

  function move(event: PointerEvent): void {
    if (!pressedIn) return;
    const { x, y, width, height } = stick.getBoundingClientRect();
    // The stick has moved under the finger, whose place on it is not what the driver meant.
    if (Math.hypot(x - pressedIn.x, y - pressedIn.y) > MAX_SHIFT_PX) {
      end();
      return;
    }
    const share = (offsetPx: number) => clamp(offsetPx / (width * TRAVEL), -1, 1);
    put(share(event.clientX - x - width / 2), share(event.clientY - y - height / 2));
  }

  function end(): void {
    pressedIn = null;
    put(0, 0);
  }

  function start(event: PointerEvent): void {
    pressedIn = stick.getBoundingClientRect();
    move(event);
  }

  onDrag(stick, { start, move, end });
  operator.onRelease(end);
  // As when the route editor hides it.
  new ResizeObserver(end).observe(stick);
}

export function useSticks(operator: PageOperator): void {
  useStick(operator, 'drive-stick', (turn, thrust) => ({ turn, thrust }));
  useStick(operator, 'aim-stick', (aimPan, aimTilt) => ({ aimPan, aimTilt }));
}
