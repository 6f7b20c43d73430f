import fc from 'fast-check';
import { expect, test } from 'vitest';
import { chooseMode, parseCameraList } from '../../src/camera/sensor-modes.js';
import { Stamps } from '../../src/camera/stamps.js';
import { BadVideo, VIEWING_LIMIT, Y4mParser } from '../../src/camera/y4m.js';

// An odd size, whose chroma planes are rounded up to 9 by 9.
const HEADER = 'YUV4MPEG2 W17 H17 F25:1 C420mpeg2 XCOLORRANGE=FULL\n';
const frame = (level, line = 'FRAME\n') =>
  Buffer.concat([
    Buffer.from(line),
    Buffer.alloc(289, level),
    Buffer.alloc(81, level + 1),
    Buffer.alloc(81, level + 2),
  ]);
const CLIP = Buffer.concat([
  Buffer.from(HEADER),
  frame(10),
  frame(20, 'FRAME Ip Xnote\n'),
  frame(30),
  frame(40),
]);

function read(bytes, pieceBytes = bytes.length, parser = new Y4mParser('clip', VIEWING_LIMIT)) {
  const levels = [];
  for (let at = 0; at < bytes.length; at += pieceBytes) {
    for (const { y, u, v } of parser.push(bytes.subarray(at, at + pieceBytes))) {
      levels.push([...new Set([...y, ...u, ...v])].join());
    }
  }
  parser.end();
  return { levels, format: parser.format };
}

test.each([1, 7, 457, 10_000])('a clip reads the same in pieces of %i bytes', (pieceBytes) => {
  expect(read(CLIP, pieceBytes)).toEqual({
    levels: ['10,11,12', '20,21,22', '30,31,32', '40,41,42'],
    format: { widthPx: 17, heightPx: 17, fullRange: true, frameHz: 25 },
  });
});

test.each([1, 4, 10_000])(
  'a reader that joins part-way, in pieces of %i, gives only whole frames',
  (pieceBytes) => {
    const parser = new Y4mParser('pipe', VIEWING_LIMIT);
    parser.resynchronise(read(CLIP).format);
    expect(read(CLIP.subarray(600), pieceBytes, parser).levels).toEqual(['40,41,42']);
    parser.resynchronise();
    expect(read(Buffer.concat([Buffer.alloc(99), CLIP]), pieceBytes, parser).levels).toHaveLength(4);
  },
);

test('a damaged clip is read or refused, and never crashes the parser', () => {
  const edit = fc.tuple(
    fc.oneof(fc.nat(60), fc.nat(CLIP.length)),
    fc.nat(9),
    fc.string({ unit: fc.constantFrom(...'WHFC019:- \n\0é') }),
  );
  const property = fc.property(
    fc.array(edit, { maxLength: 3 }),
    fc.integer({ min: 20, max: 900 }),
    (edits, pieceBytes) => {
      const bytes = edits.reduce(
        (clip, [at, cut, text]) =>
          Buffer.concat([clip.subarray(0, at), Buffer.from(text), clip.subarray(at + cut)]),
        CLIP,
      );
      try {
        expect(read(bytes, pieceBytes).levels.length).toBeGreaterThan(0);
      } catch (error) {
        if (!(error instanceof BadVideo)) throw error;
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: 400 });
});

const LISTING = `Available cameras
-----------------
0 : ov5647 [2592x1944 10-bit GBRG] (/base/soc/i2c0mux/i2c@1/ov5647@36)
    Modes: 'SGBRG10_CSI2P' : 640x480 [58.92 fps - (16, 0)/2560x1920 crop]
                             1296x972 [43.25 fps - (0, 0)/2592x1944 crop]
                             1920x1080 [30.62 fps - (348, 434)/1928x1080 crop]
                             2592x1944 [15.63 fps - (0, 0)/2592x1944 crop]
1 : imx296 [1456x1088 10-bit MONO] (/base/axi/pcie@1000120000/rp1/i2c@88000/imx296@1a)
    Modes: 'R10' : 1456x1088 [60.38 fps - (0, 0)/1456x1088 crop]
`;

test('a Pi camera gets the widest sensor mode that is quick enough', () => {
  const sensor = parseCameraList(LISTING);
  expect(sensor.name).toBe('ov5647');
  expect([10, 30, 50, 120].map((frameHz) => chooseMode(sensor, { frameHz }))).toEqual([
    '1296:972',
    '1296:972',
    '640:480',
    '640:480',
  ]);
  const damaged = fc.tuple(fc.nat(LISTING.length), fc.nat(40), fc.string());
  const property = fc.property(damaged, ([at, cut, text]) => {
    const listing = LISTING.slice(0, at) + text + LISTING.slice(at + cut);
    expect(chooseMode(parseCameraList(listing), { frameHz: 30 })).toMatch(/^\d+:\d+$/);
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});

test("a frame takes its own stamp, or else the last frame's age, and never another clock's", () => {
  const stamps = new Stamps();
  const first = stamps.arrived(100);
  expect(first()).toBeNull();
  stamps.stamped(0, 99.95);
  expect(first()).toBe(99.95);
  expect(stamps.arrived(101)()).toBeCloseTo(100.95);
  // A frame that was queued for three seconds is known to be that old.
  stamps.stamped(2, 101);
  expect(stamps.arrived(104)()).toBe(101);

  const fromZero = new Stamps();
  fromZero.stamped(0, 0);
  expect(fromZero.arrived(100)()).toBeNull();
});
