import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { crsfDecoder, crsfFrame } from '../../../src/hardware/rc/crsf.js';
import { telemetryFrames } from '../../../src/hardware/rc/crsf-telemetry.js';
import { sbusDecoder } from '../../../src/hardware/rc/sbus.js';
import { SimCrsfReceiver } from '../../../src/sim/devices/rc/crsf.js';
import { SimSbusReceiver } from '../../../src/sim/devices/rc/sbus.js';
import { Random } from '../../../src/sim/random.js';

const hex = (text) => Buffer.from(text.replaceAll(' ', ''), 'hex');
const toUs = (value) => 1500 + ((value - 992) * 5) / 8;
const SEEDED = { seed: 14, numRuns: 200 };

// A receiver's own bytes, from Betaflight's rx_crsf_unittest.cc.
const CAPTURE = hex('C8 18 16 BD 08 9F F4 AE F7 BD EF 7D EF FB AD FD 45 2B 5A 01 00 00 00 00 00 6C');
const CAPTURED_US = [189, 993, 978, 983, 991, 991, 991, 2015, 1453, 191, 173, 173, 0, 0, 0, 0].map(toUs);
const CAPTURED = { kind: 'channels', channelsUs: CAPTURED_US };
const sbus = (flags = 0, footer = 0) => Buffer.from([0x0f, ...CAPTURE.subarray(3, 25), flags, footer]);

const sent = (receiver, channelsUs) =>
  Buffer.from(receiver.output({ channelsUs, lostForS: 0, failsafe: false }));
const channelsIn = (frames) => frames.flatMap(({ channelsUs }) => (channelsUs ? [channelsUs] : []));
const anyChannels = fc.array(fc.integer({ min: 0, max: 2047 }).map(toUs), { minLength: 16, maxLength: 16 });
const anyCuts = fc.array(fc.integer({ min: 1, max: 70 }), { minLength: 1 });

function inPieces(decode, bytes, cuts) {
  const frames = [];
  for (let at = 0, i = 0; at < bytes.length; i++)
    frames.push(...decode(bytes.subarray(at, (at += cuts[i % cuts.length]))));
  return frames;
}

describe('CRSF', () => {
  test.each([0xc8, 0x00, 0xee])('reads the published capture with the sync byte %i', (sync) => {
    expect(crsfDecoder()(Uint8Array.of(sync, ...CAPTURE.subarray(1)))).toEqual([CAPTURED]);
  });

  test('the simulated receiver sends that capture', () => {
    expect(sent(new SimCrsfReceiver(), CAPTURED_US)).toEqual(CAPTURE);
  });

  test('takes no frame with a flipped bit, and finds the frames behind it', () => {
    for (let bit = 8; bit < 8 * CAPTURE.length; bit++) {
      const damaged = Buffer.from(CAPTURE);
      damaged[bit >> 3] ^= 1 << (bit & 7);
      expect(crsfDecoder()(Buffer.concat([damaged, CAPTURE, CAPTURE]))).toEqual([CAPTURED, CAPTURED]);
    }
  });

  test('ignores added fields, other types and short frames, and reads the link statistics', () => {
    const bytes = Buffer.concat([
      crsfFrame(0x28, Uint8Array.of(0, 0xea)),
      crsfFrame(0x16, CAPTURE.subarray(3, 20)),
      crsfFrame(0x16, Uint8Array.of(...CAPTURE.subarray(3, 25), 1)),
      crsfFrame(0x14, Uint8Array.of(90, 71, 98, 9, 1, 2, 3, 60, 100, 8)),
    ]);
    expect(crsfDecoder()(bytes)).toEqual([
      CAPTURED,
      { kind: 'statistics', qualityPercent: 98, rssiDbm: -71 },
    ]);
  });

  test('any channels survive any cuts, after any noise', () => {
    const property = fc.property(
      fc.uint8Array({ maxLength: 99, size: 'max' }),
      anyChannels,
      anyCuts,
      (noise, us, cuts) => {
        const receiver = new SimCrsfReceiver();
        const bytes = Buffer.concat([noise, ...Array.from({ length: 6 }, () => sent(receiver, us))]);
        expect(channelsIn(inPieces(crsfDecoder(), bytes, cuts))).toEqual(Array(6).fill(us));
      },
    );
    fc.assert(property, SEEDED);
  });

  test("telemetry has Betaflight's layout and units", () => {
    expect(Buffer.from(crsfFrame(0x08, hex('00 7E 00 0F 00 01 F4 50')))).toEqual(
      hex('C8 0A 08 00 7E 00 0F 00 01 F4 50 3D'),
    );
    const gps = { latDeg: -33.8568, lonDeg: 151.2153, speedMps: 1.5, headingDeg: 270, satellites: 9 };
    expect(Buffer.from(telemetryFrames({ mode: 'hold', batteryV: 12.6, gps })).toString('hex')).toMatch(
      /^c80721484f4c4400..c80a08007e000000000000..c81102ebd1dcc05a219fa80036697803e809..$/,
    );
  });
});

