import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { worstStray } from '../../src/config/path-stray.js';
import { fileActions } from '../../src/config/file-actions.js';
import { filesOf } from '../../src/config/rig-files.js';
import { loadRig } from '../../src/config/rig.js';
import { runRig } from '../../src/index.js';
import { scratchDir } from '../support/cli.js';
import { inProcess } from '../support/in-process.js';
import { ACROSS_THE_CORNER, degrees, GPS, lake, OVERHEAD, SHORE, SHORT_HOP } from '../support/lake.js';
import { rigWith } from '../support/rigs.js';

const sample = (name) => join(import.meta.dirname, '../config/routes', name);

describe('twinhelm mission', () => {
  test('gives a route in metres, and its length from the first waypoint to the last', async () => {
    const report = JSON.parse((await inProcess(['mission', sample('survey.csv'), '--json'])).stdout);
    expect(report).toMatchObject({ origin: null, lengthM: 6 * 40 + 5 * 5, end: 'hold' });
    expect(report.waypoints[2]).toEqual({ xM: 40, yM: 5 });
  });

  test('counts degrees from the first waypoint, and keeps its notes out of the JSON', async () => {
    const { stdout, stderr } = await inProcess(['mission', sample('lap.waypoints'), '--json']);
    const { origin, waypoints } = JSON.parse(stdout);
    expect(origin).toEqual({ latDeg: 51.50596, lonDeg: -0.18287 });
    expect(waypoints[0]).toEqual({ xM: 0, yM: 0 });
    expect(stderr).toMatch(/home/);
  });

  test.each([
    ['x,y,speed_mps,wait_s\n3,4,0.5,20', /1 +3.00 +4.00 +0.50 +20.0\n/],
    ['x,y\n0,0\n0,7', /^2\n(.*\n)+1\n0.0 m across, 7.0 m up/],
  ])('previews %j', async (text, shown) => {
    expect((await inProcess(['mission', lake({}, { route: text })('route')])).stdout).toMatch(shown);
  });

  test('gives the closing leg of a route that repeats', async () => {
    const at = lake({ ...GPS, 'mission.end': 'repeat' }, { route: 'x,y\n0,0\n3,0\n3,4' });
    const { stdout } = await inProcess(['mission', at('route'), '--rig', at()]);
    expect(stdout).toMatch(/Length +7.0 m, and 5.0 m back to the start/);
  });

  test("checks a route against the rig's fence", async () => {
    const at = lake(
      { ...GPS, 'fence.file': 'pond.kml' },
      { 'pond.kml': SHORT_HOP, 'cut.kml': ACROSS_THE_CORNER },
    );
    expect(await inProcess(['mission', at('pond.kml'), '--rig', at()])).toMatchObject({
      status: 0,
      stdout: expect.stringMatching(/whole route is inside/),
      stderr: '',
    });
    expect(await inProcess(['mission', at('cut.kml'), '--rig', at()])).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(/polygon, which is not used[^]*leg to waypoint 2 leaves the fence/),
    });
  });

  test('does not claim a check that must wait for the launch', async () => {
    const at = lake({ ...GPS, 'fence.radius_m': 5 });
    const { stdout, stderr } = await inProcess(['mission', sample('survey.csv'), '--rig', at()]);
    expect(stdout).not.toMatch(/inside/);
    expect(stderr).toMatch(/depends on where the craft is launched[^]*unattended_s/);
  });
});

