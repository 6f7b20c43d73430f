import type { Vec2 } from '../../../control/math/vector.js';
import { byId, make, onDrag } from '../dom.js';
import type { PageSession } from '../session.js';
import type { MapView } from './view.js';

/** Lays something to grip over each simulated marker. Unlike the canvas, it can keep a finger from scrolling. */
export function useHandles(session: PageSession, view: MapView): void {
  const layer = byId('handles');
  const handles: HTMLElement[] = [];
  let wanted: { index: number; positionM: Vec2 } | null = null;

  function addHandle(index: number): HTMLElement {
    const handle = make('div', 'handle', make('span', '', 'Drag me'));
    onDrag(handle, {
      start: () => {
        view.holds.add('marker');
        layer.classList.add('tried');
      },
      move: (event) => (wanted = { index, positionM: view.placeOf(event) }),
      end: () => view.holds.delete('marker'),
    });
    layer.append(handle);
    return handle;
  }

  // One move for each frame that comes back, however fast the pointer reports.
  session.onFrame(() => {
    if (wanted) session.send({ kind: 'marker', ...wanted });
    wanted = null;
  });

  view.onDrawn(({ trueMarkers }) => {
    const markers = session.scene?.menu ? trueMarkers : [];
    for (const spare of handles.splice(markers.length)) {
      spare.remove();
      view.holds.delete('marker');
    }
    markers.forEach(({ positionM }, index) => {
      const { x, y } = view.viewport.toScreen(positionM);
      (handles[index] ??= addHandle(index)).style.translate = `${x}px ${y}px`;
    });
  });
}
