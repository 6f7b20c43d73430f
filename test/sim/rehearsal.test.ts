import { describe, expect, test } from 'vitest';
import { launch } from '../../src/sim/index.js';
import { inProcess } from '../support/in-process.js';
import { ACROSS_THE_CORNER, GPS, lake, OVERHEAD, SHORT_HOP } from '../support/lake.js';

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

  test("reads a scenario's path from the scenario's folder, in place of the rig's", async () => {
    const scenario =
      'duration_s = 1\n[rig]\npath.file = "loop.csv"\n[[step]]\nmode = "path"\n' +
      '[[check]]\nmeasure = "farthest-from-path"\nat_least = 3\nat_most = 7';
    const at = lake({}, { 'loop.csv': 'x,y\n5,0\n9,-2\n9,2', 'day.toml': scenario });
    const rig = lake({ ...OVERHEAD, 'path.file': 'absent.csv' })();
    const { status, stdout } = await inProcess(['sim', at('day.toml'), '--rig', rig, '--headless', '--json']);
    expect([status, stdout]).toEqual([0, expect.stringContaining('"passed":true')]);
  });
});
