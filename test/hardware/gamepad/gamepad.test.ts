import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { codesInBitmap } from '../../../src/hardware/gamepad/capabilities.js';
import { FAMILIES as KNOWN } from '../../../src/hardware/gamepad/families.js';
import { startGamepad } from '../../../src/hardware/gamepad/gamepad.js';
import { joydevParser } from '../../../src/hardware/gamepad/joydev.js';
import { layoutFor } from '../../../src/hardware/gamepad/layouts.js';
import { SimClock } from '../../../src/sim/clock.js';
import { SimPad, XPAD_WIRING } from '../../../src/sim/devices/pad.js';
import { axis, button } from './records.js';

const REST = { thrust: 0, turn: 0, leftKey: 0, rightKey: 0, aimPan: 0, aimTilt: 0 };

function start(makePads, config = {}) {
  const clock = new SimClock();
  const pads = makePads(clock);
  const heard = { controls: null, moves: 0, actions: [], absent: null };
  const operator = {
    move: (controls) =>
      Object.assign(heard, { controls: { ...REST, ...controls }, moves: heard.moves + 1, absent: null }),
    act: (action) => heard.actions.push(action.mode ?? action.kind),
    leave: (absent) => Object.assign(heard, { controls: null, absent }),
  };
  const stop = startGamepad({ path: null, deadZone: 0.1, mapping: {}, ...config }, { clock, pads }, operator);
  clock.advance(0.01);
  return { clock, pad: pads, heard, stop };
}

const withPad = (options, config) => start((clock) => new SimPad(clock, options), config);

/** A pad that sends only what the test writes. */
function withRecords(identity = null, config = {}) {
  let listener;
  const open = (clock) => (_path, given) => ((listener = given), clock.after(0, () => given.opened()));
  const run = start(
    (clock) => ({ list: () => ['js0'], identify: () => identity, open: open(clock) }),
    config,
  );
  return { ...run, send: (...records) => listener.data(Buffer.concat(records)) };
}

test('a joydev record is read, also when it comes in pieces', () => {
  const parse = joydevParser();
  expect(parse(Buffer.from('E803000001', 'hex'))).toEqual([]);
  expect(parse(Buffer.from('808202', 'hex'))).toEqual([
    { kind: 'axis', number: 2, value: -1, initial: true },
  ]);
});

describe('a pad with no identity has the xpad layout', () => {
  test.each([
    ['arm', button(7, 1)],
    ['stop', button(1, 1)],
    ['manual', button(2, 1)],
    ['stabilized', button(3, 1)],
    ['follow', button(0, 1)],
    ['return', button(6, 1)],
    ['seek', axis(7, -32767)],
    ['path', axis(6, 32767)],
    ['hold', axis(7, 32767)],
  ])('%s, even as its very first record', (action, record) => {
    const { heard, send } = withRecords();
    expect(heard.controls).toEqual(REST);
    send(record);
    expect(heard.actions).toEqual([action]);
  });

  test.each([
    [{ thrust: 1 }, axis(1, -32768)],
    [{ turn: -1 }, axis(0, 32767)],
    [{ aimPan: 1 }, axis(3, -32767)],
    [{ aimTilt: -1 }, axis(4, 32767)],
    [{ leftKey: 1 }, button(4, 1)],
    [{ rightKey: 1 }, button(5, 1)],
    [{ leftKey: 1 }, axis(2, 32767)],
    [{ rightKey: 1 }, axis(5, 32767)],
    [{}, axis(1, 3000)],
    [{ thrust: expect.closeTo(-0.5) }, axis(1, 18022)],
  ])('%o', (controls, record) => {
    const { heard, send } = withRecords();
    send(record);
    expect(heard.controls).toEqual({ ...REST, ...controls });
  });
});

test('triggers that read half pressed until first moved give no thrust, and work once moved', () => {
  const { heard, send } = withRecords();
  send(axis(2, 0, 'initial'), axis(5, 0, 'initial'));
  send(axis(2, 128));
  expect(heard.controls).toEqual(REST);
  send(axis(2, -30000), axis(2, 0));
  expect(heard.controls).toEqual({ ...REST, leftKey: expect.closeTo(0.444) });
});

