export const MAX_LINE_BYTES = 4096;
const LINE_FEED = 0x0a;
const CARRIAGE_RETURN = 0x0d;

/** Cuts a stream into lines, whatever their ends, in fixed memory. Empty lines are skipped. */
export function splitLines(each: (line: string) => void, tooLong: () => void): (bytes: Uint8Array) => void {
  const line = new Uint8Array(MAX_LINE_BYTES);
  const decoder = new TextDecoder();
  let length = 0;
  return (bytes) => {
    for (const byte of bytes) {
      if (byte === LINE_FEED || byte === CARRIAGE_RETURN) {
        const ended = length;
        length = 0;
        if (ended > 0 && ended <= MAX_LINE_BYTES) each(decoder.decode(line.subarray(0, ended)));
      } else if (length < MAX_LINE_BYTES) line[length++] = byte;
      else if (length++ === MAX_LINE_BYTES) tooLong();
    }
  };
}
