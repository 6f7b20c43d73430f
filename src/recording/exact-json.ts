// JSON.stringify turns -0 into 0, and NaN and the infinities into null. Any of those can change a replay.

const NOT_FINITE_KEY = '$number';

function needsCare(value: unknown): boolean {
  if (typeof value === 'number') return !Number.isFinite(value) || Object.is(value, -0);
  return typeof value === 'object' && value !== null && Object.values(value).some(needsCare);
}

/** Valid JSON from which `parseExact` gives back every number as it was. */
export function stringifyExact(value: unknown): string {
  if (!needsCare(value)) return JSON.stringify(value ?? null);
  if (typeof value === 'number') return value === 0 ? '-0.0' : `{"${NOT_FINITE_KEY}":"${value}"}`;
  if (Array.isArray(value)) return `[${value.map(stringifyExact).join(',')}]`;
  const members = Object.entries(value as object).filter(([, member]) => member !== undefined);
  return `{${members.map(([key, member]) => `${JSON.stringify(key)}:${stringifyExact(member)}`).join(',')}}`;
}

const restoreNumber = (_key: string, value: unknown): unknown =>
  typeof value === 'object' && value !== null && NOT_FINITE_KEY in value
    ? Number(value[NOT_FINITE_KEY])
    : value;

export const parseExact = (text: string): unknown =>
  JSON.parse(text, text.includes(NOT_FINITE_KEY) ? restoreNumber : undefined);
