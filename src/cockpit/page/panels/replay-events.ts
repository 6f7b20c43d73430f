import { isFaultCode } from '../../../control/faults/fault.js';
import type { ControlEvent } from '../../../control/outputs.js';
import { REPLAY_EVENTS_PATH, type Scene } from '../../messages.js';
import { byId, clockText, find, make, setText } from '../dom.js';
import type { PageSession } from '../session.js';
import { eventRow } from './events.js';
import { withoutRepeats } from './repeats.js';

/** The browser lays out only the groups that are in view, which keeps a very long list quick. */
const ROWS_PER_GROUP = 200;
/** The slider has room for about this many marks. Events that are closer together share one. */
const MAX_MARKS = 150;

type Replay = NonNullable<Scene['replay']>;

const isStop = ({ mode }: ControlEvent): boolean => mode === 'disarmed';
const isFault = ({ level, kind }: ControlEvent): boolean =>
  level === 'fault' || (level === 'warning' && isFaultCode(kind));

/** Every log begins by waiting for the board, which is no fault. */
function faultsIn(events: readonly ControlEvent[]): ControlEvent[] {
  const connectedAt = events.findIndex(({ kind, level }) => kind === 'link' && level === 'info');
  const isStarting = ({ kind }: ControlEvent, at: number) => kind === 'link' && at < connectedAt;
  return events.filter((event, at) => isFault(event) && (event.level === 'fault' || !isStarting(event, at)));
}

async function fetchEvents(): Promise<readonly ControlEvent[]> {
  const response = await fetch(REPLAY_EVENTS_PATH + location.search);
  if (!response.ok) throw new Error(await response.text());
  return (await response.json()) as ControlEvent[];
}

/** Stops are marked above the slider and faults below it, so that neither hides the other. */
function marksOf(
  events: readonly ControlEvent[],
  { fromS, toS }: Replay,
  kind: 'stop' | 'fault',
): HTMLElement[] {
  const marks = new Map<number, HTMLElement>();
  for (const { timeS, text } of events) {
    const share = (timeS - fromS) / (toS - fromS || 1);
    const slot = Math.floor(share * MAX_MARKS);
    if (marks.has(slot)) continue;
    const mark = make('button', kind);
    mark.title = mark.ariaLabel = `${clockText(timeS)} ${text}`;
    // The list is the keyboard's way to the same events.
    mark.tabIndex = -1;
    mark.dataset.timeS = String(timeS);
    mark.style.left = `${100 * share}%`;
    marks.set(slot, mark);
  }
  return [...marks.values()];
}

/** Lists every event of a log, and marks its stops and faults on the slider. A click on either goes to it. */
export function showReplayEvents(session: PageSession): void {
  const list = byId('events');
  const filter = find('events-filter', HTMLInputElement);
  let events: readonly ControlEvent[] = [];
  /** Oldest first. The first `past` of them are not later than the moment that is shown. */
  let rows: { readonly timeS: number; readonly element: HTMLElement }[] = [];
  let past = 0;

  function listEvents(): void {
    const faults = new Set(faultsIn(events));
    rows = events
      .filter((event) => !filter.checked || isStop(event) || faults.has(event))
      .map((event) => {
        const element = eventRow(session, event, 'button');
        element.dataset.timeS = String(event.timeS);
        return { timeS: event.timeS, element };
      });
    past = rows.length;
    const groups = Array.from({ length: Math.ceil(rows.length / ROWS_PER_GROUP) }, (_, at) => {
      const members = rows
        .slice(at * ROWS_PER_GROUP, (at + 1) * ROWS_PER_GROUP)
        .map(({ element }) => element);
      const group = make('ol', 'group', ...members.reverse());
      group.style.setProperty('--rows', String(members.length));
      return group;
    });
    list.replaceChildren(...groups.reverse());
    setText(
      byId('event-count'),
      filter.checked ? `${rows.length} of ${events.length}` : `all ${events.length}`,
    );
  }

  async function load(replay: Replay): Promise<void> {
    setText(byId('event-count'), 'loading…');
    const loaded = await fetchEvents().catch(() => null);
    if (session.scene?.replay !== replay) return;
    events = withoutRepeats(loaded ?? []);
    listEvents();
    if (!loaded) setText(byId('event-count'), 'could not be loaded. Reload the page to try again.');
    byId('marks').replaceChildren(
      ...marksOf(events.filter(isStop), replay, 'stop'),
      ...marksOf(faultsIn(events), replay, 'fault'),
    );
  }

  filter.addEventListener('change', listEvents);
  for (const holder of [list, byId('marks')]) {
    holder.addEventListener('click', ({ target }) => {
      const timeS = (target as Element).closest<HTMLElement>('[data-time-s]')?.dataset.timeS;
      if (timeS) session.send({ kind: 'seek', timeS: Number(timeS) });
    });
  }
  session.onScene(({ replay }) => {
    if (replay) void load(replay);
  });
  session.onFrame(({ telemetry: { timeS } }) => {
    // Only the rows between the last moment and this one change.
    while ((rows[past]?.timeS ?? Infinity) <= timeS) rows[past++]?.element.classList.remove('later');
    while ((rows[past - 1]?.timeS ?? -Infinity) > timeS) rows[--past]?.element.classList.add('later');
  });
}
