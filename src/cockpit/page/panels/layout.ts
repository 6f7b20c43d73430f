import { button, byId, setText } from '../dom.js';

/** The style sheet forbids a zoom by touch. These are the zooms that it cannot forbid. */
function preventPageZoom(): void {
  // Safari's pinch.
  addEventListener('gesturestart', (event) => event.preventDefault());
  // A pinch on a touchpad.
  addEventListener(
    'wheel',
    (event) => {
      if (event.ctrlKey) event.preventDefault();
    },
    { passive: false },
  );
}

/** A browser can be set to allow every zoom, so the style sheet is told which part of the page is in view. */
function trackVisiblePart(visible: VisualViewport): void {
  function update(): void {
    const { offsetLeft, offsetTop, width, height, scale } = visible;
    const { classList, style, clientHeight } = document.body;
    classList.toggle('cropped', height < clientHeight - 1);
    style.setProperty('--visible-right', `${offsetLeft + width}px`);
    style.setProperty('--visible-bottom', `${offsetTop + height}px`);
    style.setProperty('--unzoom', String(1 / scale));
  }
  for (const name of ['resize', 'scroll']) visible.addEventListener(name, update);
}

/** Keeps STOP on the screen, and shares a phone's screen between the map and the panel. */
export function useLayout(): void {
  preventPageZoom();
  if (visualViewport) trackVisiblePart(visualViewport);

  const more = button('more');
  more.addEventListener('click', () => {
    const isOpen = document.body.classList.toggle('more');
    more.ariaExpanded = String(isOpen);
    setText(more, isOpen ? 'Less' : 'More');
    if (!isOpen) byId('panel').scrollTo(0, 0);
  });
}
