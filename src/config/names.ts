import { distance } from 'fastest-levenshtein';

/** A name with case and punctuation taken out, so that "MPU-6050" is "mpu6050". A leading minus counts. */
const bare = (name: string): string => {
  const trimmed = name.normalize('NFKC').trim().toLowerCase();
  return (trimmed.startsWith('-') ? '-' : '') + trimmed.replace(/[\s_+-]/g, '');
};

/** The known name that was meant, however it was capitalised or hyphenated. */
export const matchName = <Name extends string>(written: string, names: readonly Name[]): Name | undefined =>
  names.find((name) => bare(name) === bare(written));

/** The likeliest name behind a slip: a typing error, or a unit that is missing or different. */
export function nearestName(written: string, names: readonly string[]): string | undefined {
  // Nothing longer is a slip, and edit distance is slow on long text.
  if (written.length > 64) return undefined;
  const stem = (name: string) => name.replace(/_[^_]*$/, '');
  const cost = (name: string) => {
    const edits = distance(bare(written), bare(name));
    if (stem(name) === written || name === stem(written)) return Math.min(edits, 1.5);
    if (stem(name) === stem(written)) return Math.min(edits, 1.5 + edits / 100);
    return edits <= Math.max(2, name.length / 3) && edits < written.length ? edits : Infinity;
  };
  const [best] = names.map((name) => ({ name, cost: cost(name) })).sort((a, b) => a.cost - b.cost || 0);
  return best && best.cost < Infinity ? best.name : undefined;
}

/** "a, b or c". */
export const listOf = (items: readonly (string | number)[], joiner = 'or'): string =>
  items.length < 2 ? items.join('') : `${items.slice(0, -1).join(', ')} ${joiner} ${String(items.at(-1))}`;

/** What to tell someone who wrote a value that is not one of the names. */
export function adviseChoice(written: unknown, names: readonly string[]): string {
  const nearest = typeof written === 'string' ? nearestName(written, names) : undefined;
  const all = `must be ${listOf(names.map((name) => `"${name}"`))}.`;
  return nearest && names.length > 1 ? `${all} Did you mean "${nearest}"?` : all;
}
