import { onInterruption } from '../dom.js';
import { FINGER_SLOP_PX } from '../map/gestures.js';
import { openList } from './focus.js';

function choose(option: HTMLOptionElement): void {
  const list = option.closest('select');
  if (!list) return;
  const isNew = !option.selected;
  option.selected = true;
  // A page has no call to close a list, but one that is put back in its place is closed.
  list.replaceWith(list);
  if (isNew) list.dispatchEvent(new Event('change', { bubbles: true }));
}

function click({ target, clientX, clientY }: Touch): void {
  if (!(target instanceof Element) || target.closest(':disabled')) return;
  if (target instanceof HTMLSelectElement) openList(target);
  else if (target instanceof HTMLOptionElement) choose(target);
  else {
    const init = { bubbles: true, cancelable: true, detail: 1, clientX, clientY };
    target.dispatchEvent(new MouseEvent('click', init));
  }
}

/** A browser makes no click of a tap while another finger is down, as one is on a stick. This makes it. */
export function useSecondFinger(): void {
  const presses = new Map<number, { readonly start: Touch; hasCompany: boolean }>();

  addEventListener('touchstart', ({ changedTouches, touches }) => {
    for (const start of changedTouches) presses.set(start.identifier, { start, hasCompany: false });
    if (touches.length > 1) for (const press of presses.values()) press.hasCompany = true;
  });
  addEventListener('touchend', (event) => {
    for (const touch of event.changedTouches) {
      const press = presses.get(touch.identifier);
      presses.delete(touch.identifier);
      if (!press?.hasCompany) continue;
      // Or a browser that does make the click would make two.
      if (event.cancelable) event.preventDefault();
      const { clientX, clientY } = press.start;
      if (Math.hypot(touch.clientX - clientX, touch.clientY - clientY) <= FINGER_SLOP_PX) click(touch);
    }
  });
  addEventListener('touchcancel', () => presses.clear());
  onInterruption(() => presses.clear());
}
