import { describe, expect, test } from 'vitest';
import { programOperator } from '../../src/sim/operator.js';
import { GPS, HOME, launchAt, loop, outM } from './lake.js';

// The simulated GPS wanders by half a metre, and a return ends about that near.
const AT_HOME_M = 2.5;
const atHome = (truth) => outM(truth) < AT_HOME_M;

describe('home', () => {
  test('and the fence stay at the launch when the craft is armed again far out', () => {
    const { run, said, status, driveOut, waitFor } = launchAt({ ...GPS, ...HOME, 'fence.radius_m': 50 });
    run.operator.arm();
    expect(said('home')).toEqual([expect.stringMatching(/^Home is set here, at 51\.50\d+, -0\.18\d+\.$/)]);
    const { home, estimate } = status();
    driveOut(30);
    run.operator.move();
    run.faults.set('pad-unplugged');
    run.advance(2);
    run.faults.set('pad-unplugged', false);
    run.operator.arm();
    expect(said('home').at(-1)).toMatch(/^Home is 3\d m away\.$/);
    expect(status().home).toEqual(home);
    expect(status().estimate.fence).toEqual(estimate.fence);
    expect(Math.abs(status().place.xM - run.truth().positionM.x)).toBeLessThan(AT_HOME_M);

    run.operator.choose('return');
    waitFor('home', atHome, 70);
  });

  test.each(['position-no-fix', 'position-poor'])('is unknown after a launch with %s', (fault) => {
    const { run, said, status, driveOut } = launchAt({ ...GPS, ...HOME });
    run.faults.set(fault);
    run.operator.arm();
    driveOut(20);
    run.operator.move();
    run.faults.set(fault, false);
    run.advance(10);
    run.operator.choose('return');
    run.advance(0.2);
    expect(said('home')).toEqual([expect.stringMatching(/not known/)]);
    expect(said('refused')).toEqual([expect.stringMatching(/^Cannot start return.*home/i)]);
    expect(status()).toMatchObject({ mode: 'manual', home: null });
  });

  test('comes from a good fix that arrives while the craft is still at the launch', () => {
    const { run, status } = launchAt({ ...GPS, ...HOME });
    run.faults.set('position-no-fix');
    run.operator.arm();
    run.faults.set('position-no-fix', false);
    run.advance(2);
    expect(Math.hypot(status().home.xM, status().home.yM)).toBeLessThan(AT_HOME_M);
  });

  test('moves on request, with its fence, but not to a poor fix', () => {
    const { run, said, status, driveOut } = launchAt({ ...GPS, ...HOME, 'fence.radius_m': 50 });
    const program = run.craft.addOperator('program');
    const operator = programOperator(program);
    run.advance(3);
    operator.arm();
    run.advance(0.1);
    driveOut(15, operator);
    operator.move();
    run.advance(5);
    program.act({ kind: 'set-home' });
    run.advance(0.1);
    const { home, estimate } = status();
    expect(Math.abs(home.xM - run.truth().positionM.x)).toBeLessThan(AT_HOME_M);
    expect(estimate.fence.centreM).toEqual({ x: home.xM, y: home.yM });

    run.faults.set('position-poor');
    run.advance(2);
    program.act({ kind: 'set-home' });
    run.advance(0.1);
    expect(said('refused')).toEqual([expect.stringMatching(/no good position fix/)]);
    expect(status().home).toEqual(home);
  });
});

