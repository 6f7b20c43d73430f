export const MAX_LINE_BYTES = 4096;
const LINE_FEED = 0x0a;
const CARRIAGE_RETURN = 0x0d;

/** Cuts a stream into lines, whatever their ends, in fixed memory. Empty lines are skipped. */
export function splitLines(
  each: (line: string, beganAtS: number) => void,
  tooLong: () => void,
): (bytes: Uint8Array, atS: number) => void {
  const line = new Uint8Array(MAX_LINE_BYTES);
  const decoder = new TextDecoder();
  let length = 0;
  let beganAtS = 0;
  return (bytes, atS) => {
    for (const byte of bytes) {
      if (length === 0) beganAtS = atS;
      if (byte === LINE_FEED || byte === CARRIAGE_RETURN) {
        const ended = length;
        length = 0;
        if (ended > 0 && ended <= MAX_LINE_BYTES) each(decoder.decode(line.subarray(0, ended)), beganAtS);
      } else if (length < MAX_LINE_BYTES) line[length++] = byte;
      else if (length++ === MAX_LINE_BYTES) tooLong();
    }
  };
}
