import { describe, expect, onTestFinished, test } from 'vitest';
import { forPlaying, loadJob, startJob } from '../../src/cli/sim/job.js';
import { withoutSetUpAdvice } from '../../src/cockpit/advice.js';
import { ALL_PRESETS } from '../../src/config/rig.js';
import { distance } from '../../src/control/math/vector.js';
import { splitReason } from '../../src/control/sentences.js';
import { pathOnMap } from '../../src/control/status.js';
import { launchOnWorkbench } from '../../src/sim/launch.js';

const FLAGS = { seed: 1, board: 'virtual' };
const MOVING_PRESETS = ALL_PRESETS.filter((name) => name !== 'desk-turret');
const SET_UP_ADVICE = /rig file|twinhelm [a-z]|sudo|--[a-z]|\w\.\w+_\w|config\.txt/;

/** What `npm start` runs on this preset, once the demonstration is under way. */
async function start(rig) {
  const { sim } = await startJob(forPlaying(await loadJob(rig, undefined, FLAGS, () => undefined)));
  onTestFinished(() => sim.close());
  const status = () => sim.craft.telemetry();
  sim.until('following', () => status().mode === 'follow', { withinS: 10 });
  const user = sim.craft.addOperator('user', { person: true });
  const choose = (mode) => {
    user.act({ kind: 'mode', mode });
    sim.advance(0.1);
    expect(status().mode, status().reason).toBe(mode);
  };
  return { sim, status, choose };
}

describe.each(MOVING_PRESETS)('the %s', (rig) => {
  test('seeks its marker and comes home, then drives a sample route and a sample path', async () => {
    const { sim, status, choose } = await start(rig);
    const { standoffM } = sim.craft.rig.control.follow;
    const launchM = sim.truth().positionM;
    const reaches = (what, placeM) =>
      sim.until(what, ({ positionM }) => distance(positionM, placeM) < 0.5 * standoffM, { withinS: 60 });

    choose('seek');
    sim.until('at the marker', ({ markers }) => markers[0].rangeM < 1.2 * standoffM, { withinS: 30 });
    sim.until('returning', () => status().mode === 'return', { withinS: 60 });
    reaches('home', launchM);

    for (const mode of ['mission', 'path']) {
      const fromM = sim.truth().positionM;
      choose(mode);
      sim.until('away', ({ positionM }) => distance(positionM, fromM) > 2 * standoffM, { withinS: 60 });
      expect(status().mode, status().reason).toBe(mode);
    }
    expect(sim.truth().collisions).toBe(0);
  });
});

test.each(ALL_PRESETS)('the %s stops for a flat battery and for the kill switch', async (rig) => {
  for (const [fault, words] of [
    ['battery-flat', /battery is critically low/],
    ['kill-switch', /kill switch is open/],
  ]) {
    const { sim, status } = await start(rig);
    sim.faults.set(fault);
    sim.until('disarmed', () => !status().armed, { withinS: 5 });
    expect(status().reason).toMatch(words);
  }
});

test('no fault gives advice that the user cannot follow, or is said to be so once it is over', async () => {
  const { sim: first } = await start('boat');
  for (const { name } of first.faults.available()) {
    const { sim, status } = await start('boat');
    const said = [];
    sim.craft.events$.subscribe(({ text }) => said.push(text));
    sim.faults.set(name);
    sim.advance(2.5);
    const during = status();
    sim.faults.set(name, false);
    sim.until(`over ${name}`, () => status().warnings.length === 0, { withinS: 15, forS: 1 });
    sim.until(`working after ${name}`, () => status().armed || status().ready, { withinS: 10 });

    for (const text of said) expect(withoutSetUpAdvice(text), name).not.toMatch(SET_UP_ADVICE);
    expect(new Set(during.warnings).size, name).toBe(during.warnings.length);
    const { mode, reason } = status();
    if (mode !== 'follow')
      expect(splitReason(reason).present, name).toMatch(/^(Ready to arm|Driving by hand)\./);
    await sim.close();
  }
}, 240_000);

test("a path of the user's own is not replaced by the sample", async () => {
  let state;
  const job = forPlaying(await loadJob('boat', undefined, FLAGS, () => undefined));
  const sim = launchOnWorkbench({ ...job, onTick: (tick) => (state = tick.state) });
  onTestFinished(() => sim.close());
  sim.advance(4);
  expect(pathOnMap(sim.craft.rig.control, state)).toBeNull();

  const waypoints = [0, 1, 2].map((at) => ({ x: 1 - 2 * at, y: at % 2 }));
  const user = sim.craft.addOperator('user', { person: true });
  user.act({ kind: 'path', shape: { kind: 'waypoints', waypoints, origin: null } });
  user.act({ kind: 'mode', mode: 'path' });
  sim.advance(0.1);
  expect(pathOnMap(sim.craft.rig.control, state).waypoints).toEqual(waypoints);
});

test("the user's own rig file is lent nothing", async () => {
  const job = await loadJob('examples/gps-boat.toml', 'follow', FLAGS, () => undefined);
  expect(forPlaying(job)).toBe(job);
});