test('a stick or trigger that is held when the pad is opened shows, so that arming can be refused', () => {
  const { heard, send } = withRecords();
  send(axis(1, -32767, 'initial'), axis(5, 32767, 'initial'));
  expect(heard.controls).toEqual({ ...REST, thrust: 1, rightKey: 1 });
});

test('initial records are no presses, but a B that was pressed unheard still stops', () => {
  const { clock, heard, send } = withRecords();
  send(button(7, 1, 'initial'), button(0, 1, 'initial'), axis(7, -32767, 'initial'));
  expect(heard.actions).toEqual([]);
  send(button(1, 1, 'initial'));
  clock.advance(5);
  expect(heard.actions).toEqual(['stop']);
});

test('a press counts even if the last release was missed, and a held button does not repeat', () => {
  const { heard, send } = withRecords();
  send(button(7, 1), button(1, 1));
  send(axis(0, 9000), axis(7, -32767));
  send(axis(7, -32000), button(1, 1));
  expect(heard.actions).toEqual(['arm', 'stop', 'seek', 'stop']);
});

test('B resets after 3 s, and not if it is let go or unplugged sooner', () => {
  const { clock, pad, heard } = withPad();
  for (const [heldS, end] of [
    [2.9, () => pad.release('b')],
    [3.1, () => pad.release('b')],
    [1, () => pad.unplug()],
  ]) {
    pad.hold('b');
    clock.advance(heldS);
    end();
    clock.advance(5);
  }
  expect(heard.actions).toEqual(['stop', 'stop', 'reset', 'stop']);
});

test('d-pad left sets home after 2 s, and a tap only shows that the operator is there', () => {
  const { clock, pad, heard } = withPad();
  const { moves } = heard;
  pad.press('dpadLeft');
  clock.advance(5);
  expect(heard).toMatchObject({ actions: [], moves: moves + 2 });
  pad.hold('dpadLeft');
  clock.advance(1.9);
  expect(heard.actions).toEqual([]);
  clock.advance(10);
  expect(heard.actions).toEqual(['set-home']);
});

test('d-pad left does not set home if it was down already, or the pad goes meanwhile', () => {
  const { clock, pad, heard } = withPad();
  pad.hold('dpadLeft');
  clock.advance(1);
  pad.unplug();
  pad.plug();
  clock.advance(5);
  expect(heard).toMatchObject({ actions: [], absent: null });
});

test('of 1000 stick events only the newest is passed on, and a press among them is kept', () => {
  const { heard, send } = withRecords();
  const before = heard.moves;
  send(
    ...Array.from({ length: 1000 }, (_, i) =>
      i === 400 ? button(1, 1) : i === 401 ? button(1, 0) : axis(1, -i),
    ),
    axis(1, -32767),
  );
  expect(heard).toMatchObject({ moves: before + 1, controls: { thrust: 1 }, actions: ['stop'] });
});

test('a stick held still is not reported again, so that silence can be judged', () => {
  const { clock, pad, heard } = withPad();
  pad.sticks({ thrust: 0.7 });
  const { moves } = heard;
  clock.advance(10);
  expect(heard).toMatchObject({ moves, absent: null, controls: { thrust: expect.closeTo(0.667) } });
});

test('an unplugged pad leaves at once, comes back by itself, and leaves no timer behind', () => {
  const { clock, pad, heard, stop } = withPad({ plugged: false });
  expect(heard.absent).toMatch(/No gamepad is connected: plug/);
  for (let i = 0; i < 3; i++) {
    pad.plug();
    clock.advance(0.3);
    expect(heard.controls).toEqual(REST);
    pad.sticks({ thrust: 1 });
    pad.unplug();
    expect(heard.absent).toMatch(/js0 was disconnected/);
    pad.sticks();
    clock.advance(1);
  }
  stop();
  expect(clock.pending).toBe(0);
});

test.each([
  ['missing', /Waiting for the gamepad at js9/],
  ['forbidden', /usermod -aG input/],
  ['other', /cannot be read \(why\)/],
])('a %s pad has its own sentence', (kind, sentence) => {
  const { heard } = start(
    (clock) => ({
      open: (_path, listener) => clock.after(0, () => listener.failed({ kind, detail: 'why' })),
    }),
    { path: 'js9' },
  );
  expect(heard.absent).toMatch(sentence);
});

