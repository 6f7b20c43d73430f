import { startSidecar } from '../../sidecar/sidecar.js';
import { cockpitOptions } from '../../run/settings.js';
import type { Simulator } from '../../cockpit/simulator.js';
import { PRESETS } from '../../config/rig.js';
import { messageOf } from '../../errors.js';
import { startGamepad } from '../../hardware/gamepad/gamepad.js';
import type { Cancel } from '../../hardware/host.js';
import { nodeHost } from '../../hardware/node/host.js';
import type { Operator } from '../../hardware/operator.js';
import { onEndSignal } from '../../runtime/process-guard.js';
import type { FaultName } from '../../sim/faults.js';
import { TurretView } from '../../sim/picture/turret-view.js';
import { setSpeed, type Pacer } from '../../sim/real-time.js';
import { builtInScenarios, type Scenario } from '../../sim/scenario/load.js';
import { WEATHER_NAMES } from '../../sim/weather-names.js';
import { printChanges } from '../status-lines.js';
import { loadJob, startJob, truthSourceOf, type SimJob, type SimFlags, type StartedJob } from './job.js';
import { KEY_HELP, startKeyboard } from './keyboard.js';
import { describeOutcome } from './report.js';
import { openScreen, statusLine } from './screen.js';

// Quick enough to feel like dragging, yet the marker moves and does not jump.
const DRAG_TOP_SPEEDS = 3;

interface LiveSim extends StartedJob {
  readonly pacer: Pacer;
  readonly turretView: TurretView;
  readonly keyboard: Operator;
  readonly stopGamepad: Cancel;
}

/**
 * Runs in real time. While there is a terminal or a cockpit to play with, it goes on after the scenario's end
 * until it is told to quit. True unless a scenario failed in a run that then ended by itself.
 */
export async function runLive(firstJob: SimJob, flags: SimFlags): Promise<boolean> {
  const hasKeyboard = process.stdin.isTTY && process.stderr.isTTY;
  const cockpit = cockpitOptions(flags);
  const playsOn = !flags.json && (hasKeyboard || cockpit !== null);
  let live: LiveSim | undefined;
  let quit: (passed: boolean) => void = () => undefined;
  const finished = new Promise<boolean>((resolve) => (quit = resolve));

  const screen = openScreen(() => live && statusLine(live.sim, live.pacer));
  const { say } = screen;
  const log = flags.record === undefined ? null : { file: flags.record };
  const sidecar = startSidecar({ cockpit, log, say });

  async function open(job: SimJob, rigName: string): Promise<void> {
    const started = await startJob(job, (tick) => {
      sidecar.onTick(tick);
      live?.turretView.hear(tick.inputs.camera.samples);
    });
    const { sim } = started;
    await closeLive();
    const { gamepad } = sim.craft.rig.hardware;
    const pad = sim.craft.addOperator('real gamepad');
    live = {
      ...started,
      pacer: sim.realTime(),
      turretView: new TurretView(sim.craft.rig, sim.world),
      keyboard: sim.craft.addOperator('keyboard'),
      stopGamepad: startGamepad({ ...gamepad, path: flags.joystick ?? gamepad.path }, nodeHost(), pad),
    };
    sidecar.attach(sim.craft, simulatorOf(live, rigName, job.scenario));
    const { name, description, file } = job.scenario;
    const day = file.weather === 'still' ? '' : `, weather ${file.weather}`;
    say(`Simulating ${name} on the ${job.rig.name}${day}, seed ${job.seed}. ${description}`);
    printChanges(sim.craft, say);
    const watching = sim.telemetry$.subscribe(() => {
      if (!sim.ended) return;
      watching.unsubscribe();
      const outcome = started.outcome();
      say(describeOutcome(outcome));
      if (flags.json) console.log(JSON.stringify(outcome.result));
      if (playsOn) say('The simulation goes on until you quit with Ctrl-C.');
      else quit(outcome.result.passed);
    });
  }

  async function closeLive(): Promise<void> {
    const closing = live;
    live = undefined;
    closing?.stopGamepad();
    await closing?.sim.close();
  }

  let choosing = Promise.resolve();
  async function choose(rigName: string, scenarioName: string, weatherName: string): Promise<void> {
    try {
      const isFirst = scenarioName === firstJob.scenario.name;
      const weather = WEATHER_NAMES.find((name) => name === weatherName);
      const source = isFirst ? firstJob.scenario.source : scenarioName;
      await open(await loadJob(rigName, source, { ...flags, weather }, say), rigName);
    } catch (error) {
      say(messageOf(error));
    }
  }

  const scenarios = [...new Map([...builtInScenarios(), firstJob.scenario].map((s) => [s.name, s])).values()];
  function simulatorOf({ sim, pacer, turretView }: LiveSim, rig: string, scenario: Scenario): Simulator {
    const dragMps = DRAG_TOP_SPEEDS * sim.craft.rig.control.craft.maxSpeedMps;
    return {
      ...truthSourceOf(sim),
      turretView,
      menu: {
        rig,
        rigs: [...new Set([...PRESETS, flags.rig])],
        scenario: scenario.name,
        weather: scenario.file.weather,
        weathers: WEATHER_NAMES,
        scenarios: scenarios.map(({ name, description }) => ({ name, description })),
        faults: sim.faults.available(),
      },
      state: () => ({ paused: pacer.paused, speed: pacer.speed, faults: sim.faults.active() }),
      setPaused: (paused) => (pacer.paused = paused),
      setSpeed: (speed) => setSpeed(pacer, speed),
      setFault: (name, on) => sim.faults.set(name as FaultName, on),
      moveMarker: (index, positionM) => sim.moveMarker(index, positionM, dragMps),
      choose: (...choice) => (choosing = choosing.then(() => choose(...choice))),
    };
  }

  const releases = [onEndSignal(() => quit(true))];
  try {
    await open(firstJob, flags.rig);
    if (hasKeyboard) {
      say(KEY_HELP);
      releases.push(
        startKeyboard(
          () => live,
          () => quit(true),
        ),
      );
    }
    return await finished;
  } finally {
    for (const release of releases) release();
    await choosing;
    await closeLive();
    await sidecar.close();
    screen.close();
  }
}
