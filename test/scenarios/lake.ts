import { onTestFinished } from 'vitest';
import { launchOnWorkbench } from '../../src/sim/launch.js';
import { rigWith } from '../support/rigs.js';

const port = '/dev/ttyAMA1';
export const GPS = { position: { type: 'nmea', port, origin: { lat_deg: 51.506, lon_deg: -0.1833 } } };
export const OVERHEAD = { position: { type: 'json-lines', port } };
export const HOME = { 'home.type': 'arming-position' };

export const loop = (sizeM) => ({
  'path.waypoints_m': [
    [0, 0],
    [0.75, -0.1],
    [1, 0.4],
    [0.4, 0.6],
    [-0.1, 0.4],
  ].map(([x, y]) => [x * sizeM, y * sizeM]),
});

export const outM = ({ positionM }) => Math.hypot(positionM.x, positionM.y);

/** A whole simulated craft at the origin, not yet armed, with a record of what it says and of where it thrusts. */
export function launchAt(keys, { preset, ...options } = {}) {
  const run = launchOnWorkbench({ rig: rigWith(keys, preset), ...options });
  onTestFinished(() => run.close());
  const seen = { events: [], thrustOutM: 0, topSpeedMps: 0 };
  run.craft.events$.subscribe((event) => seen.events.push(event));
  const look = () => {
    const truth = run.truth();
    if (!truth.escsNeutral) seen.thrustOutM = Math.max(seen.thrustOutM, outM(truth));
    seen.topSpeedMps = Math.max(seen.topSpeedMps, truth.speedMps);
    run.clock.after(0.1, look);
  };
  look();
  const status = () => run.craft.telemetry();
  /** Looks ten times a second, which keeps a long wait quick. */
  function waitFor(what, holds, withinS) {
    for (let leftS = withinS; !holds(run.truth()); leftS -= 0.1) {
      if (leftS < 0) throw new Error(`Not ${what} within ${withinS} s. ${status().mode}: ${status().reason}`);
      run.advance(0.1);
    }
  }
  return {
    run,
    seen,
    status,
    waitFor,
    said: (kind) => seen.events.filter((event) => event.kind === kind).map(({ text }) => text),
    /** Drives straight out by hand, as a person who watches the craft would. */
    driveOut(distanceM, operator = run.operator) {
      for (let metres = 0; metres < distanceM; metres += 5) {
        operator.move({ thrust: 0.8 + 0.01 * (metres % 2) });
        waitFor('out', (truth) => outM(truth) > Math.min(metres + 5, distanceM), 30);
      }
    },
  };
}