describe('SBUS', () => {
  const after = (...frames) => sbusDecoder()(Buffer.concat([sbus(), sbus(), sbus(), ...frames]));

  test("packs its channels as CRSF's capture does, and the simulated receiver agrees", () => {
    expect(after(sbus())).toEqual([CAPTURED]);
    expect(sent(new SimSbusReceiver(), CAPTURED_US)).toEqual(sbus());
  });

  test('obeys its flags, and passes over channels 17 and 18 and the footers of SBUS2', () => {
    const frames = after(sbus(0x04), sbus(0x08), sbus(0x0c), sbus(0x03), sbus(0, 0x04), sbus(0, 0x34));
    expect(frames.map(({ kind }) => kind).join(' ')).toBe(
      'missed failsafe failsafe channels channels channels',
    );
  });

  test('one frame with a flipped bit, a lost byte or an extra one moves no channel', () => {
    const damaged = [...sbus().keys()].flatMap((at) => [
      ...[0, 1, 2, 3, 4, 5, 6, 7].map((bit) =>
        sbus().map((byte, i) => (i === at ? byte ^ (1 << bit) : byte)),
      ),
      sbus().filter((_, i) => i !== at),
      Buffer.concat([sbus().subarray(0, at), hex('55'), sbus().subarray(at)]),
    ]);
    for (const frame of damaged) {
      const seen = channelsIn(after(frame, sbus(), sbus(), sbus(), sbus()));
      expect(seen.length).toBeGreaterThan(1);
      expect(seen).toEqual(seen.map(() => CAPTURED_US));
    }
  });

  test('channels that spell a footer and a header are not taken for the start of a frame', () => {
    const frame = sbus();
    frame.set([0x00, 0x0f], 9);
    const decode = sbusDecoder();
    // The port opens just before the false header, and a UART passes each frame on in two pieces.
    const frames = decode(frame.subarray(9));
    for (let i = 0; i < 9; i++) frames.push(...inPieces(decode, frame, [16]));
    expect(channelsIn(frames).map((us) => us.slice(0, 5))).toEqual(Array(6).fill(CAPTURED_US.slice(0, 5)));
  });

  test('any channels survive any cuts within a frame, after any noise', () => {
    const property = fc.property(
      fc.uint8Array({ maxLength: 99, size: 'max' }),
      anyChannels,
      anyCuts,
      (noise, us, cuts) => {
        const decode = sbusDecoder();
        const frames = decode(noise);
        for (let i = 0; i < 8; i++) frames.push(...inPieces(decode, sent(new SimSbusReceiver(), us), cuts));
        expect(channelsIn(frames).slice(-4)).toEqual(Array(4).fill(us));
      },
    );
    fc.assert(property, SEEDED);
  });
});

test.each([
  ['CRSF', crsfDecoder, [0xc8, 0x18, 0x16, 0x14, 0x00]],
  ['SBUS', sbusDecoder, [0x0f, 0x00, 0x04]],
])('%s finds no channels in noise, and only possible ones among its own marks', (_, decoder, marks) => {
  const random = new Random(14);
  const noise = Uint8Array.from({ length: 300_000 }, () => random.between(0, 256));
  expect(channelsIn(inPieces(decoder(), noise, [1, 26, 700]))).toEqual([]);
  const lookalike = noise.map((byte) => (byte < 200 ? marks[byte % marks.length] : byte));
  const seen = channelsIn(inPieces(decoder(), lookalike, [1, 25, 700]));
  expect(seen.filter((us) => us.length !== 16 || us.some((each) => !(each >= 880 && each < 2160)))).toEqual(
    [],
  );
});