function identityOf(id, more = {}) {
  const [bus, vendor, product, version] = id.split(':').map((word) => parseInt(word, 16));
  return { name: 'pad', bus, vendor, product, version, ...more };
}
const codes = (first, count) => Array.from({ length: count }, (_, i) => first + i);
const XBOX = identityOf('3:045e:028e:0114');
const UNKNOWN = identityOf('3:1234:5678:0110', { name: 'Odd\x1b pad' });
const bound = (kind, number) => ({ kind, number, inverted: false });
const MAPPING = {
  leftX: bound('axis', 0),
  leftY: bound('axis', 1),
  b: bound('button', 2),
  start: bound('button', 9),
};

function withJoysticks(identities, config) {
  const open = new Set();
  const pads = (clock) => ({
    list: () => Object.keys(identities),
    identify: (path) => identities[path],
    open(path, listener) {
      open.add(path);
      clock.after(0, () => listener.opened());
      return () => open.delete(path);
    },
  });
  return { ...start(pads, config), open };
}

test.each([
  ["a pad's motion sensors", { ...XBOX, name: 'Wireless Controller Motion Sensors' }],
  ['an LED controller', { ...UNKNOWN, name: 'ASRock LED Controller' }],
  [
    'a device with letter keys',
    { ...UNKNOWN, capabilities: { axisCodes: [0, 1], keyCodes: [...codes(1, 80), 0x120] } },
  ],
  [
    'a device with only mouse buttons',
    { ...UNKNOWN, capabilities: { axisCodes: [0, 1], keyCodes: [0x110] } },
  ],
])('%s is never taken for the pad', (_, js0) => {
  expect(withJoysticks({ js0 }).heard.absent).toMatch(/No gamepad/);
  expect([...withJoysticks({ js0, js1: UNKNOWN }).open]).toEqual(['js1']);
});

test('an unknown device hides neither a known pad, even one that comes later, nor the mapped one', () => {
  const identities = { js0: UNKNOWN };
  const { clock, heard, open, stop } = withJoysticks(identities);
  identities.js1 = XBOX;
  clock.advance(1);
  expect([[...open], heard.controls]).toEqual([['js1'], REST]);
  stop();
  expect(clock.pending).toBe(0);
  const mapped = withJoysticks({ js0: XBOX, js1: UNKNOWN }, { mapping: MAPPING, mappedFor: '1234:5678' });
  expect([...mapped.open]).toEqual(['js1']);
});

test.each([
  ['no mapping', UNKNOWN, {}],
  ['a mapping with no stop button', UNKNOWN, { mapping: { start: bound('button', 7) } }],
  ["another pad's mapping", UNKNOWN, { mapping: MAPPING, mappedFor: '1234:0001' }],
  [
    'a known id but too few axes',
    { ...XBOX, capabilities: { axisCodes: [0, 1, 2, 5, 16, 17], keyCodes: codes(0x120, 12) } },
    {},
  ],
  ['its stop button mapped away', XBOX, { mapping: { start: bound('button', 1) } }],
])('a pad with %s can neither arm nor drive, and the fix is named', (_, identity, config) => {
  const { heard, send } = withRecords(identity, config);
  send(...codes(0, 16).map((number) => button(number, 1)), axis(1, -32767));
  expect(heard).toMatchObject({ actions: [], moves: 0 });
  expect(heard.absent).toMatch(/^[ -~]*cannot arm.*twinhelm calibrate gamepad/);
});

test.each([null, '1234:5678'])(
  'an unknown pad drives once mapped, with no guess at its triggers (%s)',
  (mappedFor) => {
    const { heard, send } = withRecords(UNKNOWN, { mapping: MAPPING, mappedFor });
    send(axis(2, -32767), axis(2, 0), axis(1, -32767), button(9, 1), button(2, 1));
    expect(heard).toMatchObject({ actions: ['arm', 'stop'], controls: { ...REST, thrust: 1 } });
  },
);

test('the hat is where the kernel says, when a pad has an axis that nothing moves', () => {
  const capabilities = { axisCodes: [0, 1, 2, 3, 5, 16, 17], keyCodes: codes(0x120, 12) };
  const { heard, send } = withRecords(identityOf('3:046d:c218:0110', { capabilities }));
  send(axis(4, 32767), axis(6, -32767));
  expect(heard.actions).toEqual(['seek']);
});

