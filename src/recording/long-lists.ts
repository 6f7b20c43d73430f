// A route, a fence or a path can hold thousands of places. Control never changes one in place, so the same array
// means the same places, and a number can stand for a list that has been passed on already.

/** A shorter list costs less than the rest of a checkpoint does. */
const LONG_ITEMS = 100;

export type LongList = readonly object[];

export interface ListReference {
  readonly $list: number;
  /** In a log, where the list is written out. */
  readonly items?: LongList;
}

/** A copy in which `swap` has replaced what it wants to. It does not look inside arrays. */
function swapIn(value: unknown, swap: (part: object) => unknown): unknown {
  if (typeof value !== 'object' || value === null) return value;
  const swapped = swap(value);
  if (swapped !== value || Array.isArray(value)) return swapped;
  const copy: Record<string, unknown> = { ...value };
  for (const key in copy) copy[key] = swapIn(copy[key], swap);
  return copy;
}

const isLongList = (part: object): part is LongList =>
  Array.isArray(part) && part.length >= LONG_ITEMS && typeof part[0] === 'object';

export const withReferences = (value: unknown, refer: (list: LongList) => ListReference): unknown =>
  swapIn(value, (part) => (isLongList(part) ? refer(part) : part));

export const withLists = (
  value: unknown,
  find: (reference: ListReference) => LongList | undefined,
): unknown => swapIn(value, (part) => ('$list' in part ? find(part as ListReference) : part));