describe("a rig's files", () => {
  const actionsOf = (at, chosen?, say?) => fileActions(filesOf(loadRig(at()), chosen), say);

  test("are found in the rig file's folder, and the fence comes first", () => {
    const at = lake({ ...GPS, 'fence.file': 'pond.kml', 'mission.file': 'pond.kml' });
    expect(loadRig(at()).control.position.polygon).toEqual([]);
    expect(actionsOf(at)).toMatchObject([
      { kind: 'fence', corners: SHORE.map(degrees).map(([lonDeg, latDeg]) => ({ latDeg, lonDeg })) },
      { kind: 'mission', waypoints: [{ lonDeg: 151.20046 }, { lonDeg: 151.2005 }], end: 'hold' },
    ]);
  });

  test("give way to a chosen route, and the rig's ending comes before the file's", () => {
    const rtl = 'QGC WPL 120\n0 0 3 16 0 0 0 0 51.5 -0.17 0 1\n1 0 3 20 0 0 0 0 0 0 0 1';
    const said = [];
    const at = lake({ ...GPS, mission: { file: 'missing.kml', end: 'repeat' } }, { rtl });
    expect(actionsOf(at, { mission: at('rtl') }, (text) => said.push(text))).toMatchObject([
      { end: 'repeat' },
    ]);
    expect(said).toEqual([expect.stringMatching(/end with return.*repeat/)]);
    expect(actionsOf(lake(GPS), { mission: at('rtl') })).toMatchObject([{ end: 'return' }]);
  });

  test('reach the controller of a real craft', async () => {
    const absent = (name) => join(scratchDir(), name);
    const at = lake({ ...GPS, 'position.port': absent('gps'), 'fence.file': 'pond.kml' });
    const craft = await runRig({
      rig: at(),
      mission: sample('survey.csv'),
      port: absent('board'),
      joystick: absent('pad'),
    });
    try {
      await vi.waitFor(() => expect(craft.telemetry().mission).toEqual({ index: 0, count: 12 }), 10_000);
    } finally {
      await craft.close();
    }
  });

  test('are checked before a service is written', async () => {
    const at = lake(GPS);
    const service = (route) =>
      inProcess(['service', '--rig', at(), '--user', 'pi', '--', '--mission', route], { cwd: at('.') });
    expect(await service('pnod.kml')).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/pnod.kml: it does not exist/),
    });
    expect(existsSync(at('twinhelm.service'))).toBe(false);
    await service('pond.kml');
    expect(readFileSync(at('twinhelm.service'), 'utf8')).toMatch(/--mission"? "?pond.kml/);
  });

  test('are refused for a fence in degrees with no GPS', () => {
    expect(() => actionsOf(lake({ ...OVERHEAD, 'fence.file': 'pond.kml' }))).toThrow(/needs a GPS/);
  });

  const corners = SHORE.map((corner) => degrees(corner).reverse());
  test('are not needed for corners in degrees', () => {
    const { polygon } = rigWith({ ...GPS, 'fence.corners_deg': corners }).control.position;
    expect(polygon[2]).toEqual({ latDeg: -33.9005, lonDeg: 151.2006 });
  });

  test.each([
    [{ ...GPS, fence: {} }, /needs radius_m for a circle, or file/],
    [{ ...GPS, fence: { file: 'a', corners_deg: corners } }, /more than one/],
    [{ ...GPS, fence: { file: 'a', centre_m: [0, 0] } }, /radius_m is missing/],
    [
      {
        ...GPS,
        'fence.corners_m': [
          [0, 0],
          [5, 5],
          [5, 0],
          [0, 5],
        ],
      },
      /crosses itself/,
    ],
    [{ ...GPS, 'fence.corners_deg': [...corners, [33.9, 151.2]] }, /Corner 7 is over 50 km/],
    [{ ...OVERHEAD, 'fence.corners_deg': corners }, /needs a GPS/],
    [{ mission: { file: 'a', waypoints_m: [[0, 0]] } }, /Keep one/],
    [{ 'mission.speed_mps': 19 }, /at most craft.max_speed_mps/],
  ])('%j is refused', (changes, message) => {
    expect(() => rigWith(changes)).toThrow(message);
  });
});

describe('a path that strays from its lines', () => {
  const pointsOf = (...pairs) => pairs.map(([x, y]) => ({ x, y }));

  test('is measured as a circle is, round the corners of a square', () => {
    // A circle through them swings out by 2.07 m, and the spline by a little less.
    const { strayM, isFar } = worstStray(pointsOf([0, 0], [10, 0], [10, 10], [0, 10]));
    expect([strayM, isFar]).toEqual([expect.closeTo(1.9, 1), false]);
  });

  test('gets a warning from path, which an even lap does not', async () => {
    expect((await inProcess(['path', sample('survey.csv'), '--json'])).stderr).toMatch(
      /strays 9.3 m.*mission/,
    );
    expect((await inProcess(['path', sample('lap.kml')])).stderr).toBe('');
  });

  test("gets one from sim, when it is in the scenario's rig", async () => {
    const scenario =
      'duration_s = 0\n[rig]\npath.waypoints_m = [[0, 0], [50, 0], [50, 10], [0, 10]]\n[[step]]\nthrust = 0';
    const { stderr } = await inProcess([
      'sim',
      lake({}, { 'pond.toml': scenario })('pond.toml'),
      '--headless',
    ]);
    expect(stderr).toMatch(/strays 11.7 m from the straight line between waypoints 1 and 2/);
  });
});
