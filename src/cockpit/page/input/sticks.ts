import type { Controls } from '../../../control/inputs.js';
import { clamp } from '../../../control/math/scalar.js';
import { byId, onDrag } from '../dom.js';
import { pastDeadZone } from './dead-zone.js';
import type { PageOperator } from './page-operator.js';

/** How far the knob travels, as a share of the stick's width. */
const TRAVEL = 0.36;

function useStick(
  operator: PageOperator,
  id: string,
  toControls: (left: number, up: number) => Partial<Controls>,
): void {
  const stick = byId(id);
  let held = false;

  function put(x: number, y: number): void {
    stick.style.setProperty('--x', String(x));
    stick.style.setProperty('--y', String(y));
    operator.set(id, toControls(pastDeadZone(-x), pastDeadZone(-y)));
  }

  function move(event: PointerEvent): void {
    if (!held) return;
    const { x, y, width, height } = stick.getBoundingClientRect();
    const share = (offsetPx: number) => clamp(offsetPx / (width * TRAVEL), -1, 1);
    put(share(event.clientX - x - width / 2), share(event.clientY - y - height / 2));
  }

  function end(): void {
    held = false;
    put(0, 0);
  }

  function start(event: PointerEvent): void {
    held = true;
    move(event);
  }

  onDrag(stick, { start, move, end });
  operator.onRelease(end);
}

export function useSticks(operator: PageOperator): void {
  useStick(operator, 'drive-stick', (turn, thrust) => ({ turn, thrust }));
  useStick(operator, 'aim-stick', (aimPan, aimTilt) => ({ aimPan, aimTilt }));
}
