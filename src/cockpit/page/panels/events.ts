import type { ControlEvent } from '../../../control/outputs.js';
import { MAX_EVENTS } from '../../messages.js';
import { byId, clockText, make, setText } from '../dom.js';
import type { PageSession } from '../session.js';
import { withoutRepeats } from './repeats.js';
import { forReader } from './wording.js';

const SIGNS: Record<ControlEvent['level'], string> = { info: '', warning: 'Warning: ', fault: 'Fault: ' };

export function eventRow(
  session: PageSession,
  { timeS, level, text }: ControlEvent,
  tag: 'div' | 'button',
): HTMLElement {
  const words = make('span', '', make('b', '', SIGNS[level]), forReader(session, text));
  return make('li', level, make(tag, '', make('time', '', clockText(timeS)), words));
}

/** A running craft's latest events, the newest first. */
export function showEvents(session: PageSession): void {
  let shown: readonly ControlEvent[] | null = null;
  let rows = new Map<ControlEvent, HTMLElement>();

  session.onFrame((_, { replay }) => {
    if (replay || shown === session.events) return;
    shown = session.events;
    rows = new Map(
      withoutRepeats(shown).map((event) => [event, rows.get(event) ?? eventRow(session, event, 'div')]),
    );
    byId('events').replaceChildren(make('ol', '', ...[...rows.values()].reverse()));
    setText(byId('event-count'), shown.length < MAX_EVENTS ? '' : 'only the latest are kept here');
  });
}
