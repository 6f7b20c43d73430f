// The whole craft with a simulated receiver, judged by what its ESCs are sent.
import { describe, expect, onTestFinished, test } from 'vitest';
import { launchOnWorkbench } from '../../../src/sim/launch.js';
import { rigWith } from '../../support/rigs.js';

const PORT = '/dev/ttyAMA2';
const GPS = {
  position: { type: 'nmea', port: '/dev/ttyAMA1', origin: { lat_deg: -33.85, lon_deg: -70.6 } },
  home: { type: 'arming-position' },
};
const BARE = { 'thrusters.arming_s': 0.2, 'tracker.type': 'none', 'rc.port': PORT };

function start(protocol, changes = {}, built = changes) {
  const rigOf = (keys) => rigWith({ ...BARE, 'rc.protocol': protocol, ...keys });
  const sim = launchOnWorkbench({ rig: rigOf(changes), trueRig: rigOf(built), pad: { plugged: false } });
  onTestFinished(() => sim.close());
  const { radio, craft } = sim;
  const pulses = sim.pins.record(9, 10);
  const said = [];
  craft.events$.subscribe(({ text }) => said.push(text));
  const then = (act, forS = 0.3) => {
    act();
    sim.advance(forS);
    return craft.telemetry();
  };
  const widthsUs = () => [9, 10].map((pin) => pulses.findLast((pulse) => pulse.pin === pin).widthUs);
  const arm = () => {
    then(() => radio.armSwitch(false));
    return then(() => radio.armSwitch(true));
  };
  const switchOn = () => then(() => radio.power(true), 3);
  function underWay() {
    switchOn();
    arm();
    then(() => radio.sticks({ thrust: 1 }), 0.5);
    expect(widthsUs()).toEqual([1900, 1900]);
  }
  const fault = (name, on = true, forS = 0.3) => then(() => sim.faults.set(name, on), forS);
  return { sim, radio, craft, said, then, widthsUs, arm, switchOn, underWay, fault };
}

const STOPPED = [1500, 1500];

describe.each(['crsf', 'sbus'])('a radio on %s', (protocol) => {
  test('arms, drives, turns right, holds a stick past every time limit, and stops', () => {
    const { radio, then, widthsUs, underWay } = start(protocol, { 'safety.held_silence_s': 1 });
    underWay();
    expect(then(() => undefined, 2)).toMatchObject({ operator: 'radio', mode: 'manual' });
    expect(widthsUs()).toEqual([1900, 1900]);
    then(() => radio.sticks({ turn: 1 }), 0.7);
    expect(widthsUs().map((us) => Math.sign(us - 1500))).toEqual([1, -1]);
    expect(then(() => radio.armSwitch(false), 0.08).reason).toMatch(/arm switch is off/);
    expect(widthsUs()).toEqual(STOPPED);
  });

  test('a switch that is up at the start, or that went up out of range, does not arm', () => {
    const { radio, said, switchOn, arm, fault, then } = start(protocol);
    radio.armSwitch(true);
    expect(switchOn()).toMatchObject({ ready: true, armed: false });
    expect(said).toContainEqual(expect.stringMatching(/already on/));
    then(() => radio.armSwitch(false));
    fault('radio-lost');
    radio.armSwitch(true);
    expect(fault('radio-lost', false, 1).armed).toBe(false);
    expect(arm().armed).toBe(true);
  });

  test.each([
    ['radio-lost', /link is lost/],
    ['radio-failsafe', /link is lost/],
    ['radio-stall', /link is lost/],
    ['radio-unplugged', /receiver at \/dev\/ttyAMA2 has been disconnected/],
  ])('%s ends thrust within 250 ms, and the radio comes back disarmed', (name, reason) => {
    const { radio, widthsUs, underWay, fault, arm } = start(protocol);
    underWay();
    expect(fault(name, true, 0.25)).toMatchObject({ armed: false, reason: expect.stringMatching(reason) });
    expect(widthsUs()).toEqual(STOPPED);
    radio.sticks({});
    expect(fault(name, false, 1)).toMatchObject({ ready: true, armed: false });
    expect(arm().armed).toBe(true);
  });

  test.each(['radio-stall', 'host-frozen'])('a switch thrown during %s arms nothing afterwards', (name) => {
    const { radio, then, switchOn, fault, said } = start(protocol);
    switchOn();
    fault(name);
    then(() => radio.armSwitch(true));
    expect(fault(name, false, 2)).toMatchObject({ ready: true, armed: false });
    expect(said).not.toContainEqual(expect.stringMatching(/Cannot arm/));
  });

  test('bytes of another baud or protocol are named as such', () => {
    const advice = protocol === 'sbus' ? /not SBUS at 100000 baud.*inverter/ : /not CRSF at 420000 baud/;
    expect(start(protocol, {}, { 'rc.baud': 115_200 }).switchOn().reason).toMatch(advice);
    const other = protocol === 'sbus' ? 'crsf' : 'sbus';
    expect(start(protocol, {}, { 'rc.protocol': other }).switchOn().reason).toMatch(advice);
  });
});

