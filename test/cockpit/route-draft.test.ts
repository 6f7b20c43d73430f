import { expect, test } from 'vitest';
import { packRoute, ROWS_PER_PART, unpackRoute } from '../../src/cockpit/packed-route.js';
import { Chart } from '../../src/cockpit/page/map/chart.js';
import { routeCsv } from '../../src/cockpit/page/route/csv.js';
import { RouteDraft } from '../../src/cockpit/page/route/draft.js';
import { parseRequest } from '../../src/cockpit/requests.js';

const at = (xM, yM, settings) => ({ xM, yM, ...settings });

test("edits begin from the craft's route, keep what they do not touch, and are undone one by one", () => {
  const crafts = { waypoints: [at(0, 0), at(10, 0, { speedMps: 0.3, waitS: 4 })], end: 'return' };
  const draft = new RouteDraft(() => crafts);
  draft.insert(1, at(5, 0));
  draft.select(2);
  draft.move({ latDeg: 1, lonDeg: 1 }, false);
  draft.move({ latDeg: 2, lonDeg: 2 }, true);
  draft.select(0);
  draft.remove();
  expect(draft.route).toEqual({
    waypoints: [at(5, 0, { speedMps: 0.3 }), { latDeg: 2, lonDeg: 2, speedMps: 0.3, waitS: 4 }],
    end: 'return',
  });
  for (let count = 0; count < 3; count++) draft.undo();
  expect(draft.route).toBe(crafts);
});

test('a route is saved in metres with no GPS, and in degrees with one', () => {
  const waypoints = [at(0, 0), at(0, -110.9, { speedMps: 0.5 }), at(1e-9, 0, { waitS: 3 })];
  expect(routeCsv(waypoints, new Chart(null))).toBe(
    'x,y,speed_mps,wait_s\n0.000,0.000,,\n0.000,-110.900,0.5,\n0.000,0.000,,3\n',
  );
  // A simulated world that counts from elsewhere must not move them.
  const sydney = { latRad: (-33.9 * Math.PI) / 180, lonRad: (151.2 * Math.PI) / 180 };
  const chart = new Chart(sydney, { ...sydney, latRad: sydney.latRad + 1e-5 });
  expect(routeCsv(waypoints, chart)).toMatch(
    /^lat,lon,speed_mps,wait_s\n-33\.90000000,151\.20000000,,\n-33\.900999\d\d,151\.20000000,0\.5,\n/,
  );
  expect(routeCsv([at(0, 0), { latDeg: 1, lonDeg: 2 }], new Chart(null))).toBeNull();
});

test('the longest part of a route fits a message, and comes back as it was sent', () => {
  const settings = { speedMps: 1 / 30_000, waitS: 3599 + 1 / 3 };
  for (const place of [at(-1e8 / 1.3, -1e8 / 1.3), { latDeg: -269 / 3, lonDeg: -539 / 3 }]) {
    const packed = packRoute({
      waypoints: Array(ROWS_PER_PART).fill({ ...place, ...settings }),
      end: 'return',
    });
    const text = JSON.stringify({
      kind: 'route-part',
      from: 9936,
      count: 10_000,
      ...packed,
      seenMs: 1e9 / 7,
    });
    expect(text.length).toBeLessThan(4096);
    expect(packRoute(unpackRoute(parseRequest(text)))).toEqual(packed);
  }
});
