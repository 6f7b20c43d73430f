// Linux's joystick records, as in linux/joystick.h: u32 time, s16 value, u8 type, u8 number.
const RECORD_BYTES = 8;
const BUTTON = 0x01;
const AXIS = 0x02;
const INITIAL = 0x80;
const FULL_SCALE = 32767;

export interface PadEvent {
  readonly kind: 'axis' | 'button';
  readonly number: number;
  /** An axis runs -1..1, with left and up negative. A button is 0 or 1. */
  readonly value: number;
  /** A report of where the control already was, as on opening or after the kernel's queue overflowed. */
  readonly initial: boolean;
}

/** Makes a parser that keeps a part of a record until the rest comes. It gives null for bytes that are no records. */
export function joydevParser(): (bytes: Uint8Array) => PadEvent[] | null {
  const record = new Uint8Array(RECORD_BYTES);
  const fields = new DataView(record.buffer);
  let length = 0;
  return (bytes) => {
    const events: PadEvent[] = [];
    for (const byte of bytes) {
      record[length++] = byte;
      if (length < RECORD_BYTES) continue;
      length = 0;
      const value = fields.getInt16(4, true);
      const type = fields.getUint8(6) & ~INITIAL;
      const initial = fields.getUint8(6) >= INITIAL;
      const number = fields.getUint8(7);
      if (type === AXIS)
        events.push({ kind: 'axis', number, value: Math.max(-1, value / FULL_SCALE), initial });
      else if (type === BUTTON && (value === 0 || value === 1))
        events.push({ kind: 'button', number, value, initial });
      else return null;
    }
    return events;
  };
}
