import { isFaultCode } from '../../../control/faults/fault.js';
import type { ControlEvent } from '../../../control/outputs.js';
import { says } from '../../../control/sentences.js';

// Programs get an event for a fault, another when it grows worse, and a third when it ends a mode. One is enough to read.

/** Longer than any sensor takes to go from late to lost. */
const SAME_FAULT_S = 5;
/** Looking back no further keeps a long log quick, however thickly its events lie. */
const MAX_NEIGHBOURS = 30;

const isRepeatable = ({ kind }: ControlEvent): boolean => kind === 'reason' || isFaultCode(kind);

/** The events without those that only repeat a neighbour. A change of mode is always kept. */
export function withoutRepeats(events: readonly ControlEvent[]): ControlEvent[] {
  const kept: ControlEvent[] = [];
  for (const event of events) {
    const { length } = kept.slice(-MAX_NEIGHBOURS).filter(({ timeS }) => event.timeS - timeS <= SAME_FAULT_S);
    const recent = kept.splice(kept.length - length);
    const repeats = (earlier: ControlEvent) =>
      says(earlier.text, event.text) ||
      (event.kind === 'reason' &&
        earlier.level !== 'info' &&
        says(event.text, earlier.reason ?? earlier.text));
    if (isRepeatable(event)) kept.push(...recent, ...(recent.some(repeats) ? [] : [event]));
    else if (event.kind !== 'mode') kept.push(...recent, event);
    else
      kept.push(
        ...recent.filter((earlier) => !(isRepeatable(earlier) && says(event.text, earlier.text))),
        event,
      );
  }
  return kept;
}
