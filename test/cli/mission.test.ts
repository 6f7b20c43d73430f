import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test, vi } from 'vitest';
import { worstStray } from '../../src/config/path-stray.js';
import { fileActions } from '../../src/config/file-actions.js';
import { filesOf } from '../../src/config/rig-files.js';
import { loadRig } from '../../src/config/rig.js';
import { runRig } from '../../src/index.js';
import { launch } from '../../src/sim/index.js';
import { scratchDir } from '../support/cli.js';
import { inProcess } from '../support/in-process.js';
import { rigWith } from '../support/rigs.js';

const sample = (name) => join(import.meta.dirname, '../config/routes', name);
const GPS = { position: { type: 'nmea', port: '/dev/ttyAMA1' }, home: { type: 'arming-position' } };
const OVERHEAD = { position: { type: 'json-lines', port: '/dev/ttyAMA1' } };

// An L-shaped pond near Sydney, 55 m each way. A ten-thousandth of a degree is 9.25 m east and 11.09 m north.
const SHORE = [
  [0, 0],
  [6, 0],
  [6, -5],
  [4, -5],
  [4, -2],
  [0, -2],
];
const degrees = ([east, north]) =>
  [(151.2 + east / 1e4).toFixed(6), (-33.9 + north / 1e4).toFixed(6)].map(Number);
const tuples = (points) => `<coordinates>${points.map(degrees).join(' ')}</coordinates>`;
const pond = (...route) =>
  `<kml><Placemark><LineString>${tuples(route)}</LineString></Placemark>` +
  `<Placemark><Polygon><outerBoundaryIs><LinearRing>${tuples(SHORE)}</LinearRing></outerBoundaryIs></Polygon></Placemark></kml>`;
const SHORT_HOP = pond([4.6, -1], [5, -1]);
const ACROSS_THE_CORNER = pond([1, -1], [5, -4]);

/** A folder with a rig file and the files that it names. Gives the path of anything in it. */
function lake(changes, files = { 'pond.kml': SHORT_HOP }) {
  const folder = join(scratchDir(), 'lake');
  mkdirSync(folder);
  for (const [name, text] of Object.entries({ 'rig.toml': rigWith(changes).text, ...files }))
    writeFileSync(join(folder, name), text);
  return (name = 'rig.toml') => join(folder, name);
}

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
    expect(stderr).toMatch(/depends on the launch[^]*unattended_s/);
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
    expect(said).toEqual([expect.stringMatching(/ends with return.*repeat/)]);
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

describe('the simulator', () => {
  test('rehearses a route on a far lake, inside its fence and home again', async () => {
    const at = lake({ ...GPS, 'fence.file': 'pond.kml', 'mission.end': 'return' });
    const { stdout } = await inProcess([
      'sim',
      '--rig',
      at(),
      '--mission',
      at('pond.kml'),
      '--headless',
      '--json',
    ]);
    const { passed, checks, reason } = JSON.parse(stdout);
    expect({ passed, reason }).toEqual({ passed: true, reason: expect.stringMatching(/home/i) });
    expect(checks.map(({ name }) => name)).toEqual(['route-error', 'waypoints-missed', 'outside-fence']);
  });

  test('says at once why a route is refused', async () => {
    const at = lake(
      { ...GPS, 'fence.file': 'pond.kml', 'mission.file': 'pond.kml' },
      { 'pond.kml': ACROSS_THE_CORNER },
    );
    const { status, stdout } = await inProcess(['sim', 'mission', '--rig', at(), '--headless', '--json']);
    expect(status).toBe(1);
    expect(JSON.parse(stdout).problem).toMatch(/leaves the fence/);
  });

  test.each([[undefined], ['hold']])('floats inside a far fence, with the scenario %s', async (scenario) => {
    const sim = launch({ rig: lake({ ...GPS, 'fence.file': 'pond.kml' })(), scenario });
    sim.advance(3);
    const { latDeg, lonDeg } = sim.craft.telemetry().place;
    await sim.close();
    const [east, north] = [(lonDeg - 151.2) * 1e4, (latDeg + 33.9) * 1e4];
    expect(east > 0 && east < 6 && north < 0 && north > (east > 4 ? -5 : -2)).toBe(true);
  });

  test("reads a scenario's route from the scenario's folder, in place of the rig's", async () => {
    const scenario = '[rig]\nmission.file = "pond.kml"\n[[step]]\nmode = "mission"';
    const at = lake({}, { 'pond.kml': SHORT_HOP, 'day.toml': scenario });
    const sim = launch({
      rig: lake({ ...GPS, 'mission.waypoints_m': [[1, 1]] })(),
      scenario: at('day.toml'),
    });
    sim.advance(0.5);
    expect(sim.craft.telemetry().mission).toEqual({ index: 0, count: 2 });
    await sim.close();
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
