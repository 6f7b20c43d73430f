import { expect, onTestFinished, test, vi } from 'vitest';
import { FirmataClient } from '../../../src/hardware/link/firmata.js';

const VERSION = [0xf9, 2, 5];
const ONE_WIRE_SEARCH_REPLY = [0xf0, 0x73, 0x42, 2, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 0xf7];
const I2C_REPLY = [0xf0, 0x77, 0x68, 0, 0x75, 0, 0x73, 0, 0xf7];

test.each([0, 1])('noise that looks like a OneWire reply prints nothing, cut after %i bytes', (cut) => {
  const printed = vi.spyOn(console, 'error').mockImplementation(() => undefined);
  onTestFinished(() => printed.mockRestore());
  const client = new FirmataClient();
  const replies = [];
  client.io.on('I2C-reply-104-117', (bytes) => replies.push(bytes));

  client.feed(Uint8Array.from([...VERSION, ...ONE_WIRE_SEARCH_REPLY.slice(0, cut)]));
  client.feed(Uint8Array.from([...ONE_WIRE_SEARCH_REPLY.slice(cut), ...I2C_REPLY]));
  expect(printed).not.toHaveBeenCalled();
  expect(replies).toEqual([[0x73]]);
});
