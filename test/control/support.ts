import { onTestFinished } from 'vitest';
import { initialPilot, pilotReport, stepPilot } from '../../src/control/pilot/pilot.js';
import { launch } from '../../src/sim/launch.js';
import { markerOf } from '../../src/sim/world/setting.js';

export const TICK_S = 0.005;
const AT_REST = { thrust: 0, turn: 0, leftKey: 0, rightKey: 0, aimPan: 0, aimTilt: 0 };
const NONE = { x: 0, y: 0, z: 0 };

/** The whole simulator, armed, with still markers given as [x, y, id]. */
export function fly(rig, markers, { setting, ...options } = {}) {
  const placed = markers.map(([x, y, id]) => markerOf(rig, { x, y }, id));
  const run = launch({ rig, setting: { markers: placed, moored: true, ...setting }, ...options });
  onTestFinished(() => run.close());
  run.operator.arm();
  run.world.castOff();
  return run;
}

export const netForceN = (world) => world.left.forceN + world.right.forceN;

/** The pilot alone, with no world: its sensors read whatever the test says, whatever it commands. */
export function onBench(config) {
  const bench = {
    state: initialPilot(config),
    command: null,
    ticks: 0,
    mode: 'disarmed',
    report: () => pilotReport(config, bench.state),
    /** Returns every command. `sightings` is what the camera reports, at 67 Hz and 30 ms late. */
    run(forS, { mode = bench.mode, controls, sightings, motion, ...orders } = {}) {
      const commands = [];
      for (let i = 0; i < Math.round(forS / TICK_S); i++) {
        const timeS = ++bench.ticks * TICK_S;
        const seen = sightings && bench.ticks % 3 === 0;
        const { state, ...command } = stepPilot(config, bench.state, {
          timeS,
          dtS: TICK_S,
          mode,
          entered: mode !== bench.mode,
          mayThrust: true,
          controls: { ...AT_REST, ...controls },
          motion:
            motion === null
              ? null
              : {
                  capturedAtS: timeS,
                  headingRad: 0,
                  rollRad: 0,
                  pitchRad: 0,
                  yawRateRadps: 0,
                  bodyRateRadps: NONE,
                  accelMps2: NONE,
                  ...motion,
                },
          frames: seen ? [{ capturedAtS: timeS - 0.03, sightings }] : [],
          fixes: [],
          path: null,
          gains: config.gains,
          struck: false,
          lastCommand: bench.command,
          ...orders,
        });
        Object.assign(bench, { state, command, mode });
        commands.push(command);
      }
      return commands;
    },
  };
  return bench;
}

export const sighting = (changes) => ({
  id: 1,
  bearingRad: 0,
  elevationRad: 0,
  rangeM: 4,
  clipped: false,
  ...changes,
});
