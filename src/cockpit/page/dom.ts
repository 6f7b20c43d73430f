// Text reaches the page only as text nodes, so a name from a file can never become markup.

export function find<Kind extends HTMLElement>(id: string, kind: new () => Kind): Kind {
  const element = document.getElementById(id);
  if (!(element instanceof kind)) throw new Error(`The page has no ${kind.name} called ${id}.`);
  return element;
}

export const byId = (id: string): HTMLElement => find(id, HTMLElement);
export const button = (id: string): HTMLButtonElement => find(id, HTMLButtonElement);

export function make<Tag extends keyof HTMLElementTagNameMap>(
  tag: Tag,
  className = '',
  ...children: (Node | string)[]
): HTMLElementTagNameMap[Tag] {
  const element = document.createElement(tag);
  element.className = className;
  element.append(...children);
  return element;
}

/** Writes only a change, since a screen reader announces every write. */
export function setText(element: HTMLElement, text: string): void {
  if (element.textContent !== text) element.textContent = text;
}

export function setPressed(element: HTMLElement, pressed: boolean): void {
  element.setAttribute('aria-pressed', String(pressed));
}

/** Calls `listener` when the screen turns or changes size, or the page loses the focus or is hidden. */
export function onInterruption(listener: () => void): void {
  // Half a turn changes no size. A key that is let go in another window is never reported to this one.
  for (const name of ['resize', 'orientationchange', 'blur']) addEventListener(name, listener);
  visualViewport?.addEventListener('resize', listener);
  document.addEventListener('visibilitychange', listener);
}

/** Calls `move` from a press on the element until its release or an interruption, wherever the pointer goes meanwhile. */
export function onDrag(
  element: HTMLElement,
  handlers: { start?(event: PointerEvent): void; move?(event: PointerEvent): void; end?(): void },
): void {
  let pointer: number | null = null;
  function end(): void {
    if (pointer === null) return;
    pointer = null;
    handlers.end?.();
  }
  element.addEventListener('pointerdown', (event) => {
    if (pointer !== null || event.button !== 0) return;
    pointer = event.pointerId;
    element.setPointerCapture(pointer);
    handlers.start?.(event);
  });
  element.addEventListener('pointermove', (event) => {
    if (event.pointerId === pointer) handlers.move?.(event);
  });
  // On the window, since another element may have taken the pointer over.
  for (const name of ['pointerup', 'pointercancel', 'lostpointercapture'] as const) {
    addEventListener(name, (event) => {
      if (event.pointerId === pointer) end();
    });
  }
  onInterruption(end);
  // A long press would open a menu, and swallow the release.
  element.addEventListener('contextmenu', (event) => event.preventDefault());
}

export function clockText(timeS: number): string {
  const tenths = Math.floor(timeS * 10);
  return `${Math.floor(tenths / 600)}:${((tenths % 600) / 10).toFixed(1).padStart(4, '0')}`;
}