describe('with the operator lost', () => {
  function lose(operatorLost, keys = {}) {
    const lake = launchAt({ ...GPS, ...HOME, 'safety.operator_lost': operatorLost, ...keys });
    lake.run.operator.arm();
    return lake;
  }

  test('"stop" disarms', () => {
    const { run, status, driveOut } = lose('stop');
    driveOut(5);
    run.faults.set('pad-unplugged');
    run.until('stopped', (truth) => truth.escsNeutral, { withinS: 0.1, forS: 2 });
    expect(status().armed).toBe(false);
  });

  test('"return" comes home, waits there, and disarms', () => {
    const { run, status, driveOut, waitFor } = lose('return', { 'safety.disarm_at_home_s': 10 });
    driveOut(15);
    run.faults.set('pad-unplugged');
    run.advance(0.1);
    expect(status()).toMatchObject({ mode: 'return', faults: ['operator'] });
    waitFor('holding', () => status().mode === 'hold', 40);
    run.always('home and armed', (truth) => atHome(truth) && status().armed, { forS: 9 });
    run.until('disarmed', (truth) => truth.escsNeutral && !status().armed, { withinS: 2 });
    expect(status().reason).toMatch(/home, and nobody/);
  });

  test('"return" disarms on time while it drifts about home in a wide hold', () => {
    const keys = { 'safety.disarm_at_home_s': 20, 'hold.radius_m': 8 };
    const { run, status, driveOut, waitFor } = lose('return', keys);
    driveOut(5);
    run.faults.set('pad-unplugged');
    waitFor('holding', () => status().mode === 'hold', 40);
    run.world.setCurrent({ x: 0, y: 0.35 });
    waitFor('disarmed', () => !status().armed, 21);
    expect(status().reason).toMatch(/home, and nobody/);
  });

  test('"hold" keeps its place in a current, and the pad takes over when it is back', () => {
    const { run, status, driveOut } = lose('hold');
    driveOut(15);
    run.faults.set('pad-unplugged');
    run.world.setCurrent({ x: 0, y: 0.15 });
    const near = ({ positionM: { x, y } }) => Math.hypot(x - 16, y) < 3;
    run.always('on station', (truth) => near(truth) && status().mode !== 'disarmed', { forS: 15 });

    run.operator.move();
    run.faults.set('pad-unplugged', false);
    run.advance(2);
    expect(status().mode).toBe('hold');
    run.operator.move({ thrust: 0.5 });
    run.advance(0.1);
    expect(status()).toMatchObject({ mode: 'manual', armed: true });
  });

  test('"continue" finishes the lap, and then comes home', () => {
    const { run, status, waitFor } = lose('continue', loop(20));
    run.operator.choose('path');
    run.advance(10);
    run.faults.set('pad-unplugged');
    waitFor('at the far side', ({ positionM: { x, y } }) => Math.hypot(x - 8, y - 12) < 2.5, 90);
    expect(status().mode).toBe('path');
    waitFor('home', (truth) => atHome(truth) && status().mode === 'hold', 90);
  });

  test('"continue" comes home at once from a mode that is driven by hand', () => {
    const { run, status, driveOut } = lose('continue');
    driveOut(10);
    run.faults.set('pad-unplugged');
    run.advance(0.1);
    expect(status().mode).toBe('return');
  });

  test('a long path with nobody touching the pad ends in a return', () => {
    const { run, status, waitFor } = lose('return', { ...loop(40), 'safety.unattended_s': 20 });
    run.operator.choose('path');
    run.advance(19);
    expect(status().mode).toBe('path');
    waitFor('returning', () => status().mode === 'return', 2);
    waitFor('home', atHome, 40);
  });

  test('a radio that dies with the stick held does not keep the craft from coming home', () => {
    const { run, driveOut, waitFor } = lose('return', { 'safety.held_silence_s': 6 });
    driveOut(10);
    run.faults.set('pad-silent');
    waitFor('home', atHome, 60);
  });

  test("a program's leave() counts, and its stop always disarms", () => {
    const { run, status, driveOut, waitFor } = launchAt({
      ...GPS,
      ...HOME,
      'safety.operator_lost': 'return',
    });
    const program = run.craft.addOperator('program');
    const operator = programOperator(program);
    waitFor('ready', () => status().ready, 5);
    operator.arm();
    run.advance(0.1);
    driveOut(10, operator);
    program.leave('The program has finished.');
    run.advance(0.1);
    expect(status().mode).toBe('return');
    run.craft.addOperator('watcher').act({ kind: 'stop' });
    run.until('stopped', (truth) => truth.escsNeutral, { withinS: 0.1, forS: 2 });
    expect(status().armed).toBe(false);
  });

  test('a craft that does not know its home stops, and says why', () => {
    const { run, status, driveOut } = launchAt({ ...GPS, ...HOME, 'safety.operator_lost': 'return' });
    run.faults.set('position-no-fix');
    run.operator.arm();
    driveOut(10);
    run.faults.set('pad-unplugged');
    run.until('stopped', (truth) => truth.escsNeutral, { withinS: 0.1, forS: 2 });
    expect(status().reason).toMatch(/home/i);
  });

  test('the kill switch still stops a craft that is on its way home', () => {
    const { run, status, driveOut } = lose('return', { 'kill_switch.pin': 2 });
    driveOut(10);
    run.faults.set('pad-unplugged');
    run.advance(3);
    run.faults.set('kill-switch');
    run.until('stopped', (truth) => truth.escsNeutral, { withinS: 0.1 });
    run.faults.set('kill-switch', false);
    run.always('stopped', (truth) => truth.escsNeutral && !status().armed, { forS: 3 });
  });
});
