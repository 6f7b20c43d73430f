// Looks up 36 bits among the codes in all four turns. The bits are in three parts of 12, so with at most two of them
// wrong one part is exact, and only the few codes that share a part need comparing.
import { isWhite, TAG_COUNT } from './cells.js';

export const PARTS = 3;
export const PART_BITS = 12;
// Codes differ by 11 bits, but a mirrored tag differs from some code by only 4.
const MAX_WRONG_BITS = 2;

// An entry is a tag's id times four, plus the quarter turns clockwise that the tag has made.
const ENTRIES = TAG_COUNT * 4;
const parts = new Uint16Array(ENTRIES * PARTS);
/** For each value of each part, a chain of the entries that have it. */
const firstWith = new Int16Array(PARTS << PART_BITS).fill(-1);
const nextWith = new Int16Array(ENTRIES * PARTS);

for (let entry = 0; entry < ENTRIES; entry++) {
  for (let part = 0; part < PARTS; part++) {
    let value = 0;
    for (let bit = part * PART_BITS; bit < (part + 1) * PART_BITS; bit++) {
      let row = 2 + Math.floor(bit / 6);
      let column = 2 + (bit % 6);
      for (let turns = entry & 3; turns > 0; turns--) {
        const before = row;
        row = 9 - column;
        column = before;
      }
      value = 2 * value + Number(isWhite(entry >> 2, row, column));
    }
    parts[entry * PARTS + part] = value;
    nextWith[entry * PARTS + part] = firstWith[(part << PART_BITS) | value] ?? -1;
    firstWith[(part << PART_BITS) | value] = entry;
  }
}

function countWrong(entry: number, bits: Uint16Array, among: Uint16Array | null): number {
  let count = 0;
  for (let part = 0; part < PARTS; part++) {
    let wrong = ((bits[part] ?? 0) ^ (parts[entry * PARTS + part] ?? 0)) & (among?.[part] ?? -1);
    for (; wrong !== 0; wrong &= wrong - 1) count++;
  }
  return count;
}

/** `bits` are the cells row by row. `plainlyWrong` counts the wrong ones that are marked in `sure`. */
export function lookUp(
  bits: Uint16Array,
  sure: Uint16Array,
): { id: number; turns: number; plainlyWrong: number } | null {
  for (let part = 0; part < PARTS; part++) {
    let entry = firstWith[(part << PART_BITS) | (bits[part] ?? 0)] ?? -1;
    for (; entry >= 0; entry = nextWith[entry * PARTS + part] ?? -1) {
      if (countWrong(entry, bits, null) > MAX_WRONG_BITS) continue;
      return { id: entry >> 2, turns: entry & 3, plainlyWrong: countWrong(entry, bits, sure) };
    }
  }
  return null;
}
