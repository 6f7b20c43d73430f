import { withLists, withReferences, type LongList } from './long-lists.js';

/**
 * A list is written out again once the log has grown by this much for each of its items, in case the first copy is
 * damaged. An item takes 50 to 100 bytes, so that adds 2% at most.
 */
const REPEAT_BYTES_PER_ITEM = 5000;

/** Keeps one file's checkpoints from repeating a route that has not changed. */
export class CheckpointPacker {
  private last = new Map<LongList, { readonly id: number; readonly atBytes: number }>();
  private nextId = 0;

  /** `atBytes` is the file's size so far, were it not compressed. */
  pack(state: unknown, atBytes: number): unknown {
    const used: typeof this.last = new Map();
    const packed = withReferences(state, (items) => {
      const known = used.get(items) ?? this.last.get(items);
      const isFresh = known && atBytes - known.atBytes < items.length * REPEAT_BYTES_PER_ITEM;
      const written = isFresh ? known : { id: this.nextId++, atBytes };
      used.set(items, written);
      return isFresh ? { $list: written.id } : { $list: written.id, items };
    });
    this.last = used;
    return packed;
  }
}

/** The lists of the last checkpoint that was read, by their numbers. */
export type KnownLists = ReadonlyMap<number, LongList>;

/** The state is null if one of its lists was in a part of the log that is lost. */
export function unpackCheckpoint(packed: unknown, known: KnownLists): { state: unknown; lists: KnownLists } {
  const lists = new Map<number, LongList>();
  const lost: number[] = [];
  const state = withLists(packed, ({ $list: id, items = lists.get(id) ?? known.get(id) }) => {
    if (items) lists.set(id, items);
    else lost.push(id);
    return items;
  });
  return { state: lost.length === 0 ? state : null, lists };
}
