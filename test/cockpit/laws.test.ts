import { expect, test } from 'vitest';
import { GhostRun } from '../../src/cockpit/page/map/ghost.js';
import { parseRequest } from '../../src/cockpit/requests.js';
import { distance } from '../../src/control/math/vector.js';

const CONFIG = { follow: { standoffM: 1.5 } };
const START = { x: 0, y: 0 };
const UNSET = { law: 'steering', speedMps: null, steerForceMps2: null, rotateSpeedRadps: null };

/** A craft that stays at the start, facing along x, and homes on a marker. */
const frameAt = (timeS, markerM, parameters = {}, vectors = {}) => ({
  telemetry: { timeS, mode: 'follow', estimate: { markers: [{ id: 1, locked: true }] } },
  truth: { positionM: START, headingRad: 0, markers: [{ id: 1, positionM: markerM }] },
  homing: {
    parameters: { ...UNSET, ...parameters },
    derived: { law: 'steering', speedMps: 1, steerForceMps2: 2, rotateSpeedRadps: 2 },
    vectors,
  },
});

function ghosts(forS, markerM, parameters, frameS = 0.05) {
  const run = new GhostRun();
  return Array.from({ length: Math.round(forS / frameS) + 1 }, (_, at) =>
    run.catchUp([frameAt(at * frameS, markerM, parameters)], CONFIG),
  );
}

test('the ghost leaves from the craft, passes through the marker at full speed, and starts again', () => {
  const seen = ghosts(13.5, { x: 4, y: 0 });
  expect(seen[0].positionM).toEqual(START);
  expect(seen[80].positionM.x).toBeCloseTo(4);
  expect(Math.max(...seen.map(({ positionM }) => positionM.x))).toBeCloseTo(4 + 1 / (2 * 2), 1);
  expect(seen.at(-1).releasedS).toBeCloseTo(13, 0);
});

test('by the turn-rate law it orbits at the speed over the rotate speed, however far apart the frames are', () => {
  const markerM = { x: 0, y: 2 };
  for (const frameS of [0.05, 0.4]) {
    const seen = ghosts(10, markerM, { law: 'turn-rate', rotateSpeedRadps: 0.5 }, frameS);
    for (const { positionM } of seen) expect(distance(positionM, markerM)).toBeCloseTo(2, 1);
    expect(seen.at(-1).positionM.x).toBeCloseTo(2 * Math.sin(5), 1);
  }
});

test('it starts again at a new value or a jump in time, and only while the craft homes', () => {
  const markerM = { x: 4, y: 0 };
  const after = (frame) => {
    const run = new GhostRun();
    expect(run.catchUp([frameAt(0, markerM), frameAt(1, markerM)], CONFIG).positionM.x).toBeCloseTo(1);
    return run.catchUp([frame], CONFIG);
  };
  for (const frame of [frameAt(1.05, markerM, { speedMps: 0.5 }), frameAt(0.5, markerM), frameAt(6, markerM)])
    expect(after(frame).positionM).toEqual(START);
  expect(after(frameAt(6, markerM, {}, null))).toBeNull();
});

test("a slider's request holds the laws' parameters and nothing else, and is never an operator's action", () => {
  const parse = (request) => parseRequest(JSON.stringify(request));
  const request = (change) => ({ kind: 'homing', parameters: { ...UNSET, ...change } });
  expect(parse(request({ speedMps: 0.5, plain: true }))).toEqual(request({ speedMps: 0.5 }));
  for (const bad of [{ law: 'plain' }, { speedMps: 0 }, { steerForceMps2: '1' }, { rotateSpeedRadps: 1e9 }])
    expect(parse(request(bad))).toBeNull();
  expect(parse({ kind: 'act', action: request({}), seenMs: 0 })).toBeNull();
});
