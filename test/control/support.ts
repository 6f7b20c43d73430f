import { onTestFinished } from 'vitest';
import { launchOnWorkbench } from '../../src/sim/launch.js';
import { markerAt } from '../../src/sim/world/setting.js';
import { ControlHarness } from './harness.js';

export const TICK_S = 0.005;

/** The whole simulator, armed, with still markers given as [x, y, id]. */
export function fly(rig, markers, { setting, ...options } = {}) {
  const placed = markers.map(([x, y, id]) => markerAt(rig, { x, y }, id));
  const run = launchOnWorkbench({ rig, setting: { markers: placed, moored: true, ...setting }, ...options });
  onTestFinished(() => run.close());
  run.operator.arm();
  run.world.castOff();
  return run;
}

export const netForceN = (world) => world.left.forceN + world.right.forceN;

/** The controller at its real rate, with no world: its sensors read what the test says, whatever it commands. */
export function onBench(config) {
  // Nothing moves on a bench, and that is not what these tests are about.
  const harness = new ControlHarness(
    { control: { ...config, safety: { ...config.safety, stuckS: 1e6 } } },
    TICK_S,
  );
  harness.board = { ...harness.board, pulsesSinceS: -60 };
  harness.camera = harness.position = null;
  const { imu: atRest } = harness;
  let ticks = 0;
  let chosen = 'disarmed';
  return {
    harness,
    /** Returns every command. `sightings` is what the camera reports, at 67 Hz and 30 ms late. */
    run(forS, { mode = chosen, controls, sightings = [], imu = atRest, ...inputs } = {}) {
      harness.imu = imu;
      return Array.from({ length: Math.round(forS / TICK_S) }, () => {
        const frames = ticks++ % 3 === 0 ? [{ capturedAtS: harness.timeS + TICK_S - 0.03, sightings }] : [];
        const actions = mode === chosen ? [] : [{ kind: 'arm' }, { kind: 'mode', mode }];
        chosen = mode;
        harness.move(actions.length > 0 ? {} : controls);
        return harness.tick({ camera: { problem: null, samples: frames }, actions, ...inputs }).command;
      });
    },
  };
}

export const sighting = (changes) => ({
  id: 1,
  bearingRad: 0,
  elevationRad: 0,
  rangeM: 4,
  clipped: false,
  ...changes,
});
