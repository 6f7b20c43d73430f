import type { Driver } from './driver.js';

/** By place, not by letter, so that the clusters hold together on any layout. */
const DRIVING_KEYS = /^(Arrow(Left|Right|Up|Down)|Key[WASDIJKL])$/;

export function useKeyboard(driver: Driver): void {
  const held = new Set<string>();
  const down = (...codes: string[]): number => Number(codes.some((code) => held.has(code)));

  function report(): void {
    driver.set('keyboard', {
      leftKey: down('ArrowLeft', 'ArrowUp'),
      rightKey: down('ArrowRight', 'ArrowUp'),
      thrust: down('KeyW') - down('KeyS', 'ArrowDown'),
      turn: down('KeyA') - down('KeyD'),
      aimPan: down('KeyJ') - down('KeyL'),
      aimTilt: down('KeyI') - down('KeyK'),
    });
    driver.beat();
  }

  addEventListener('keydown', (event) => {
    if (!driver.canDrive) return;
    const { code, target } = event;
    if (code === 'Space') {
      // Whatever has the focus.
      if (!event.repeat) driver.stop();
    } else if (event.key === 'Enter' && target instanceof HTMLElement && target.matches('body, #arm')) {
      if (!event.repeat) driver.holdArm('keyboard', true);
    } else if (DRIVING_KEYS.test(code) && !(target instanceof HTMLSelectElement)) {
      if (event.ctrlKey || event.metaKey || event.altKey) return;
      // A key that is still down after the page lost the craft must be pressed anew.
      if (!event.repeat) {
        held.add(code);
        report();
      }
    } else {
      return;
    }
    event.preventDefault();
  });

  function releaseAll(): void {
    held.clear();
    driver.holdArm('keyboard', false);
    report();
  }

  addEventListener('keyup', (event) => {
    if (event.code === 'Space' && driver.canDrive) event.preventDefault();
    if (event.key === 'Enter') driver.holdArm('keyboard', false);
    // macOS reports no release for a key that is let go while Command is down.
    if (event.key === 'Meta') releaseAll();
    if (held.delete(event.code)) report();
  });
  driver.onRelease(releaseAll);

  // What was clicked would keep the focus, and take Enter and the arrows for itself.
  const dropFocus = () => {
    if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
  };
  let byPointer = false;
  addEventListener('pointerdown', () => (byPointer = true));
  addEventListener('keydown', () => (byPointer = false));
  addEventListener('click', ({ target }) => {
    if (byPointer && target instanceof Element && target.closest('button, summary')) dropFocus();
  });
  addEventListener('change', ({ target }) => {
    if (byPointer && target instanceof HTMLSelectElement) dropFocus();
  });
}
