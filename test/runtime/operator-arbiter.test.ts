import { expect, test } from 'vitest';
import { OperatorArbiter } from '../../src/runtime/operator-arbiter.js';
import { SimClock } from '../../src/sim/clock.js';

function setUp(padOptions = {}) {
  const clock = new SimClock();
  const heard = { urgent: 0, refusals: [], takeovers: [] };
  const arbiter = new OperatorArbiter(clock, {
    urgent: () => heard.urgent++,
    refused: (text) => heard.refusals.push(text),
    tookOver: (text) => heard.takeovers.push(text),
  });
  const pad = arbiter.addOperator('gamepad', { person: true, ...padOptions });
  const page = arbiter.addOperator('cockpit', { timeoutS: 0.4, person: true });
  const tick = () => arbiter.drain(clock.nowS());
  const armBy = (operator) => {
    operator.act({ kind: 'arm' });
    tick();
    arbiter.setArmed(true);
  };
  return { clock, arbiter, heard, pad, page, tick, armBy };
}

test('whoever arms drives, and the others are told so', () => {
  const { pad, page, tick, armBy, heard } = setUp();
  armBy(pad);
  page.move({ thrust: 1 });
  page.act({ kind: 'mode', mode: 'follow' });
  expect(tick()).toMatchObject({ operator: { controls: { thrust: 0 } }, actions: [] });
  expect(heard.refusals).toEqual([expect.stringMatching(/gamepad is driving/)]);
});

test('anyone may stop, at once, without becoming the driver', () => {
  const { arbiter, pad, page, tick, armBy, heard } = setUp();
  armBy(pad);
  page.act({ kind: 'stop' });
  expect(heard.urgent).toBe(1);
  expect(tick().actions).toEqual([{ kind: 'stop' }]);
  expect(arbiter.driverName).toBe('gamepad');
});

test('the arming check sees the sticks of whoever pressed Start', () => {
  const { pad, page, tick } = setUp();
  pad.move({ thrust: 1 });
  pad.act({ kind: 'arm' });
  page.move({ aimPan: 1 });
  expect(tick().operator.controls.thrust).toBe(1);
});

test('a driver who leaves is seen to leave, even with another present or when back at once', () => {
  const { pad, page, tick, armBy } = setUp();
  page.move();
  armBy(pad);
  pad.leave('Unplugged.');
  pad.move();
  expect(tick().operator).toEqual({ present: false, reason: 'Unplugged.' });
});

test('an operator with a time limit is gone once silent', () => {
  const { clock, page, tick, armBy } = setUp();
  armBy(page);
  clock.advance(0.39);
  expect(tick().operator.present).toBe(true);
  clock.advance(0.02);
  expect(tick().operator).toMatchObject({ present: false, reason: expect.stringMatching(/cockpit/) });
});

test('a demonstration gives way to a person, and does not come back', () => {
  const { arbiter, pad, page, tick, armBy } = setUp({ yields: true });
  armBy(pad);
  page.move({ turn: 0.5 });
  expect(tick().operator.controls.turn).toBe(0.5);
  arbiter.setArmed(false);
  pad.act({ kind: 'arm' });
  expect(tick().actions).toEqual([]);
});

test('a flood of stick events leaves only the newest, and a flood of actions cannot crowd out a stop', () => {
  const { pad, tick } = setUp();
  for (let event = 1; event <= 1000; event++) {
    pad.move({ thrust: event / 1000 });
    pad.act({ kind: 'mode', mode: 'manual' });
  }
  pad.act({ kind: 'stop' });
  const { operator, actions } = tick();
  expect(operator.controls.thrust).toBe(1);
  expect(actions.length).toBeLessThan(50);
  expect(actions.at(-1)).toEqual({ kind: 'stop' });
});

test('actions that do not fit in a tick are reported, once in each such tick', () => {
  const { pad, tick, heard } = setUp();
  for (const [count, refusals] of [
    [32, 0],
    [33, 1],
    [500, 2],
  ]) {
    for (let i = 0; i < count; i++) pad.act({ kind: 'reset' });
    expect(tick().actions).toHaveLength(32);
    expect(heard.refusals).toHaveLength(refusals);
  }
  expect(heard.refusals[0]).toMatch(/More than 32 actions.*"reset".*dropped/);
});

