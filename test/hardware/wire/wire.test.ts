import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { crc32c, FrameWriter } from '../../../src/hardware/wire/frame.js';
import * as wire from '../../../src/hardware/wire/index.js';
import { hex, setupFor } from '../../sim/board/probe.js';

const RUNS = { seed: 1, numRuns: Number(process.env.FUZZ_ROUNDS ?? 300) };
const [u8, u16, u32] = [8, 16, 32].map((bits) => fc.integer({ min: 0, max: 2 ** bits - 1 }));
const message = (kind, fields) => fc.record({ kind: fc.constant(kind), ...fields });
const job = { session: u16, tag: u8, address: u8, write: fc.array(u8), readLength: u8, pauseUs: u8 };
const flag = fc.boolean();
const command = {
  ...{ session: u16, counter: u32, echoUs: u32, armKey: u8 },
  ...{ leftUs: u16, rightUs: u16, panUs: u16, tiltUs: u16, indicators: u8 },
};
const sparePin = fc.record({ pin: u8, mode: fc.constantFrom(...wire.SPARE_MODES) });

const hostMessage = fc.oneof(
  message('hello', { tag: u8 }),
  message('configure', {
    session: u16,
    setup: fc.constant(setupFor('uno', { indicatorPins: [7, null, 8, null] })),
  }),
  message('command', command),
  message('command', { ...command, spareLevels: u16 }),
  message('declare', {
    session: u16,
    pins: fc.array(sparePin, { minLength: 1, maxLength: wire.LIMITS.sparePins, size: 'max' }),
  }),
  message('transfer', job),
  message('poll', { ...job, slot: u8, periodUs: u32 }),
  message('stop-poll', { session: u16, slot: u8 }),
);
const boardMessage = fc.oneof(
  message('welcome', {
    protocol: u8,
    tag: u8,
    chip: fc.constantFrom(...wire.CHIPS),
    offer: u16,
    timeUs: u32,
  }),
  message('configured', { session: u16, verdict: fc.constantFrom(...wire.VERDICTS) }),
  message('readings', { session: u16, levels: u16, analog: fc.array(u16, { maxLength: 6 }) }),
  message('i2c', {
    slot: fc.option(fc.nat(5)),
    tag: u8,
    result: fc.constantFrom(...wire.I2C_RESULTS),
    timeUs: u32,
    bytes: fc.uint8Array({ maxLength: 64 }),
  }),
  message('status', {
    ...{ timeUs: u32, session: u16, counter: u32, armKey: u8, armed: flag, killOpen: flag, i2cStuck: flag },
    ...{ trip: fc.constantFrom(...wire.TRIPS), resetCause: fc.constantFrom(...wire.RESET_CAUSES) },
    ...{ badFrames: u16, refusedFrames: u16, i2cTimeouts: u16, analog: fc.array(u16, { maxLength: 4 }) },
    overrunFrames: fc.option(fc.nat(wire.OVERRUN_COUNTS - 1)),
  }),
);

test('the CRC gives the published check value of CRC-32C', () => {
  expect(crc32c(Buffer.from('123456789'))).toBe(0xe3069283);
});

test("a hello is the bytes of the protocol page's example", () => {
  expect(hex(wire.encodeHostMessage({ kind: 'hello', tag: 7 }))).toBe('f0 01 07 1c 2d 4c 60 06 f7');
});

test('board time is compared across its wrap', () => {
  expect([wire.elapsedUs(2 ** 32 - 5, 10), wire.elapsedUs(10, 2 ** 32 - 5)]).toEqual([15, -15]);
});

test('a width that is no number, or does not fit, goes as 0 rather than as another width', () => {
  const widths = [];
  const parser = wire.hostMessageParser(({ leftUs }) => widths.push(leftUs));
  for (const leftUs of [NaN, Infinity, -64036, 65536 + 1900, 1500.6])
    parser.push(wire.encodeHostMessage({ kind: 'command', leftUs }));
  expect(widths).toEqual([0, 0, 0, 0, 1501]);
});

describe.each([
  ['to the board', hostMessage, wire.encodeHostMessage, wire.hostMessageParser],
  ['from the board', boardMessage, wire.encodeBoardMessage, wire.boardMessageParser],
])('frames %s', (_name, anyMessage, encode, parserFor) => {
  function parse(...chunks) {
    const messages = [];
    const parser = parserFor((each) => messages.push(each));
    for (const chunk of chunks) parser.push(Uint8Array.from(chunk));
    return { messages, badFrames: parser.badFrames };
  }

  test('arrive as sent, however the stream is cut up', () => {
    const property = fc.property(fc.array(anyMessage), fc.nat(60), (messages, cut) => {
      const stream = messages.flatMap((each) => [...encode(each)]);
      expect(parse(stream.slice(0, cut), stream.slice(cut))).toEqual({ messages, badFrames: 0 });
    });
    fc.assert(property, RUNS);
  });

  test('are dropped when damaged, and the next one is read', () => {
    const damage = fc.uniqueArray(fc.tuple(fc.nat(), fc.integer({ min: 1, max: 255 })), {
      minLength: 1,
      maxLength: 6,
    });
    const property = fc.property(anyMessage, anyMessage, damage, (first, second, flips) => {
      const frame = encode(first);
      for (const [at, bits] of flips) frame[at % frame.length] ^= bits;
      fc.pre(hex(frame) !== hex(encode(first)));
      expect(parse(frame, encode(second)).messages).toEqual([second]);
    });
    fc.assert(property, RUNS);
  });

  test('are found after any noise, even a sysex that never ends', () => {
    const property = fc.property(
      fc.uint8Array({ maxLength: 300, size: 'max' }),
      anyMessage,
      (noise, sent) => {
        expect(parse(noise, [0xf0, 1], new Uint8Array(2000), encode(sent)).messages).toEqual([sent]);
      },
    );
    fc.assert(property, RUNS);
  });

  test('that are intact but make no sense are counted, and never half read', () => {
    const property = fc.property(fc.nat(15), fc.uint8Array({ maxLength: 40, size: 'max' }), (id, payload) => {
      const { messages, badFrames } = parse(new FrameWriter().begin(id).bytes(payload).end());
      expect(messages.length + badFrames).toBe(1);
      for (const read of messages) expect(parse(encode(read)).messages).toEqual([read]);
    });
    fc.assert(property, RUNS);
  });
});
