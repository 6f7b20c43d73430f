import { rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, onTestFinished, test, vi } from 'vitest';
import { replyFor } from '../../src/runtime/behaviour/answer.js';
import { launch } from '../../src/sim/index.js';
import { launchOnWorkbench } from '../../src/sim/launch.js';
import { replay } from '../recording/support.js';
import { HOME, OVERHEAD } from '../scenarios/lake.js';
import { aheadThen, behaviourFile, example } from '../support/behaviour.js';
import { scratchDir } from '../support/cli.js';
import { rigWith } from '../support/rigs.js';

function underWay(behaviour, keys = {}) {
  const sim = launchOnWorkbench({ rig: rigWith({ 'thrusters.arming_s': 0.2, ...keys }), behaviour });
  onTestFinished(() => sim.close());
  sim.operator.arm();
  sim.operator.choose('follow');
  sim.advance(0.9);
  expect(sim.truth().escsNeutral).toBe(false);
  return { sim, status: () => sim.craft.telemetry() };
}

test.each([
  ['throw new RangeError("too\\x1b far");', 'threw an error at line 2: RangeError: too\\u001b far.'],
  ['return Promise.reject("no");', "threw an error: 'no'."],
  ['process.exit(0);', 'called process.exit.'],
  ['return { speedMps: 0 / 0, yawRateRadps: 0 };', 'speedMps must be a finite number.'],
  ['', 'returned undefined. Return {'],
])('thrust ends, with the reason, after: %s', (statement, why) => {
  const { sim, status } = underWay(aheadThen(statement));
  sim.advance(0.25);
  expect(status()).toMatchObject({ mode: 'manual', reason: expect.stringContaining(why) });
  expect(status().reason).toMatch(/^The behaviour mine\.mjs /);
  sim.always('stopped', ({ escsNeutral }) => escsNeutral, { forS: 0.5 });
});

test('a behaviour that has failed is loaded afresh when it is chosen again', () => {
  const { sim, status } = underWay(aheadThen('throw new Error("bug");'));
  sim.advance(0.5);
  sim.operator.choose('follow');
  sim.advance(0.5);
  expect([status().mode, sim.truth().escsNeutral]).toEqual(['guided', false]);
});

test('a person who takes over keeps the craft, until they choose the behaviour again', () => {
  const { sim, status } = underWay(example('full-ahead.js'));
  sim.operator.move({ thrust: -1 });
  sim.advance(0.3);
  expect(sim.truth().left.throttle).toBeLessThan(0);
  sim.operator.move();
  sim.advance(0.2);
  sim.always('stopped', ({ escsNeutral }) => escsNeutral, { forS: 0.6 });
  sim.operator.choose('follow');
  sim.advance(0.2);
  expect(status().mode).toBe('guided');
});

test("a behaviour's answers do not count as somebody at the controls", () => {
  const circling = behaviourFile('export default () => ({ speedMps: 0.2, yawRateRadps: 0.5 });');
  const { sim, status } = underWay(circling, { 'safety.unattended_s': 2 });
  sim.advance(1.5);
  expect(status()).toMatchObject({ mode: 'disarmed', faults: ['unattended'] });
});

test('with operator_lost = "continue" a behaviour goes on for a while, and then the craft turns for home', () => {
  const keys = { ...OVERHEAD, ...HOME, 'safety.unattended_s': 2, 'safety.operator_lost': 'continue' };
  const { sim, status } = underWay(
    behaviourFile('export default () => ({ speedMps: -0.9, yawRateRadps: 0 });'),
    keys,
  );
  sim.advance(2);
  expect(status().mode).toBe('guided');
  sim.advance(1.5);
  expect(status().mode).toBe('return');
});

test('a log replays exactly without the file, and what the behaviour prints goes to standard error', async () => {
  const printed = vi.spyOn(console, 'error').mockImplementation(() => undefined);
  const behaviour = aheadThen(`console.log('at', timeS > 1); if (timeS > 1.5) throw new Error('enough');
    return { velocityMps: { x: Math.random(), y: -0 } };`);
  const record = join(scratchDir(), 'run.mcap');
  const sim = launch({ rig: 'boat', scenario: 'arrive', behaviour, record });
  sim.advance(5);
  expect(sim.truth().speedMps).toBeGreaterThan(0.05);
  await sim.close();
  rmSync(behaviour);
  expect(replay(record)).toMatchObject({ mismatches: 0, complete: true });
  expect(printed).toHaveBeenCalledWith('at true');
});

test.each([
  [() => 'nowhere.ts', /nowhere\.ts: there is no such file/],
  [() => behaviourFile('', 'rig.toml'), /must be a JavaScript or TypeScript file/],
  [() => behaviourFile('export const chase = () => null;'), /no function as its default export/],
  [() => behaviourFile('\nthrow new Error("early");'), /cannot be loaded at line 2: Error: early/],
  [() => () => null, /must be the path of a file/],
])('a file that cannot be used is refused at the start: %#', (behaviour, why) => {
  expect(() => launch({ rig: 'boat', behaviour: behaviour() })).toThrow(why);
});

test('any answer is either refused or becomes finite setpoints that survive JSON', () => {
  const value = fc.oneof(fc.double(), fc.anything(), fc.record({ x: fc.double(), y: fc.double() }));
  const answer = fc.oneof(
    value,
    fc.record({ speedMps: value, yawRateRadps: value }),
    fc.record({ velocityMps: value, facesMarker: fc.option(fc.boolean()) }),
  );
  const kinds = new Set();
  fc.assert(
    fc.property(answer, (given) => {
      const reply = replyFor(given);
      kinds.add(reply.kind);
      expect(JSON.parse(JSON.stringify(reply))).toEqual(reply);
    }),
    { seed: 1, numRuns: 300 },
  );
  expect(kinds.size).toBe(2);
  expect(replyFor({ speed: 1, yawRateRadps: 0 }).problem).toMatch(/'speed' does not belong/);
});