test("a program's bad values are made harmless or refused", () => {
  const { pad, tick } = setUp();
  pad.move({ thrust: NaN, turn: -7, leftKey: -1, aimPan: -0, aimTilt: 'up' });
  expect(tick().operator.controls).toEqual({
    thrust: 0,
    turn: -1,
    leftKey: 0,
    rightKey: 0,
    aimPan: 0,
    aimTilt: 0,
  });
  expect(() => pad.act({ kind: 'mode', mode: 'folow' })).toThrow(/no mode "folow".*follow/);
  expect(() => pad.act({ kind: 'gains', gains: { yawRate: NaN, heading: 1, position: 1 } })).toThrow(
    /finite/,
  );
});

test('a pad that arrives with its throttle open stops a demonstration instead of taking it over', () => {
  const { clock, arbiter, tick, armBy } = setUp();
  const pad = arbiter.addOperator('second pad', { mayArriveHeld: true });
  pad.move();
  pad.move({ thrust: 1 });
  clock.advance(5);
  armBy(arbiter.addOperator('tuner', { yields: true }));
  pad.move({ thrust: 1, turn: 0.1 });
  expect(tick().actions).toEqual([{ kind: 'stop', reason: expect.stringMatching(/control held/) }]);
});

test('anyone may take an armed craft that has lost its driver', () => {
  const { arbiter, pad, page, tick, armBy, heard } = setUp();
  armBy(pad);
  pad.leave('The pad is out of range.');
  tick();
  page.act({ kind: 'mode', mode: 'manual' });
  expect(tick().actions).toEqual([{ kind: 'mode', mode: 'manual' }]);
  expect(arbiter.driverName).toBe('cockpit');
  expect(heard.refusals).toEqual([]);
});

test('a pad that comes back with its stick held gives no thrust until the stick has been let go', () => {
  const { clock, pad, tick, armBy } = setUp({ mayArriveHeld: true });
  armBy(pad);
  pad.leave('The pad is out of range.');
  tick();
  clock.advance(5);
  pad.move({ thrust: 1 });
  expect(tick().operator).toMatchObject({ present: true, controls: { thrust: 0 } });
  clock.advance(1);
  pad.move();
  pad.move({ thrust: 1 });
  expect(tick().operator.controls.thrust).toBe(1);
});

test.each([
  ['a stick', (pad) => pad.move({ thrust: -1 })],
  ['a trigger', (pad) => pad.move({ leftKey: 1 })],
  ['a mode', (pad) => pad.act({ kind: 'mode', mode: 'return' })],
])('a person takes over from a program with %s, and is not robbed by it on being lost', (_, takeOver) => {
  const { arbiter, pad, tick, armBy, heard } = setUp();
  const program = arbiter.addOperator('program');
  armBy(program);
  pad.move({ aimPan: 1 });
  pad.act({ kind: 'arm' });
  expect(arbiter.driverName).toBe('program');
  program.act({ kind: 'goto', xM: 9, yM: 0 });
  takeOver(pad);
  expect(tick().actions.map(({ kind }) => kind)).not.toContain('goto');
  expect(arbiter.driverName).toBe('gamepad');
  expect(heard.takeovers).toEqual(['The gamepad has taken over from the program.']);

  pad.leave();
  for (let i = 0; i < 9; i++) program.act({ kind: 'steer', speedMps: 1, yawRateRadps: 0 });
  expect(tick()).toMatchObject({ operator: { present: false }, actions: [] });
  expect(heard.refusals).toEqual([expect.stringMatching(/drive by hand/), expect.stringMatching(/stop the/)]);
  arbiter.setArmed(false);
  program.act({ kind: 'arm' });
  expect(tick().actions).toEqual([{ kind: 'arm' }]);
});

test('a throttle that was open when a program armed stops the craft, and does not drive it', () => {
  const { arbiter, pad, tick, armBy } = setUp();
  pad.move({ thrust: 1 });
  armBy(arbiter.addOperator('program'));
  pad.move({ thrust: 1 });
  expect(tick().actions).toEqual([{ kind: 'stop', reason: expect.stringMatching(/held as the craft/) }]);
});
