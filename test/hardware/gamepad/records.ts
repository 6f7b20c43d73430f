function record(type, number, value, initial) {
  const bytes = Buffer.alloc(8);
  bytes.writeInt16LE(value, 4);
  bytes.set([initial ? type | 0x80 : type, number], 6);
  return bytes;
}

export const button = (number, value, initial) => record(1, number, value, initial);
export const axis = (number, value, initial) => record(2, number, value, initial);
