import { describe, expect, onTestFinished, test } from 'vitest';
import { loadRig } from '../../src/config/rig.js';
import { launch } from '../../src/sim/index.js';
import { inProcess } from '../support/in-process.js';
import { RELEASES } from './releases.js';

/** Allows for rounding, and for added fields when given to `toMatchObject`. */
const roughly = (value) =>
  JSON.parse(JSON.stringify(value), (_key, item) =>
    typeof item === 'number' ? expect.closeTo(item, 5) : item,
  );

function start(options) {
  const run = launch(options);
  onTestFinished(() => run.close());
  return run;
}

describe.each(RELEASES)('the files of $version', (release) => {
  test.each(Object.entries(release.json('rigs.json')))('%s gives the same settings', (name, control) => {
    expect(loadRig(release.path('rigs', name), { driverTypes: 'any' }).control).toMatchObject(
      roughly(control),
    );
  });

  test.each(Object.entries(release.json('waypoints.json')))(
    '%s gives the same places',
    async (name, path) => {
      const { stdout } = await inProcess(['path', release.path('waypoints', name), '--json']);
      expect(JSON.parse(stdout)).toMatchObject(roughly(path));
    },
  );

  test.each(release.list('scenarios'))('the scenario %s loads', (name) => {
    const run = start({ rig: release.path('rigs/boat.toml'), scenario: release.path('scenarios', name) });
    expect(run.result().scenario).toBe(name.replace('.toml', ''));
  });

  test.each([
    ['arrive', 'boat'],
    ['link-cut', 'hovercraft'],
    ['kill-switch', 'air-table'],
  ])('the scenario %s passes on the %s', (scenario, rig) => {
    const run = start({
      rig: release.path(`rigs/${rig}.toml`),
      scenario: release.path(`scenarios/${scenario}.toml`),
    });
    expect(run.finish()).toMatchObject({ passed: true, problem: null });
  });
});
