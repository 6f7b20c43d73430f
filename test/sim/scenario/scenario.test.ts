import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { loadRig, parseRig, PRESETS } from '../../../src/config/rig.js';
import { toDeg } from '../../../src/control/math/scalar.js';
import { angleOf, length, subtract } from '../../../src/control/math/vector.js';
import { curveOf } from '../../../src/control/paths/curve.js';
import { packagePath } from '../../../src/package.js';
import { FAULT_NAMES } from '../../../src/sim/faults.js';
import { Random } from '../../../src/sim/random.js';
import { fitRig } from '../../../src/sim/scenario/fit-rig.js';
import { Check } from '../../../src/sim/scenario/judge.js';
import { builtInScenarios, loadScenario, parseScenario } from '../../../src/sim/scenario/load.js';
import { MEASURE_NAMES } from '../../../src/sim/scenario/measures.js';
import { scenarioSchema } from '../../../src/sim/scenario/schema.js';
import { setUpScenario } from '../../../src/sim/scenario/setup.js';

const RIGS = Object.fromEntries(PRESETS.map((name) => [name, loadRig(name)]));
const setupOf = (scenario, rig, seed = 1) =>
  setUpScenario(scenario, rig, rig, rig.control.path.shape, new Random(seed));
const setups = (name, rig) => {
  const scenario = loadScenario(name);
  return Array.from({ length: 200 }, (_, seed) => setupOf(scenario, rig, seed));
};
const span = (values) => [Math.min(...values), Math.max(...values)].map((value) => Math.round(value) + 0);

describe('a scenario file', () => {
  test('survives a byte order mark, CRLF and any letter case in named values', () => {
    const text = readFileSync(packagePath('scenarios/follow.toml'), 'utf8');
    const shouted = text.replace(/(?<!description) = "(.*)"/g, (line) => line.toUpperCase());
    expect(parseScenario(`\uFEFF${shouted.replaceAll('\n', '\r\n')}`).file).toEqual(parseScenario(text).file);
  });

  test('has all its problems listed at once, each with its line and fix', () => {
    const text = 'duration = 5\n[[step]]\nmode = "folow"\n[[marker]]\nrange = 2\nmotion = "wander"';
    expect(() => parseScenario(text, 'my.toml')).toThrow(
      /my.toml:1: duration .*duration_s\?\nmy.toml:3: step\[1\].mode .*"follow"\?\nmy.toml:6: .*needs box/,
    );
  });

  test.each([
    ['format = 1', /has nothing in it to run/],
    ['format = 2', /newer twinhelm/],
    ['[[marker]]', /has no position/],
    ['[[marker]]\nrange = "far"', /range .*\[lowest, highest\]/],
    ['[[step]]\nat_s = 1', /does nothing/],
    ['[[step]]\nmove_to = [1, 1]', /marker 1, but the file has 0/],
    ['[[check]]\nmeasure = "closest"', /marker 1, but the file has 0/],
    ['[[check]]\nmeasure = "time-in-mode"', /needs a mode/],
    ['laps = 1\nmarker = [{ range = 2 }]', /laps needs/],
    ['[[marker]]\nid = "home"\nrange = 1', /marker\[1\].*home.marker_id/],
    [
      'marker = [{ range = 2 }]\nrig.fence.radius_m = 3',
      /\[rig\] section does not suit the rig "boat":\n.*position/,
    ],
  ])('%j is refused with its cause', (text, message) => {
    const setOut = (scenario) => setupOf(scenario, fitRig(RIGS.boat, scenario, null));
    expect(() => setOut(parseScenario(text))).toThrow(message);
  });

  test('that is not there gets the nearest name', () => {
    expect(() => loadScenario('arive')).toThrow(/Did you mean arrive\?/);
  });

  test("changes the rig in its text, so that a log's copy gives the same rig", () => {
    const rig = fitRig(RIGS.boat, loadScenario('path'), null);
    expect(rig.control.position.kind).toBe('overhead');
    expect(parseRig(rig.text).control).toEqual(rig.control);
  });

  test('is documented in every key, measure, fault and built-in', () => {
    const page = ['docs/simulator.md', 'docs/simulator-reference.md']
      .map((path) => readFileSync(packagePath(path), 'utf8'))
      .join('');
    const keysOf = (schema) =>
      schema.shape
        ? Object.entries(schema.shape).flatMap(([key, inner]) => [key, ...keysOf(inner)])
        : schema.def.innerType || schema.def.element
          ? keysOf(schema.def.innerType ?? schema.def.element)
          : [];
    const builtIn = builtInScenarios().map(({ name }) => name);
    const names = [...keysOf(scenarioSchema), ...MEASURE_NAMES, ...FAULT_NAMES, ...builtIn];
    expect(names.filter((name) => !new RegExp(`\`\\[*${name}[\\]\` ]`).test(page))).toEqual([]);
  });
});

