import { byId, find, make } from '../dom.js';

/** STOP, and the key that closes the manual. The others scroll it. */
const COCKPIT_KEYS = ['Space', 'Escape'];

function passKeysOn({ contentWindow }: HTMLIFrameElement): void {
  for (const name of ['keydown', 'keyup'] as const) {
    contentWindow?.addEventListener(name, (event) => {
      if (COCKPIT_KEYS.includes(event.code) && !dispatchEvent(new KeyboardEvent(name, event)))
        event.preventDefault();
    });
  }
}

/** Opens the manual inside the page, since another tab would hide the page and so stop the craft. */
export function showManual(): void {
  const link = find('manual-open', HTMLAnchorElement);
  const dialog = find('manual', HTMLDialogElement);

  link.addEventListener('click', (event) => {
    if (event.ctrlKey || event.metaKey || event.shiftKey) return;
    event.preventDefault();
    if (!dialog.querySelector('iframe')) {
      const frame = Object.assign(make('iframe'), { src: link.href, title: 'The manual' });
      frame.addEventListener('load', () => passKeysOn(frame));
      dialog.append(frame);
    }
    dialog.show();
  });
  byId('manual-close').addEventListener('click', () => dialog.close());
}
