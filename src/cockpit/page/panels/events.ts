import type { ControlEvent } from '../../../control/outputs.js';
import { byId, clockText, make } from '../dom.js';
import type { PageSession } from '../session.js';
import { withoutRepeats } from './repeats.js';
import { forReader } from './wording.js';

const SIGNS: Record<ControlEvent['level'], string> = { info: '', warning: 'Warning: ', fault: 'Fault: ' };

/** The newest first. A replay lists all of its events, and a click on one goes to it. */
export function showEvents(session: PageSession): void {
  let shown: readonly ControlEvent[] | null = null;
  let rows = new Map<ControlEvent, HTMLElement>();

  function row({ timeS, level, text }: ControlEvent, jumps: boolean): HTMLElement {
    const parts = [
      make('time', '', clockText(timeS)),
      make('span', '', make('b', '', SIGNS[level]), forReader(session, text)),
    ];
    const line = make(jumps ? 'button' : 'div', '', ...parts);
    if (jumps) line.addEventListener('click', () => session.send({ kind: 'seek', timeS }));
    return make('li', level, line);
  }

  session.onFrame(({ telemetry }, { replay }) => {
    if (shown !== session.events) {
      shown = session.events;
      rows = new Map(
        withoutRepeats(shown).map((event) => [event, rows.get(event) ?? row(event, replay !== null)]),
      );
      byId('events').replaceChildren(...[...rows.values()].reverse());
    }
    if (replay)
      for (const [event, line] of rows) line.classList.toggle('later', event.timeS > telemetry.timeS);
  });
}