test('a stall of the computer is not blamed on the radio', () => {
  const { widthsUs, underWay, fault, said } = start('crsf');
  underWay();
  fault('host-frozen', true, 0.5);
  expect(fault('host-frozen', false).armed).toBe(false);
  expect(widthsUs()).toEqual(STOPPED);
  expect(said).not.toContainEqual(expect.stringMatching(/radio link is lost/));
});

test("SBUS's failsafe flag acts at once", () => {
  const { widthsUs, underWay, fault } = start('sbus');
  underWay();
  fault('radio-failsafe', true, 0.05);
  expect(widthsUs()).toEqual(STOPPED);
});

test('a throttle under its travel is a failsafe, not full astern', () => {
  const { radio, then, widthsUs, underWay } = start('sbus');
  underWay();
  expect(then(() => (radio.channelsUs[1] = 885), 0.08).reason).toMatch(/below its normal range/);
  expect(widthsUs()).toEqual(STOPPED);
});

test('a throttle that rests at the bottom refuses to arm, unless the rig file says that it stops there', () => {
  const unsprung = { 'rc.throttle': 'forward-only' };
  const wrong = start('crsf', {}, unsprung);
  wrong.switchOn();
  expect(wrong.arm()).toMatchObject({ armed: false, reason: expect.stringMatching(/throttle/) });
  expect(wrong.then(() => wrong.radio.sticks({ thrust: 0.5 })).armed).toBe(false);

  const right = start('crsf', unsprung);
  right.underWay();
  right.then(() => right.radio.sticks({}));
  expect(right.widthsUs()).toEqual(STOPPED);
});

test('channels, reversing and end points follow the rig file', () => {
  const { radio, then, widthsUs, switchOn } = start('crsf', {
    'rc.thrust': { channel: 3, reversed: true, min_us: 1200, centre_us: 1600, max_us: 1800 },
    'rc.arm': { channel: 8, reversed: true },
  });
  switchOn();
  then(() => (radio.channelsUs[7] = 1000));
  then(() => (radio.channelsUs[2] = 1200), 0.5);
  expect(widthsUs()).toEqual([1900, 1900]);
  then(() => (radio.channelsUs[2] = 1590), 0.5);
  expect(widthsUs()).toEqual(STOPPED);
});

test('the mode switch acts when it is moved, and fights neither a takeover nor a failsafe', () => {
  const keys = { ...GPS, 'rc.modes': ['manual', 'stabilized', 'hold'], 'safety.operator_lost': 'hold' };
  const { radio, craft, then, switchOn, arm, fault, widthsUs } = start('crsf', keys);
  const modes = new Set();
  craft.telemetry$.subscribe(({ mode }) => modes.add(mode));
  radio.modeSwitch(2);
  switchOn();
  expect(arm().mode).toBe('manual');
  then(() => radio.modeSwitch(0));
  then(() => radio.modeSwitch(1), 0.08);
  expect(then(() => radio.modeSwitch(2)).mode).toBe('hold');
  expect(modes).not.toContain('stabilized');
  then(() => radio.sticks({ thrust: 0.5 }));
  expect(then(() => radio.sticks({}), 1).mode).toBe('manual');

  expect(fault('radio-lost').mode).toBe('hold');
  radio.modeSwitch(0);
  radio.sticks({ thrust: -1 });
  expect(fault('radio-lost', false, 1).mode).toBe('hold');
  then(() => radio.sticks({}));
  expect(then(() => radio.sticks({ thrust: 1 })).mode).toBe('manual');

  // Three frames at the edge of its range are too few to drive by, and enough to stop.
  expect(fault('radio-lost').mode).toBe('hold');
  radio.armSwitch(false);
  fault('radio-lost', false, 0.06);
  expect(fault('radio-lost')).toMatchObject({ armed: false, ready: false });
  expect(widthsUs()).toEqual(STOPPED);
});

