const RECORD = { data: 0, segment: 2, upperAddress: 4 };

/** Copies an Intel hex file into `flash`, `offset` bytes from where it says, and returns `flash`. */
export function loadHex(text: string, flash: Uint8Array, offset = 0): Uint8Array {
  let base = 0;
  for (const line of text.trim().split(/\s+/)) {
    const record = Buffer.from(line.slice(1), 'hex');
    const sum = record.reduce((total, byte) => total + byte, 0);
    if (record.length !== (record[0] ?? 0) + 5 || sum % 256 !== 0)
      throw new Error(`Damaged hex record: ${line}`);
    const data = record.subarray(4, -1);
    if (record[3] === RECORD.data) flash.set(data, base + record.readUInt16BE(1) + offset);
    if (record[3] === RECORD.segment) base = data.readUInt16BE() * 0x10;
    if (record[3] === RECORD.upperAddress) base = data.readUInt16BE() * 0x10000;
  }
  return flash;
}