describe.each(PRESETS)('on the %s', (name) => {
  const rig = RIGS[name];
  const { standoffM } = rig.control.follow;

  test('arrive has a still marker 3 to 5 standoffs away, within 80 degrees, and a current only on water', () => {
    const settings = setups('arrive', rig).map(({ setting }) => setting);
    const places = settings.map(({ markers }) => markers[0].route(30));
    expect(span(places.map((place) => (10 * length(place)) / standoffM))).toEqual([30, 50]);
    expect(span(places.map((place) => toDeg(angleOf(place)) / 10))).toEqual([-8, 8]);
    expect(span(settings.map(({ currentMps }) => 100 * length(currentMps)))).toEqual([
      0,
      name === 'boat' ? 10 : 0,
    ]);
  });

  test('follow has a marker that leaves from 2 standoffs, heading away, for a lap and 15 s', () => {
    const rateRadps = (0.4 * rig.control.craft.maxSpeedMps) / (4 * standoffM);
    for (const { setting, durationS } of setups('follow', rig)) {
      const { route } = setting.markers[0];
      expect(length(route(0))).toBeCloseTo(2 * standoffM, 9);
      expect(Math.abs(toDeg(angleOf(route(0))))).toBeLessThanOrEqual(30);
      expect(angleOf(subtract(route(0.001), route(0)))).toBeCloseTo(angleOf(route(0)), 6);
      expect(length(subtract(route(Math.PI / 2 / rateRadps), route(0)))).toBeCloseTo(4 * standoffM, 9);
      expect(durationS).toBeCloseTo((2 * Math.PI) / rateRadps + 15, 9);
    }
  });
});

describe('a check', () => {
  const circle = Array.from({ length: 24 }, (_, i) => ({
    x: 5 * Math.cos((i * Math.PI) / 12),
    y: 5 * Math.sin((i * Math.PI) / 12),
  }));
  const path = curveOf({ kind: 'waypoints', waypoints: circle, origin: null });

  /** Shows it one truth a second. The standoff is 2 m. */
  function measure(toml, truths) {
    const [entry] = parseScenario(`marker = [{ range = 1 }]\ncheck = [{ ${toml} }]`).file.check;
    const check = new Check(entry, { standoffM: 2, path }, { unitM: 2, symbol: 'S' });
    truths.forEach((truth, timeS) => check.sample(timeS, { markers: [], ...truth }));
    return check.result();
  }
  const ranges = (...rangesM) => rangesM.map((rangeM) => ({ markers: [{ rangeM }] }));

  test('counts the craft on station only from its last entry, and fails if it has left', () => {
    expect(measure('measure = "on-station-by"', ranges(5, 2.1, 1.7, 2.1, 2)).value).toBe(3);
    expect(measure('measure = "on-station-by"', ranges(2, 2, 2.3))).toMatchObject({
      value: null,
      passed: false,
    });
  });

  test("gives distances in the file's unit, over its own stretch of time", () => {
    const result = measure(
      'measure = "range-error", from_s = 1, to_s = 2, at_most = 0.4',
      ranges(9, 3, 1, 9),
    );
    expect(result).toMatchObject({ value: 0.5, unit: 'S', passed: false });
  });

  test('counts the marker in view from when it is first found', () => {
    const truths = [false, false, true, false, true, true].map((inView) => ({ markers: [{ inView }] }));
    expect(measure('measure = "in-view"', truths).value).toBe(0.75);
  });

  test('measures cross-track from joining, and then however far the craft strays', () => {
    const truths = [9, 7, 5, 6, 4, 5].map((radiusM) => ({ positionM: { x: radiusM, y: 0 } }));
    expect(measure('measure = "cross-track", at_most = 0.1', truths).value).toBeCloseTo(
      Math.sqrt(0.5) / 2,
      3,
    );
  });
});
