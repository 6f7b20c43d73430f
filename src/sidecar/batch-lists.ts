import { withLists, withReferences, type LongList } from '../recording/long-lists.js';
import type { Batch, IpcMessageToChild, ListSlice } from './ipc-messages.js';

// Copying 10,000 waypoints to the child would hold up the control loop for milliseconds, and every checkpoint holds
// them. So a long list crosses once, in slices that ticks can come between, and batches name it by a number.

const SLICE_ITEMS = 250;
/** A route, a fence and a path, with room for those that they replaced. */
const KEPT_LISTS = 8;

/** Applies `change` to each part of a batch that may hold a long list. */
function mapParts(batch: Batch, change: (part: unknown) => unknown): Batch {
  const changed = <Part>(part: Part) => change(part) as Part;
  return {
    ...batch,
    updates: batch.updates.map((update) =>
      update.kind === 'frame' || update.kind === 'events' ? update : changed(update),
    ),
    entries: batch.entries.map((entry) => {
      if (entry.topic === '/checkpoint') return changed(entry);
      if (entry.topic !== '/tick' || entry.inputs.actions.length === 0) return entry;
      return { ...entry, inputs: { ...entry.inputs, actions: entry.inputs.actions.map(changed) } };
    }),
  };
}

/** The control process's end. Messages leave in the order that they were given. */
export class Outbox {
  /** The lists that the child has, with the longest unused first. */
  private readonly ids = new Map<LongList, number>();
  private nextId = 0;
  private waiting: IpcMessageToChild[] = [];
  private turn: NodeJS.Immediate | undefined;

  constructor(private readonly transmit: (message: IpcMessageToChild) => void) {}

  /** How many messages wait behind the slices of a list. */
  get backlog(): number {
    return this.waiting.length;
  }

  send(message: IpcMessageToChild): void {
    const packed = message.kind === 'batch' ? this.pack(message) : message;
    this.waiting.push(packed);
    if (this.waiting.length === 1) this.drain();
    else this.sendInTurns();
  }

  /** Sends all that waits, at once. */
  drain(): void {
    for (const message of this.waiting.splice(0)) this.transmit(message);
  }

  /** For a new child, which has no lists. */
  reset(): void {
    this.ids.clear();
    this.waiting = [];
  }

  private sendInTurns(): void {
    this.turn ??= setImmediate(() => {
      this.turn = undefined;
      const message = this.waiting.shift();
      if (message) this.transmit(message);
      if (this.waiting.length > 0) this.sendInTurns();
    });
  }

  private pack(batch: Batch): Batch {
    const { ids } = this;
    const packed = mapParts(batch, (part) => withReferences(part, (list) => ({ $list: this.idOf(list) })));
    const stale = [...ids].slice(0, -KEPT_LISTS);
    for (const [list] of stale) ids.delete(list);
    return { ...packed, forget: stale.map(([, id]) => id) };
  }

  private idOf(list: LongList): number {
    let id = this.ids.get(list);
    if (id === undefined) {
      id = this.nextId++;
      for (let at = 0; at < list.length; at += SLICE_ITEMS)
        this.waiting.push({ kind: 'slice', id, items: list.slice(at, at + SLICE_ITEMS) });
    }
    this.ids.delete(list);
    this.ids.set(list, id);
    return id;
  }
}

/** The child's end. A list is the same array each time that it is named, as it is in the control process. */
export class ListStore {
  private readonly lists = new Map<number, object[]>();

  add({ id, items }: ListSlice): void {
    const list = this.lists.get(id) ?? [];
    list.push(...items);
    this.lists.set(id, list);
  }

  unpack(batch: Batch): Batch {
    const whole = mapParts(batch, (part) => withLists(part, ({ $list }) => this.lists.get($list)));
    for (const id of batch.forget ?? []) this.lists.delete(id);
    return whole;
  }
}
