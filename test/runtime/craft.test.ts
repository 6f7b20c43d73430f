import { expect, onTestFinished, test } from 'vitest';
import { loadRig } from '../../src/config/rig.js';
import { runRig, UserError } from '../../src/index.js';
import { startCraft } from '../../src/runtime/craft.js';
import { launchOnWorkbench } from '../../src/sim/launch.js';
import { createWorkbench } from '../../src/sim/workbench.js';

function fly(options = {}) {
  const run = launchOnWorkbench({ rig: 'boat', ...options });
  onTestFinished(() => run.close());
  return run;
}

test('the IMU paces the loop at 200 Hz, and a timer keeps manual driving going without it', () => {
  let ticks = 0;
  const run = fly({ onTick: () => ticks++ });
  run.operator.arm();
  const ticksIn = (forS) => {
    ticks = 0;
    run.advance(forS);
    return ticks;
  };
  expect(ticksIn(1)).toBeCloseTo(200, -1);
  run.faults.set('i2c-stuck');
  run.operator.move({ thrust: 0.7 });
  const pulses = run.pins.record(9);
  expect(ticksIn(2)).toBeCloseTo(100, -1);
  expect(pulses.at(-1).widthUs).toBeGreaterThan(1600);
});

test('telemetry comes twenty times a second, and completes on close', async () => {
  const run = fly();
  run.operator.arm();
  const seen = { count: 0, completed: false };
  run.telemetry$.subscribe({ next: () => seen.count++, complete: () => (seen.completed = true) });
  run.advance(2);
  expect(seen.count).toBeCloseTo(40, -1);
  await run.craft.close();
  expect(seen.completed).toBe(true);
});

test('the last telemetry of a craft that is closing does not offer to arm', async () => {
  const run = fly();
  run.operator.arm();
  let last;
  run.telemetry$.subscribe((telemetry) => (last = telemetry));
  await run.craft.close();
  expect(last).toMatchObject({ armed: false, ready: false, reason: 'The program is closing.' });
});

test('a subscriber may stop the craft from inside a tick', () => {
  const run = fly();
  const program = run.craft.addOperator('program');
  run.operator.arm();
  run.operator.move({ thrust: 1 });
  run.telemetry$.subscribe(
    ({ command }) => command.left > 0.5 && program.act({ kind: 'stop', reason: 'Too quick.' }),
  );
  const pulses = run.pins.record(9);
  run.advance(1);
  expect(Math.max(...pulses.map(({ widthUs }) => widthUs))).toBeGreaterThan(1600);
  expect(pulses.at(-1).widthUs).toBe(1500);
  expect(run.craft.telemetry().armed).toBe(false);
});

test('an error inside a tick stops the thrusters before it is passed on', () => {
  let broken = false;
  const run = fly({
    onTick() {
      if (broken) throw new Error('broken');
    },
  });
  run.operator.arm();
  run.operator.move({ thrust: 1 });
  run.advance(0.5);
  broken = true;
  expect(() => run.advance(0.1)).toThrow('broken');
  broken = false;
  const pulses = run.pins.record(9, 10);
  run.advance(0.5);
  expect(pulses.slice(2).every(({ widthUs }) => widthUs === 1500)).toBe(true);
  expect(run.craft.telemetry().armed).toBe(false);
});

test.each([
  ['stops with an error as its reason', (it) => it.act({ kind: 'stop', reason: new Error('Lost.') }), /lost/],
  ['stops with a number as its reason', (it) => it.act({ kind: 'stop', reason: NaN }), /by the operator/],
  ['leaves with no reason', (it) => it.leave(), /program has left/i],
])('a program that %s disarms the craft, which says why', (_name, end, why) => {
  const run = fly();
  const program = run.craft.addOperator('program');
  program.move();
  run.until('ready', () => run.craft.telemetry().ready, { withinS: 10 });
  program.act({ kind: 'arm' });
  run.advance(0.1);
  program.move({ thrust: 1 });
  run.until('pushing', (world) => !world.escsNeutral, { withinS: 1 });
  const events = [];
  run.craft.events$.subscribe(({ text }) => events.push(text));
  end(program);
  run.until('stopped', (world) => world.escsNeutral, { withinS: 0.05 });
  expect(events[0]).toMatch(new RegExp(why, 'i'));
});

test('an action that lacks a part is refused to its caller, and never reaches the loop', () => {
  const run = fly();
  const program = run.craft.addOperator('program');
  expect(() => program.act({ kind: 'path' })).toThrow(/needs a shape/);
  expect(() => program.act({ kind: 'gains' })).toThrow(/needs gains/);
  expect(() => program.act('arm')).toThrow(/is an object/);
  expect(() => run.craft.addOperator('other', { timeoutS: NaN })).toThrow(/timeoutS/);
  expect(() => run.advance(0.1)).not.toThrow();
});

test('whatever a program passes is taken, or refused with a UserError', async () => {
  const run = fly();
  const program = run.craft.addOperator('program');
  const loop = {};
  loop.loop = loop;
  const oddities = [null, 5, 'up', [], 1n, Symbol('odd'), Object.create(null), loop, Array(1e6), () => 1];
  const calls = [
    (odd) => program.move(odd),
    (odd) => program.move({ thrust: odd }),
    (odd) => program.act(odd),
    (odd) => program.act({ kind: odd }),
    (odd) => program.act({ kind: 'mode', mode: odd }),
    (odd) => program.act({ kind: 'stop', reason: odd }),
    (odd) => program.act({ kind: 'gains', gains: { yawRate: odd } }),
    (odd) => program.act({ kind: 'path', shape: odd }),
    (odd) => program.act({ kind: 'path', shape: { kind: 'waypoints', waypoints: odd, origin: odd } }),
    (odd) => program.act({ kind: 'path', shape: { kind: 'cyclic', x: [odd], y: odd } }),
    (odd) => program.leave(odd),
    (odd) => run.craft.addOperator(odd),
    (odd) => run.craft.addOperator('other', odd),
    (odd) => run.craft.addOperator('other', { timeoutS: odd }),
  ];
  const thrown = new Set();
  for (const call of calls) {
    for (const odd of oddities) {
      try {
        call(odd);
      } catch (error) {
        thrown.add(error instanceof UserError ? 'UserError' : `${call}: ${error}`);
      }
      run.advance(0.02);
    }
  }
  expect([...thrown]).toEqual(['UserError']);
  expect(() => program.move(null)).toThrow(/move takes an object/);
  for (const options of [undefined, null, 'boat', {}])
    await expect(runRig(options)).rejects.toThrow(UserError);
});

test('a driver that cannot be started leaves no port open', () => {
  const rig = loadRig('boat');
  const { host, clock, ports } = createWorkbench({ rig });
  const drivers = { imu: { mpu6050: { name: 'serial IMU', serial: { baud: 9600, run() {} } } } };
  expect(() => startCraft({ rig, host, drivers })).toThrow(/cannot be on I2C/);
  clock.advance(1);
  expect(ports.openCount).toBe(0);
});
