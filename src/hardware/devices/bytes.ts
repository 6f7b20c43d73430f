export const hex = (value: number): string => `0x${value.toString(16).toUpperCase().padStart(2, '0')}`;

// A DataView for each sample would cost more than the rest of a driver's work.
export const uint16LE = (bytes: Uint8Array, at: number): number =>
  (bytes[at] ?? 0) | ((bytes[at + 1] ?? 0) << 8);
export const int16LE = (bytes: Uint8Array, at: number): number => (uint16LE(bytes, at) << 16) >> 16;
export const int16BE = (bytes: Uint8Array, at: number): number =>
  (((bytes[at] ?? 0) << 24) >> 16) | (bytes[at + 1] ?? 0);

export function sumOf(bytes: ArrayLike<number>, from: number, to: number): number {
  let sum = 0;
  for (let i = from; i < to; i++) sum += bytes[i] ?? 0;
  return sum;
}

export function sameBytes(a: Uint8Array, b: Uint8Array): boolean {
  for (let i = 0; i < a.length; i++) if (a[i] !== b[i]) return false;
  return a.length === b.length;
}

/** All zeros or all ones, which is what a dead chip or an open bus reads as. */
export function isBlank(bytes: Uint8Array): boolean {
  const first = bytes[0] ?? 0;
  if (first !== 0x00 && first !== 0xff) return false;
  for (let i = 1; i < bytes.length; i++) if (bytes[i] !== first) return false;
  return true;
}

export function joinBytes(a: Uint8Array, b: Uint8Array): Uint8Array {
  const joined = new Uint8Array(a.length + b.length);
  joined.set(a);
  joined.set(b, a.length);
  return joined;
}
