import { dropFocus, focusTakes, manageFocus } from './focus.js';
import type { PageOperator } from './page-operator.js';

/** By place, not by letter, so that the clusters hold together on any layout. */
const DRIVING_KEYS = /^(Arrow(Left|Right|Up|Down)|Key[WASDIJKL])$/;

export function useKeyboard(operator: PageOperator): void {
  const held = new Set<string>();
  const down = (...codes: string[]): number => Number(codes.some((code) => held.has(code)));

  function report(): void {
    operator.set('keyboard', {
      leftKey: down('ArrowLeft', 'ArrowUp'),
      rightKey: down('ArrowRight', 'ArrowUp'),
      thrust: down('KeyW') - down('KeyS', 'ArrowDown'),
      turn: down('KeyA') - down('KeyD'),
      aimPan: down('KeyJ') - down('KeyL'),
      aimTilt: down('KeyI') - down('KeyK'),
    });
    operator.sendHeartbeat();
  }

  addEventListener('keydown', (event) => {
    const { code } = event;
    if (code === 'Space' ? !operator.canStop : !operator.canDrive) return;
    if (code === 'Space') {
      // Whatever has the focus.
      if (!event.repeat) operator.stop();
    } else if (focusTakes(event) || event.ctrlKey || event.metaKey || event.altKey) {
      return;
    } else if (event.key === 'Enter') {
      if (!event.repeat) operator.holdArm('keyboard', true);
    } else if (DRIVING_KEYS.test(code)) {
      dropFocus();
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
    operator.holdArm('keyboard', false);
    report();
  }

  addEventListener('keyup', (event) => {
    if (event.code === 'Space' && operator.canStop) event.preventDefault();
    if (event.key === 'Enter') operator.holdArm('keyboard', false);
    // macOS reports no release for a key that is let go while Command is down.
    if (event.key === 'Meta') releaseAll();
    if (held.delete(event.code)) report();
  });
  operator.onRelease(releaseAll);
  // A list that the system draws swallows the release of a key.
  addEventListener('focusin', ({ target }) => {
    if (target instanceof HTMLSelectElement) releaseAll();
  });
  manageFocus();
}
