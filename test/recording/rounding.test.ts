import { beforeAll, expect, test, vi } from 'vitest';
import { setKeys } from '../../src/config/edit.js';
import { loadRig, parseRig } from '../../src/config/rig.js';
import { agree } from '../../src/recording/agreement.js';
import { openLog } from '../../src/recording/reader.js';
import { replayTicks } from '../../src/recording/replay.js';
import { checkLog } from '../../src/recording/report.js';
import { fly, replay, writeLog } from './support.js';

let flight, checkpoint;
beforeAll(async () => {
  flight = await fly({ durationS: 11 });
  checkpoint = flight.entries.find(({ topic }) => topic === '/checkpoint');
});

/** Runs with sines that are wrong in their last bits, as another processor's are. */
function withOtherSines(work) {
  const { sin } = Math;
  Math.sin = (angle) => sin(angle) * (1 + Number.EPSILON);
  try {
    return work();
  } finally {
    Math.sin = sin;
  }
}

test('other rounding is no mismatch, though it is measured', () => {
  const report = withOtherSines(() => replay(writeLog(flight)));
  expect(report.mismatches).toBe(0);
  expect(report.largestThrottleError).toBeGreaterThan(0);
  expect(report.largestThrottleError).toBeLessThan(1e-11);
});

test('what rounding has gathered ends at a checkpoint', () => {
  const ticks = replayTicks(openLog(writeLog(flight)), flight.header.control);
  const last = withOtherSines(() => {
    for (;;) {
      const { value } = ticks.next();
      if (value.logged.index === checkpoint.index - 1) return value;
    }
  });
  expect(last.state).not.toEqual(checkpoint.state);
  const rest = [...ticks];
  expect(rest.length).toBeGreaterThan(100);
  expect(rest.map(({ command }) => command)).toEqual(rest.map(({ logged }) => logged.command));
});

test('a gain that is changed by a hundredth of a percent still shows', () => {
  const whatIf = parseRig(setKeys(loadRig('boat').text, { 'gains.yaw_rate': 1.0001 }));
  expect(replay(writeLog(flight), whatIf).mismatches).toBeGreaterThan(500);
});

test.each([
  ['ends at the next checkpoint, in a log from another processor', { processor: 'other' }, false],
  ['goes on in a log from this one, where rounding cannot be the cause', {}, true],
  ['goes on in a log from another release', { processor: 'other', version: '0.0.1' }, true],
])('a different decision is reported, and %s', (_, header, goesOn) => {
  const stopAt = flight.entries.findIndex(({ inputs }) => inputs?.timeS > 9);
  const stop = flight.entries[stopAt];
  const entries = flight.entries.with(stopAt, {
    ...stop,
    inputs: { ...stop.inputs, actions: [{ kind: 'stop' }] },
  });
  const onTick = vi.fn();
  const log = openLog(writeLog({ header: { ...flight.header, ...header }, entries }));
  expect(checkLog(log, flight.header.control, onTick).firstMismatch.tick).toBe(stop.index);
  expect(onTick.mock.lastCall[0].matches).toBe(!goesOn);
});

test.each([
  [{ a: [1, 2e6] }, { a: [1 + 1e-12, 2e6 + 1e-6] }, true],
  [{ a: undefined, b: NaN, c: -0 }, { b: NaN, c: 0 }, true],
  [[1], [1, 2], false],
  [{ a: null }, { a: {} }, false],
  [1, 1 + 1e-6, false],
  [1, Infinity, false],
  [1, NaN, false],
])('%j and %j agree: %s', (a, b, expected) => {
  expect([agree(a, b), agree(b, a)]).toEqual([expected, expected]);
});