test.each([
  ['3:054c:0268:8111', [9, 13, 16, 14, 8, 1]],
  ['3:054c:0268:0111', [3, 4, 5, 6, 0, 13]],
])('the DualShock 3 %s has a d-pad of buttons, and no hat', (id, numbers) => {
  const { heard, send } = withRecords(identityOf(id));
  send(axis(6, 32767), axis(7, 32767), ...numbers.map((number) => button(number, 1)));
  expect(heard.actions).toEqual(['arm', 'seek', 'path', 'hold', 'return', 'stop']);
});

test('in no known layout does one axis or button do two things', () => {
  for (const id of KNOWN.flatMap(({ ids }) => ids.split(' '))) {
    const layouts = [`3:${id}:0110`, `5:${id}:0903`, `3:${id}:8111`].map((text) =>
      layoutFor(identityOf(text)),
    );
    expect(
      layouts.some(({ problem }) => problem === null),
      id,
    ).toBe(true);
    for (const { bindings } of layouts) {
      const inputs = Object.values(bindings).map(({ kind, number }) => kind + number);
      expect(new Set(inputs).size, id).toBe(inputs.length);
    }
  }
});

test('a sysfs bitmap is read in words of either width, and other text is refused', () => {
  const buttons = [304, 305, 307, 308, 310, 311, 314, 315, 316, 317, 318];
  expect(codesInBitmap('7cdb000000000000 0 0 0 0\n', 64)).toEqual(buttons);
  expect(codesInBitmap('7cdb0000 0 0 0 0 0 0 0 0 0\n', 32)).toEqual(buttons);
  const property = fc.property(fc.stringMatching(/^[0-9a-fx\- \n]{0,40}$/), (text) => {
    const found = codesInBitmap(text, 32) ?? [];
    expect(found).toEqual([...new Set(found)].sort((a, b) => a - b));
  });
  fc.assert(property, { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 200) });
});

// Identity (bus:vendor:product:version); right stick, triggers and hat; A B X Y, bumpers, back and start.
const FAMILIES = `
  3:045e:028e:0114  3 4  2  5  6  0 1 2 3  4 5   6  7
  3:045e:0b12:0507  3 4  2  5  6  0 1 2 3  4 5   6  7
  3:045e:0719:0100  3 4  2  5  6  0 1 2 3  4 5   6  7
  3:045e:02a1:0100  3 4  2  5  6  0 1 2 3  4 5   6  7
  3:046d:c218:0110  2 3  b6 b7 4  1 2 0 3  4 5   8  9
  3:2563:0575:0110  2 3  b6 b7 4  2 1 3 0  4 5   8  9
  5:18d1:9400:0100  2 3  5  4  6  0 1 2 3  4 5   6  7
  3:046d:c21d:4014  3 4  2  5  6  0 1 2 3  4 5   6  7
  3:2dc8:3106:0114  3 4  2  5  6  0 1 2 3  4 5   6  7
  5:045e:0b13:0509  2 3  5  4  6  0 1 3 4  6 7  10 11
  5:045e:02fd:0903  2 3  5  4  6  0 1 3 4  6 7  14 11
  5:045e:02fd:1130  3 4  2  5  6  0 1 2 3  4 5   6  7
  5:045e:02e0:0903  3 4  2  5  6  0 1 2 3  4 5   6  7
  3:054c:09cc:8111  3 4  2  5  6  0 1 3 2  4 5   8  9
  5:054c:0ce6:8100  3 4  2  5  6  0 1 3 2  4 5   8  9
  3:054c:05c4:0111  2 5  3  4  6  1 2 0 3  4 5   8  9
  3:046d:c216:0111  2 3  b6 b7 4  1 2 0 3  4 5   8  9
  5:057e:2009:8001  2 3  b7 b8 4  0 1 3 2  5 6   9 10
  5:057e:2009:0001  2 3  b6 b7 4  0 1 2 3  4 5   8  9
  5:2dc8:6006:0100  2 3  5  4  6  1 0 4 3  6 7  10 11
  5:2dc8:6101:0100  2 3  b8 b9 4  1 0 4 3  6 7  10 11`;

