// A control that kept the focus would take Enter and the arrows for itself, when the driver means the craft.

/** Whether the focus came with a click or a tap, and so says nothing of what the keys are meant for. */
let isFromPointer = false;

export function dropFocus(): void {
  // Tab goes on from where the focus was, so a keyboard loses nothing by this.
  if (document.activeElement instanceof HTMLElement) document.activeElement.blur();
}

const isTextField = (target: unknown): boolean =>
  target instanceof HTMLInputElement && target.type === 'text';

function isOpenList(target: Element): boolean {
  const canTell = CSS.supports('selector(:open)');
  return target instanceof HTMLOptionElement || (canTell && target.matches('select:open'));
}

export function openList(list: HTMLSelectElement): void {
  if (typeof list.showPicker === 'function') list.showPicker();
}

/** Whether this key belongs to the control that has the focus, rather than to the craft. */
export function focusTakes({ key, target }: KeyboardEvent): boolean {
  if (!(target instanceof Element)) return false;
  if (isTextField(target) || isOpenList(target)) return true;
  if (isFromPointer && !target.closest('dialog')) return false;
  if (key === 'Enter') return target.matches('button:not(#arm), a, summary, select, [type="checkbox"]');
  // A closed list takes no arrow: one slip would change the scenario and lose the run.
  return key.startsWith('Arrow') && target.matches('[type="range"], #events');
}

export function manageFocus(): void {
  let isPointing = false;
  addEventListener('pointerdown', () => (isPointing = true), true);
  addEventListener('keydown', () => (isPointing = false), true);
  addEventListener('focusin', () => (isFromPointer = isPointing));

  addEventListener('click', ({ target }) => {
    const isUsed =
      target instanceof Element && target.closest('button, a, summary, .slider, [type="checkbox"]');
    if (isPointing && isUsed && !document.activeElement?.closest('dialog[open]')) dropFocus();
  });
  addEventListener('change', ({ target }) => {
    if (target instanceof HTMLSelectElement) dropFocus();
  });
  // A list that closes hands the focus back to itself, and a dialog to the button that opened it.
  addEventListener('focusin', ({ target, relatedTarget: from }) => {
    const isFromList = target instanceof HTMLSelectElement && from instanceof HTMLOptionElement;
    if (isFromList || (from instanceof Element && from.closest('dialog:not([open])'))) dropFocus();
  });
  // This comes a moment later, for a focus that was in the manual's own frame.
  addEventListener('close', dropFocus, true);

  addEventListener('keydown', (event) => {
    const { key, target } = event;
    if (key === 'Escape') document.querySelector<HTMLDialogElement>('dialog[open]')?.close();
    if (key !== 'Enter' || event.repeat || !focusTakes(event)) return;
    // Space, which would work these, is STOP.
    if (target instanceof HTMLInputElement && target.type === 'checkbox') target.click();
    else if (target instanceof HTMLSelectElement && !isOpenList(target)) openList(target);
    else if (isTextField(target)) dropFocus();
    else return;
    event.preventDefault();
  });
  addEventListener('keyup', ({ key }) => {
    if (key === 'Escape') dropFocus();
  });
}
