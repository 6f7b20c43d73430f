import { describe, expect, onTestFinished, test } from 'vitest';
import { loadRig } from '../../src/config/rig.js';
import { launchOnWorkbench } from '../../src/sim/launch.js';
import { parseScenario } from '../../src/sim/scenario/load.js';
import { aheadThen, behaviourFile, example } from '../support/behaviour.js';
import { rigWith } from '../support/rigs.js';

function score(rig, scenario, behaviour) {
  const sim = launchOnWorkbench({ rig, scenario, behaviour });
  onTestFinished(() => sim.close());
  return sim.finish();
}

describe.each(['boat', 'hovercraft', 'air-table'])('on the %s, full ahead is held back', (rig) => {
  const sizeM = 3 * loadRig(rig).control.follow.standoffM;

  test('from the marker', () => {
    const scenario = parseScenario(`distances = "standoffs"
      duration_s = 30
      marker = [{ range = 4, bearing_deg = 20 }]
      check = [{ measure = "closest", at_least = 0.9, at_most = 1.15 }]`);
    expect(score(rig, scenario, example('full-ahead.js'))).toMatchObject({ passed: true });
  });

  test.each([
    ['a circle', `radius_m = ${sizeM}`],
    ['a corner', `corners_m = [[-${sizeM}, -${sizeM}], [${sizeM}, 0.1], [-${sizeM}, ${sizeM}]]`],
  ])('from %s of the fence', (_, fence) => {
    const scenario = parseScenario(`distances = "standoffs"
      duration_s = 30
      rig = { position = { type = "json-lines", port = "/dev/ttyAMA1" }, home.type = "arming-position", fence.${fence} }
      check = [
        { measure = "outside-fence", at_least = -0.6, at_most = 0 },
        { measure = "time-in-mode", mode = "guided", at_least = 29 },
      ]`);
    expect(score(rig, scenario, example('full-ahead.js'))).toMatchObject({ passed: true });
  });
});

describe('the standoff also holds', () => {
  const inCurrent = (speedMps) =>
    parseScenario(`distances = "standoffs"
    duration_s = 40
    current = { speed_mps = ${speedMps}, toward_deg = 20 }
    marker = [{ range = 4, bearing_deg = 20 }]
    check = [{ measure = "closest", at_least = 0.85 }, { measure = "thrust-time", at_least = 3 }]`);

  test('with ESCs that brake before they reverse', () => {
    const rig = rigWith({ 'thrusters.kind': 'brake-first' });
    expect(score(rig, inCurrent(0.08), example('full-ahead.js'))).toMatchObject({ passed: true });
  });

  test.each(['boat', 'air-table'])('when the %s turns its back on the marker and goes astern', (rig) => {
    const backing = behaviourFile(`let awayRad;
      export default ({ marker, headingRad }) => {
        awayRad ??= marker ? headingRad + marker.bearingRad - Math.PI : undefined;
        if (awayRad === undefined) return null;
        return { speedMps: Math.abs(awayRad - headingRad) < 1.2 ? -1 : 0, yawRateRadps: 2 * (awayRad - headingRad) };
      };`);
    // With the marker out of sight, no sensor would show a current.
    expect(score(rig, inCurrent(0), backing)).toMatchObject({ passed: true });
  });
});

describe.each(['arrive', 'follow'])('%s', (scenario) => {
  test.each([
    ['boat', 'chase.ts'],
    ['air-table', 'keep-pace.ts'],
  ])('is passed on the %s by %s', (rig, name) => {
    expect(score(rig, scenario, example(name))).toMatchObject({ passed: true, problem: null });
  });

  test('is failed by a behaviour that does nothing', () => {
    const result = score('boat', scenario, behaviourFile('export default () => null;'));
    expect(result).toMatchObject({ passed: false, problem: null });
  });
});

test('no built-in mode drives for a behaviour, and a scenario that gives it no turn is refused', () => {
  const idle = behaviourFile('export default () => null;');
  expect(score('boat', 'path', idle).passed).toBe(false);
  expect(() => score('boat', 'stabilized', idle)).toThrow(/never lets a behaviour drive/);
});

test.each(['for (;;);', 'return new Promise(() => {});'])(
  'a hang ends thrust, and fails the run: %s',
  (hang) => {
    const scenario = parseScenario(
      'duration_s = 3\ncheck = [{ measure = "stopped-by", at_least = 1, at_most = 1.3 }]',
    );
    const { passed, checks, problem } = score('boat', scenario, aheadThen(hang));
    expect([passed, checks[0].passed]).toEqual([false, true]);
    expect(problem).toMatch(/mine\.mjs gave no answer/);
  },
);

test('a behaviour ends with the camera that its guard goes by', () => {
  expect(score('boat', 'camera-lost', example('full-ahead.js'))).toMatchObject({ passed: true });
});
