export type Unit =
  { readonly kind: 'length'; readonly factor: number } | { readonly kind: 'angle'; readonly factor: number };

const UNITS: readonly (readonly [RegExp, Unit])[] = [
  [/^(m|met(er|re)s?)$/, { kind: 'length', factor: 1 }],
  [/^(cm|centimet(er|re)s?)$/, { kind: 'length', factor: 0.01 }],
  [/^(mm|millimet(er|re)s?)$/, { kind: 'length', factor: 0.001 }],
  [/^(km|kilomet(er|re)s?)$/, { kind: 'length', factor: 1000 }],
  [/^(in|inch|inches)$/, { kind: 'length', factor: 0.0254 }],
  [/^(ft|foot|feet)$/, { kind: 'length', factor: 0.3048 }],
  [/^(yd|yards?)$/, { kind: 'length', factor: 0.9144 }],
  [/^(°|dd|degs?|(decimal ?)?degrees?|decimal|wgs ?84)$/, { kind: 'angle', factor: 1 }],
  [/^(rad|radians?)$/, { kind: 'angle', factor: 180 / Math.PI }],
];
export const DEGREES: Unit = { kind: 'angle', factor: 1 };

/** Takes a lower-case name, and gives its size in metres or degrees. */
export const unitNamed = (name: string): Unit | null => UNITS.find(([form]) => form.test(name))?.[1] ?? null;

export type DecimalMark = '.' | ',';

export interface Quantity {
  readonly value: number;
  readonly unit: Unit | null;
  /** From a compass letter. */
  readonly axis: 'x' | 'y' | null;
  /** The decimal mark, if one was written. */
  readonly mark: DecimalMark | null;
  readonly decimals: number;
  /** As in 1,250, where the mark could also separate thousands. */
  readonly ambiguous: boolean;
  /** As in 1,250.5, which shows that this file does separate thousands. */
  readonly grouped: boolean;
}

const LONGEST_NUMBER = 60;
const PLAIN = /^(\d*)(?:([.,])(\d*))?(e[+-]?\d+)?$/;
const GROUPED = /^([1-9]\d{0,2}([., '])\d{3}(?:\2\d{3})*)(?:(?!\2)([.,])(\d+))?$/;
const DEGREES_MINUTES = /^(\d+) ?[°d: ] ?(\d+(?:[.,]\d+)?)(?: ?[': ] ?(?:(\d+(?:[.,]\d+)?) ?(?:"|'')?)?)?$/;

function readDigits(text: string): Omit<Quantity, 'unit' | 'axis'> | null {
  const plain = PLAIN.exec(text);
  const grouped = plain ? null : GROUPED.exec(text);
  const whole = plain?.[1] ?? grouped?.[1]?.replace(/\D/g, '') ?? '';
  const mark = (plain?.[2] ?? grouped?.[3] ?? null) as DecimalMark | null;
  const fraction = plain?.[3] ?? grouped?.[4] ?? '';
  const value = Number(`${whole}.${fraction}${plain?.[4] ?? ''}`);
  if (!Number.isFinite(value)) return null;
  const ambiguous = plain !== null && /^[1-9]\d{0,2}[.,]\d{3}$/.test(text);
  return { value, mark, decimals: fraction.length, ambiguous, grouped: grouped !== null };
}

function readDegreesAndMinutes(text: string): Omit<Quantity, 'unit' | 'axis'> | null {
  const parts = DEGREES_MINUTES.exec(text);
  if (!parts) return null;
  const [degrees = 0, minutes = 0, seconds = 0] = [parts[1], parts[2], parts[3]].map((part) =>
    Number(part?.replace(',', '.') ?? 0),
  );
  if (minutes >= 60 || seconds >= 60) return null;
  return {
    value: degrees + minutes / 60 + seconds / 3600,
    mark: null,
    decimals: 6,
    ambiguous: false,
    grouped: false,
  };
}

/** Reads 1.5, 1,5, −1.5e0, 150 cm, 52.1°N or N 52° 6' 3.6". Null for anything else. */
export function readQuantity(cell: string): Quantity | null {
  if (cell.length > LONGEST_NUMBER || !/\p{Nd}/u.test(cell)) return null;
  let text = cell
    .replace(/[º˚]/g, '°')
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[−‐–—]/g, '-')
    .replace(/[′’‘]/g, "'")
    .replace(/[”“]/g, '"')
    // Spreadsheets keep a number as text by writing '1.5 or ="1.5".
    .replace(/^'|^="(.*)"$/, '$1')
    // Their accounting formats write a negative number as (1.5) or 1.5-.
    .replace(/^\(([\d.,]+)\)$|^([\d.,]+)-$/, '-$1$2')
    .trim();

  const compass = /^([nsew]) ?(?=\d)|(?<=[\d°'" ])([nsew])$/.exec(text);
  const letter = compass?.[1] ?? compass?.[2];
  if (compass) text = text.replace(compass[1] ? /^./ : /.$/, '').trim();
  // A name such as W1 is not one degree west.
  if (compass?.[1] && /^\d+$/.test(text)) return null;
  const sign = /^[+-]/.exec(text)?.[0];
  if (sign && letter) return null;
  if (sign) text = text.slice(1).trim();

  const suffix = /[a-z°]+$/.exec(text)?.[0];
  const named = suffix ? unitNamed(suffix) : null;
  const digits = readDigits(named && suffix ? text.slice(0, -suffix.length).trim() : text);
  const number = digits ?? (letter || text.includes('°') ? readDegreesAndMinutes(text) : null);
  if (!number) return null;
  const negative = sign === '-' || letter === 's' || letter === 'w';
  return {
    ...number,
    value: negative ? 0 - number.value : number.value,
    unit: digits ? named : DEGREES,
    axis: letter === undefined ? null : 'ns'.includes(letter) ? 'y' : 'x',
  };
}

/** The sign that a cell such as W, south or N/E gives to each axis: 0 where it gives none. Null for anything else. */
export function readCompass(cell: string): Record<'x' | 'y', -1 | 0 | 1> | null {
  const found = /^°?(n|s|north|south)?[ /-]?(e|w|east|west)?\.?$/.exec(cell.toLowerCase());
  const sign = (word?: string) => (word === undefined ? 0 : /^[sw]/.test(word) ? -1 : 1);
  return found && (found[1] ?? found[2]) ? { x: sign(found[2]), y: sign(found[1]) } : null;
}
