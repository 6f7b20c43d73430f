import { beforeEach, expect, test, vi } from 'vitest';
import { BrowserOperators } from '../../src/sidecar/browser-operators.js';
import { launchOnWorkbench } from '../../src/sim/launch.js';
import { AT_REST } from '../cockpit/support.js';

// The wall clock and the simulation's move together here, so a busy machine changes nothing.
let sim, operators;
beforeEach(() => {
  vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout', 'setImmediate'] });
  sim = launchOnWorkbench({ rig: 'boat' });
  operators = new BrowserOperators(sim.craft);
  sim.until('ready', () => sim.craft.telemetry().ready, { withinS: 20 });
  return async () => {
    vi.useRealTimers();
    await sim.close();
  };
});

function pass(durationMs, { speed = 1, beat } = {}) {
  for (let ms = 0; ms < durationMs; ms += 5) {
    if (ms % 50 === 0) beat?.();
    sim.advance(0.005 * speed);
    vi.advanceTimersByTime(5);
  }
}

const move = (pageId, controls) =>
  operators.handle(pageId, { kind: 'move', controls: { ...AT_REST, ...controls } });
const ahead = () => move(1, { thrust: 0.8 });

function driveFromSeatOne() {
  operators.handle(1, { kind: 'act', action: { kind: 'arm' } });
  pass(50);
  pass(1000, { beat: ahead });
  expect(sim.truth().escsNeutral).toBe(false);
  ahead();
}

test.each([
  ['silent', 450, () => undefined],
  ['hidden', 40, () => operators.handle(1, { kind: 'leave', why: 'hidden' })],
  ['closed', 40, () => operators.handle(1, { kind: 'leave', why: 'closed' })],
  ['reset', 40, () => operators.handle(1, { kind: 'leave', why: 'reset' })],
  ['slow', 40, () => operators.handle(1, { kind: 'leave', why: 'slow' })],
])('a driving page that is %s stops the thrusters within %i ms, for good', (word, withinMs, vanish) => {
  driveFromSeatOne();
  vanish();
  pass(withinMs);
  expect(sim.truth().escsNeutral).toBe(true);
  expect(sim.craft.telemetry().reason).toContain(word);
  pass(1000, { beat: ahead });
  expect(sim.truth().escsNeutral).toBe(true);
});

test('a second page cannot drive or end the drive by leaving, but can stop it', () => {
  driveFromSeatOne();
  operators.handle(2, { kind: 'act', action: { kind: 'mode', mode: 'follow' } });
  pass(500, { beat: () => (ahead(), move(2, { thrust: -1 })) });
  operators.handle(2, { kind: 'leave', why: 'hidden' });
  pass(500, { beat: ahead });
  expect(sim.craft.telemetry()).toMatchObject({ mode: 'manual', operator: 'browser 1' });
  expect(sim.truth().left.forceN).toBeGreaterThan(1);

  operators.handle(3, { kind: 'stop' });
  pass(40, { beat: ahead });
  expect(sim.truth().escsNeutral).toBe(true);
  expect(sim.craft.telemetry().reason).toContain('Stop was pressed in the cockpit');
});

test.each([0, 0.25, 8])('silence is timed by the wall clock in a simulation at speed %d', (speed) => {
  driveFromSeatOne();
  pass(1000, { speed, beat: ahead });
  expect(sim.craft.telemetry().armed).toBe(true);
  pass(450, { speed });
  expect(sim.craft.telemetry().armed).toBe(false);
});

const part = (pageId, from, count) =>
  operators.handle(pageId, { kind: 'route-part', from, count, rows: [[0, from, 1, 0, 0]], end: 'hold' });

test('a route counts only when it is whole, and only from the driver', () => {
  const countAfter = (send) => {
    send();
    pass(20, { beat: ahead });
    return sim.craft.telemetry().mission?.count;
  };
  driveFromSeatOne();
  expect(countAfter(() => [0, 2, 3].forEach((from) => part(1, from, 3)))).toBeUndefined();
  expect(countAfter(() => [0, 1].forEach((from) => part(2, from, 2)))).toBeUndefined();
  // One that was given up half way is not mixed into the next, and nor is another page's.
  expect(countAfter(() => (part(1, 0, 5), part(1, 0, 2), part(2, 1, 2)))).toBeUndefined();
  expect(countAfter(() => part(1, 1, 2))).toBe(2);
});

test('a page that only presses STOP is never missed', () => {
  const texts = [];
  sim.craft.events$.subscribe(({ text }) => texts.push(text));
  sim.craft.addOperator('program').act({ kind: 'arm' });
  pass(50);
  operators.handle(1, { kind: 'stop' });
  operators.handle(2, { kind: 'stop' });
  expect(sim.craft.telemetry()).toMatchObject({ armed: false, operator: 'program' });
  pass(600);
  expect(texts.join()).not.toContain('silent');
});

test("a watching page's stick is refused once for each push", () => {
  const refusals = [];
  sim.craft.events$.subscribe(({ kind, text }) => kind === 'refused' && refusals.push(text));
  driveFromSeatOne();
  for (const thrust of [-1, 0, -1]) pass(150, { beat: () => (ahead(), move(2, { thrust })) });
  expect(refusals).toEqual(Array(2).fill(expect.stringContaining('is driving')));
});