test('a low switch stops whoever drives, and a radio that is off stops nobody', () => {
  const { radio, craft, then, switchOn } = start('crsf');
  switchOn();
  const page = craft.addOperator('page');
  expect(then(() => page.act({ kind: 'arm' })).armed).toBe(false);
  then(() => radio.power(false));
  expect(then(() => page.act({ kind: 'arm' }))).toMatchObject({ armed: true, operator: 'page' });
  radio.armSwitch(true);
  expect(switchOn()).toMatchObject({ armed: true, operator: 'page' });
  expect(then(() => radio.armSwitch(false)).armed).toBe(false);
});

test('the transmitter shows the battery, the mode, and where the craft really is', () => {
  const battery = { pin: 'A0', divider: 4.03, low_v: 10.5 };
  const { sim, radio, underWay, fault } = start('crsf', { ...GPS, battery });
  underWay();
  sim.advance(6);
  const { mode, batteryV, gps } = radio.screen;
  const { positionM, speedMps, headingRad } = sim.truth();
  expect(mode).toBe('MANUAL');
  expect(batteryV).toBeGreaterThan(10.5);
  expect(batteryV).toBeLessThan(12.7);
  expect(Math.abs((gps.latDeg + 33.85) * 111e3 - positionM.y)).toBeLessThan(4);
  expect(Math.abs((gps.lonDeg + 70.6) * 92.5e3 - positionM.x)).toBeLessThan(4);
  expect(gps.speedKmh / 3.6).toBeCloseTo(speedMps, 0);
  expect(Math.abs(gps.headingDeg - (90 - (headingRad * 180) / Math.PI))).toBeLessThan(20);
  expect(gps.satellites).toBe(10);

  fault('position-no-fix', true, 3);
  const last = radio.screen.gps;
  sim.advance(2);
  expect(radio.screen.gps).toBe(last);
});

test('a rig file says what is wrong with its [rc]', () => {
  for (const [changes, message] of [
    [{ 'rc.protocol': 'ibus' }, /rc\.protocol.*crsf.*sbus/],
    [{ 'rc.port': null }, /rc\.port/],
    [{ ...GPS, 'rc.port': '/dev/ttyAMA1' }, /rc\.port is the same as position\.port/],
    [{ 'rc.thrust.channel': 5 }, /rc\.thrust\.channel is 5, which rc\.arm uses/],
    [{ 'rc.turn.min_us': 1450 }, /rc\.turn needs min_us, centre_us and max_us to rise/],
    [{ 'rc.modes': ['manual', 'hold'] }, /rc\.modes.*three/],
    [{ 'rc.modes': ['manual', 'hold', 'retrun'] }, /rc\.modes.*return/],
  ]) {
    expect(() => rigWith({ ...BARE, 'rc.protocol': 'crsf', ...changes })).toThrow(message);
  }
});

test("a program's simulated operator can hold the radio", () => {
  const rig = rigWith({ ...BARE, 'rc.protocol': 'crsf' });
  const sim = launchOnWorkbench({ rig, operator: 'radio' });
  onTestFinished(() => sim.close());
  sim.operator.arm();
  sim.operator.move({ turn: 1 });
  sim.until('turning left', ({ yawRateRadps }) => yawRateRadps > 0.2, { withinS: 2 });
  sim.faults.set('radio-lost');
  sim.until('stopped', ({ escsNeutral }) => escsNeutral, { withinS: 0.3 });
  expect(() => sim.operator.choose('seek')).toThrow(/rc\.modes/);
});

test('a scenario is played on the radio, which gives way to a person', () => {
  const rig = rigWith({ 'rc.protocol': 'sbus', 'rc.port': '/dev/ttyAMA1' });
  const sim = launchOnWorkbench({ rig, scenario: 'radio-lost' });
  onTestFinished(() => sim.close());
  sim.until('under way', ({ speedMps }) => speedMps > 0.2, { withinS: 15 });
  expect(sim.craft.telemetry().operator).toBe('radio');
  expect(sim.radio.config.protocol).toBe('sbus');
  sim.craft.addOperator('keyboard').move({ turn: 1 });
  sim.radio.armSwitch(false);
  sim.advance(0.5);
  expect(sim.craft.telemetry()).toMatchObject({ armed: true, operator: 'keyboard' });
});
