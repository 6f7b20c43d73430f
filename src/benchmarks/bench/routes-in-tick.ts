import { setKeys } from '../../config/edit.js';
import { loadRig, parseRig } from '../../config/rig.js';
import type { ControlConfig } from '../../control/config.js';
import type { Inputs, Waypoint } from '../../control/inputs.js';
import { fromAngle, type Vec2 } from '../../control/math/vector.js';
import { MAX_WAYPOINTS } from '../../control/paths/limits.js';
import { MAX_FENCE_CORNERS } from '../../control/paths/route.js';
import { initialState, step } from '../../control/step.js';
import { launchOnWorkbench } from '../../sim/launch.js';
import { percentile, type BenchRow } from './report.js';

const MAX_TICK_US = 1000;
const REPLAYS = 5;

/** A point of a lake that is bent into a horseshoe 20 m wide. The craft starts at one tip. */
function inLake(share: number, acrossM: number): Vec2 {
  const { x, y } = fromAngle(5.8 * share - 0.2, 60 + acrossM);
  return { x: x - 60, y };
}

const bank = (acrossM: number): Vec2[] =>
  Array.from({ length: MAX_FENCE_CORNERS / 2 }, (_, at) =>
    inLake((2 * at) / MAX_FENCE_CORNERS, acrossM + (at % 2)),
  );

/** From the far tip back, so that the way to its start must be searched for too. */
const zigzag = (count: number): Waypoint[] =>
  Array.from({ length: count }, (_, at) => {
    const { x, y } = inLake(0.95 - (0.9 * at) / MAX_WAYPOINTS, at % 2 ? 7 : -7);
    return { xM: x, yM: y };
  });

const dense = (count: number): Waypoint[] =>
  Array.from({ length: count }, (_, at) => ({ xM: 0, yM: at / 1000 }));

/** Each tick's inputs, from when the route is given. */
async function record(waypoints: Waypoint[]) {
  const keys = {
    position: { type: 'json-lines', port: '/dev/ttyAMA1' },
    'fence.corners_m': [...bank(10), ...bank(-11).toReversed()].map(({ x, y }) => [x, y]),
  };
  const rig = parseRig(setKeys(loadRig('boat').text, keys));
  const ticks: Inputs[] = [];
  const run = launchOnWorkbench({ rig, onTick: ({ inputs }) => ticks.push(inputs) });
  const operator = run.craft.addOperator('bench');
  run.advance(3);
  operator.act({ kind: 'arm' });
  run.advance(1);
  const first = ticks.length;
  operator.act({ kind: 'mission', waypoints });
  operator.act({ kind: 'mode', mode: 'mission' });
  run.advance(40);
  const { mode, reason } = run.craft.telemetry();
  await run.close();
  if (mode !== 'mission' && mode !== 'hold') throw new Error(`The route was not driven. ${reason}`);
  return { control: rig.control, ticks, first };
}

/** The median of several replays, since a pause of the computer's own falls on a different tick each time. */
function slowestTickUs({
  control,
  ticks,
  first,
}: {
  control: ControlConfig;
  ticks: Inputs[];
  first: number;
}) {
  const timesUs = ticks.map((): number[] => []);
  for (let replay = 0; replay < REPLAYS; replay++) {
    let state = initialState(control);
    for (const [at, inputs] of ticks.entries()) {
      const startMs = performance.now();
      ({ state } = step(control, state, inputs));
      timesUs[at]?.push((performance.now() - startMs) * 1e3);
    }
  }
  return Math.max(...timesUs.slice(first).map((times) => percentile(times, 0.5)));
}

/** Routes at the limit, inside a fence at the limit: setting, checking, searching and driving. */
export async function routesInTick(): Promise<BenchRow[]> {
  const rows: BenchRow[] = [];
  for (const [name, routeOf] of Object.entries({ 'from bank to bank': zigzag, '1 mm apart': dense })) {
    const shortUs = slowestTickUs(await record(routeOf(2)));
    const longUs = slowestTickUs(await record(routeOf(MAX_WAYPOINTS)));
    rows.push({
      what: `Slowest step, 10,000 waypoints ${name}, in a fence of ${MAX_FENCE_CORNERS} corners`,
      baseline: `${shortUs.toFixed(0)} us with 2 waypoints`,
      ours: `${longUs.toFixed(0)} us`,
      target: { text: `under ${MAX_TICK_US} us`, met: longUs < MAX_TICK_US },
    });
  }
  return rows;
}
