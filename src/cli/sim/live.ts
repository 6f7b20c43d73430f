import { withoutSetUpAdvice } from '../../cockpit/advice.js';
import { ALL_PRESETS, loadRig } from '../../config/rig.js';
import { describeFinish } from '../../cockpit/race.js';
import { messageOf, UserError } from '../../errors.js';
import type { Operator } from '../../hardware/operator.js';
import { cockpitOptions } from '../../run/settings.js';
import { raceOf } from '../../run/simulator.js';
import { onEndSignal } from '../../runtime/process-guard.js';
import type { Rig } from '../../runtime/types.js';
import { startSidecar } from '../../sidecar/sidecar.js';
import type { Pacer } from '../../sim/real-time.js';
import type { RunningSimulation } from '../../sim/running.js';
import { builtInScenarios, type Scenario } from '../../sim/scenario/load.js';
import { whyUnsuited } from '../../sim/scenario/suits.js';
import { WEATHER_NAMES } from '../../sim/weather-names.js';
import { printChanges } from '../status-lines.js';
import { forPlaying, loadJob, startJob, type SimJob, type SimFlags, type StartedJob } from './job.js';
import { KEY_HELP, startKeyboard } from './keyboard.js';
import { describeOutcome } from './report.js';
import { openScreen, statusLine } from './screen.js';

interface LiveSim extends StartedJob {
  readonly pacer: Pacer;
  readonly keyboard: Operator;
}

/** Leaves the start of a course to the user, and prints the result at the finish. */
function offerRace(sim: RunningSimulation, say: (text: string) => void): void {
  if (!sim.scenarioRun?.race) return;
  sim.scenarioRun.leavesStart = true;
  say('The craft waits at the start. The clock starts when you drive.');
  const racing = sim.telemetry$.subscribe(() => {
    const race = raceOf(sim);
    const finish = race && describeFinish(race);
    if (!finish) return;
    racing.unsubscribe();
    say(finish);
  });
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
  let shown = { rigName: flags.rig, usual: firstJob.rig.scenario };
  let quit: (passed: boolean) => void = () => undefined;
  const finished = new Promise<boolean>((resolve) => (quit = resolve));

  const screen = openScreen(() => live && statusLine(live.sim, live.pacer));
  const { say } = screen;
  const log = flags.record === undefined ? null : { file: flags.record };
  const sidecar = startSidecar({ cockpit, log, say });

  const known = new Map([...builtInScenarios(), firstJob.scenario].map((s) => [s.name, s]));
  const scenariosFor = ({ control }: Rig): Scenario[] =>
    [...known.values()].filter(({ file }) => !whyUnsuited(control, file));

  async function open(job: SimJob, rigName: string): Promise<void> {
    const { name, description, file } = job.scenario;
    const menu = {
      rig: rigName,
      rigs: [...new Set([...ALL_PRESETS, flags.rig])],
      scenario: name,
      scenarios: [...new Set([...scenariosFor(job.rig), known.get(name) ?? job.scenario])].map((s) => ({
        name: s.name,
        description: s.description,
      })),
      weather: file.weather,
      weathers: WEATHER_NAMES,
    };
    // The sidecar keeps the log, since it begins a new file for each craft that the page chooses.
    const started = await startJob(
      { ...(playsOn ? forPlaying(job) : job), record: undefined },
      {
        sidecar,
        keepsSidecar: true,
        joystick: flags.joystick,
        menu,
        choose(...choice) {
          const chosen = choosing.then(() => choose(...choice));
          // The sidecar reports a failure, in the terminal and in the page.
          choosing = chosen.catch(() => undefined);
          return chosen;
        },
        replaces: live?.sim,
      },
    );
    const { sim } = started;
    live = {
      ...started,
      pacer: sim.realTime(),
      keyboard: sim.craft.addOperator('keyboard', { person: true }),
    };
    shown = { rigName, usual: job.rig.scenario };
    const day = file.weather === 'still' ? '' : `, weather ${file.weather}`;
    say(`Simulating ${name} on the ${job.rig.name}${day}, seed ${job.seed}. ${description}`);
    printChanges(sim.craft, job.rig.path === null ? (line) => say(withoutSetUpAdvice(line)) : say);
    if (playsOn) offerRace(sim, say);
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

  let choosing = Promise.resolve();
  async function choose(rigName: string, scenarioName: string, weatherName: string): Promise<void> {
    try {
      const isFirst = scenarioName === firstJob.scenario.name;
      const weather = WEATHER_NAMES.find((name) => name === weatherName);
      const chosen = isFirst ? firstJob.scenario.source : scenarioName;
      // The page keeps its scenario when the rig is changed. The new rig may have one of its own, or no use for that one.
      const suited = scenariosFor(loadRig(rigName, { driverTypes: 'any' })).map(({ name }) => name);
      const keeps =
        rigName === shown.rigName || (scenarioName !== shown.usual && suited.includes(scenarioName));
      const source = keeps ? chosen : undefined;
      await open(await loadJob(rigName, source, { ...flags, weather }, say), rigName);
    } catch (error) {
      const what = `the scenario ${scenarioName} on the craft ${rigName}`;
      throw new UserError(`Cannot start ${what}, so nothing has changed. ${messageOf(error)}`);
    }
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
    const last = live;
    live = undefined;
    await last?.sim.close();
    await sidecar.close();
    screen.close();
  }
}