test.each(
  FAMILIES.trim()
    .split('\n')
    .map((row) => row.trim().split(/ +/)),
)('the pad %s is laid out by its identity', (id, ...numbers) => {
  const [
    rightX,
    rightY,
    leftTrigger,
    rightTrigger,
    hat,
    a,
    b,
    x,
    y,
    leftBumper,
    rightBumper,
    back,
    startButton,
  ] = numbers;
  const { heard, send } = withRecords(identityOf(id));
  const trigger = (name, down) =>
    name[0] === 'b' ? button(+name.slice(1), down) : axis(+name, down ? 32767 : -32767);
  send(trigger(leftTrigger, 0), trigger(rightTrigger, 0));
  expect(heard.controls).toEqual(REST);

  send(axis(1, -32767), axis(+rightX, 32767), trigger(leftTrigger, 1));
  expect(heard.controls).toEqual({ ...REST, thrust: 1, aimPan: -1, leftKey: 1 });
  send(axis(+rightY, -32767), trigger(leftTrigger, 0), trigger(rightTrigger, 1));
  expect(heard.controls).toMatchObject({ aimTilt: 1, leftKey: 0, rightKey: 1 });
  send(trigger(rightTrigger, 0), button(+leftBumper, 1));
  expect(heard.controls).toMatchObject({ leftKey: 1, rightKey: 0 });
  send(button(+rightBumper, 1));
  expect(heard.controls.rightKey).toBe(1);

  for (const number of [startButton, a, x, y, back, b]) send(button(+number, 1), button(+number, 0));
  send(axis(+hat, 32767), axis(+hat + 1, -32767));
  expect(heard.actions).toEqual(['arm', 'follow', 'manual', 'stabilized', 'return', 'stop', 'path', 'seek']);
});

test("the Xbox 360 receiver's d-pad may be four buttons", () => {
  const { heard, send } = withRecords({
    name: 'pad',
    bus: 3,
    vendor: 0x045e,
    product: 0x0719,
    version: 0x0100,
  });
  send(button(13, 1), button(12, 1), button(14, 1));
  expect(heard.actions).toEqual(['seek', 'path', 'hold']);
});

describe('a pad whose axes are numbered differently', () => {
  const wiring = { ...XPAD_WIRING, axes: { ...XPAD_WIRING.axes, leftY: 2, leftTrigger: 1 } };

  test('seems to have its throttle open', () => {
    expect(withPad({ wiring }).heard.controls.thrust).toBe(1);
  });

  test("is put right by the rig's mapping, which takes an axis from whatever had it", () => {
    const { pad, heard } = withPad(
      { wiring },
      { mapping: { leftY: { kind: 'axis', number: 2, inverted: true } } },
    );
    expect(heard.controls).toEqual(REST);
    pad.sticks({ thrust: -1 });
    expect(heard.controls).toEqual({ ...REST, thrust: 1 });
  });
});

test('bytes that are no records end the connection, and arm nothing', () => {
  const { heard, send } = withRecords();
  send(button(7, 1), Buffer.from('not a joystick!!'));
  expect(heard).toMatchObject({ actions: [], absent: expect.stringMatching(/not from a joystick/) });
});

test('whatever a pad sends, in whatever pieces, the controls stay in range', () => {
  const record = fc.oneof(
    {
      weight: 30,
      arbitrary: fc
        .tuple(fc.nat(8), fc.integer({ min: -32768, max: 32767 }), fc.boolean())
        .map((fields) => axis(...fields)),
    },
    {
      weight: 10,
      arbitrary: fc.tuple(fc.nat(255), fc.nat(1), fc.boolean()).map((fields) => button(...fields)),
    },
    { weight: 1, arbitrary: fc.uint8Array({ maxLength: 20 }) },
  );
  const property = fc.property(
    fc.array(record, { size: 'medium' }),
    fc.integer({ min: 1, max: 30 }),
    (records, pieceBytes) => {
      const { pad, heard } = withPad();
      const bytes = Buffer.concat(records);
      for (let at = 0; at < bytes.length; at += pieceBytes) {
        pad.send(bytes.subarray(at, at + pieceBytes));
        const bad = Object.entries(heard.controls ?? REST).filter(
          ([name, value]) =>
            !(value <= 1 && value >= (name.endsWith('Key') ? 0 : -1)) || Object.is(value, -0),
        );
        expect(bad).toEqual([]);
      }
    },
  );
  fc.assert(property, { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 100) });
});
