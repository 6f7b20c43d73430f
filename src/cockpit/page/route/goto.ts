import { distance, type Vec2 } from '../../../control/math/vector.js';
import { button, byId, setText } from '../dom.js';
import type { PageOperator } from '../input/page-operator.js';
import type { MapView } from '../map/view.js';
import type { PageSession } from '../session.js';
import { metresText } from './measure.js';

/** The second tap of a double tap, or a drop of water, comes sooner than this. */
const DEAF_MS = 400;
const OFFERED_MS = 8000;
/** A pin that is nearer to the top than this has its button below it. */
const BUTTON_ROOM_PX = 130;
const BUTTON_HALF_WIDTH_PX = 85;

/** A tap on the map only drops a pin. The craft goes there when the button beside the pin is pressed. */
export function useGoto(session: PageSession, view: MapView, operator: PageOperator): void {
  const element = byId('pin');
  const go = button('pin-go');
  let pin: { readonly atM: Vec2; readonly atMs: number } | null = null;

  function drop(atM: Vec2 | null): void {
    pin = atM && { atM, atMs: performance.now() };
    if (pin) view.holds.add('pin');
    else view.holds.delete('pin');
    element.hidden = true;
  }

  view.onTap = (atM) => drop(operator.canDrive && session.frame?.telemetry.place ? atM : null);
  session.onScene(() => drop(null));

  go.addEventListener('click', () => {
    if (!pin || performance.now() - pin.atMs < DEAF_MS) return;
    const { x, y } = view.chart.toMap(pin.atM);
    operator.act({ kind: 'goto', xM: x, yM: y });
    drop(null);
  });

  view.onDrawn(({ craft }) => {
    if (!pin) return;
    const ageMs = performance.now() - pin.atMs;
    if (ageMs > OFFERED_MS || view.tool) {
      drop(null);
      return;
    }
    const { x, y } = view.viewport.toScreen(pin.atM);
    const armed = session.frame?.telemetry.armed;
    const insetPx =
      Math.max(BUTTON_HALF_WIDTH_PX - x, 0) - Math.max(x + BUTTON_HALF_WIDTH_PX - view.viewport.widthPx, 0);
    element.hidden = false;
    element.style.translate = `${x}px ${y}px`;
    element.style.setProperty('--inset', `${insetPx}px`);
    element.classList.toggle('below', y < BUTTON_ROOM_PX);
    go.disabled = !armed || ageMs < DEAF_MS;
    setText(go, armed ? `Go here, ${metresText(distance(craft.positionM, pin.atM))}` : 'Arm to go here');
  });
}
