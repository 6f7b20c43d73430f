import type { HomingParameters } from '../control/config.js';
import { startGamepad } from '../hardware/gamepad/gamepad.js';
import { nodeHost } from '../hardware/node/host.js';
import { type Recorder, recordToFile } from '../recording/recorder.js';
import type { Sidecar } from '../sidecar/sidecar.js';
import { launchOnWorkbench, type WorkbenchLaunchOptions } from '../sim/launch.js';
import { TurretView } from '../sim/picture/turret-view.js';
import type { RunningSimulation } from '../sim/running.js';
import { type Choices, simulatorOf, truthSourceOf } from './simulator.js';

/** For a simulation that a person watches, and may drive with a real gamepad or a page. */
export interface LiveSetup extends Choices {
  readonly sidecar: Sidecar;
  readonly joystick?: string;
  /** Leaves the sidecar running when the craft closes, for the next one. */
  readonly keepsSidecar?: boolean;
  /** The simulation that has the sidecar now. It is closed only once this one has proved that it can start. */
  readonly replaces?: RunningSimulation;
}

export interface SimRunSetup extends Omit<WorkbenchLaunchOptions, 'outputs'> {
  /** Written in step with simulated time, so that it has no gap however fast that passes. */
  readonly record?: string;
  /** With this, time keeps pace with the wall clock. */
  readonly live?: LiveSetup;
}

/** Assembles a simulated craft with its cockpit and its log, for a command or a program. Closing the craft ends them. */
export function startSimRun({ record, live, ...options }: SimRunSetup): RunningSimulation {
  let recorder: Recorder | undefined;
  let turretView: TurretView | undefined;
  // Only the latest is kept, since a slider may be dragged about while the simulation is paused.
  let sliders: HomingParameters | null = null;
  const finishLog = () => recorder?.close();
  const sim = launchOnWorkbench({
    ...options,
    onTick(tick) {
      options.onTick?.(tick);
      recorder?.onTick(tick);
      if (!live || !turretView) return;
      live.sidecar.onTick(tick);
      turretView.hear(tick.inputs.camera.samples);
    },
    takeAction() {
      const parameters = sliders;
      sliders = null;
      return parameters && { kind: 'homing', parameters };
    },
    outputs: {
      cockpitUrl: async () => (await live?.sidecar.cockpitUrl()) ?? null,
      logPath: async () => recorder?.path ?? (await live?.sidecar.logPath()) ?? null,
      async close() {
        process.off('exit', finishLog);
        if (!live?.keepsSidecar) await live?.sidecar.close();
        finishLog();
      },
    },
  });
  const { craft } = sim;
  craft.lockstep = {
    isStill: () => sim.pacer === null,
    isPaused: () => sim.pacer?.paused ?? false,
    advance: (durationS) => sim.advance(durationS),
  };
  if (record !== undefined) {
    const world = truthSourceOf(sim);
    try {
      recorder = recordToFile(record, craft.rig, () => world);
    } catch (error) {
      // Left open, its board would be johnny-five's default for the rest of the program.
      void sim.close();
      throw error;
    }
    process.on('exit', finishLog);
  }
  if (live) {
    void live.replaces?.close();
    const { gamepad } = craft.rig.hardware;
    const pad = craft.addOperator('real gamepad', { person: true });
    const stopGamepad = startGamepad({ ...gamepad, path: live.joystick ?? gamepad.path }, nodeHost(), pad);
    turretView = new TurretView(craft.rig, sim.world);
    sim.realTime();
    live.sidecar.attach(
      craft,
      simulatorOf(sim, turretView, live, (moved) => (sliders = moved)),
    );
    craft.events$.subscribe({
      complete() {
        stopGamepad();
        sim.pacer?.stop();
      },
    });
  }
  return sim;
}
