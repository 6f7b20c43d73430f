import type { CockpitSettings } from '../../run/settings.js';
import { loadFileActions } from '../../config/load-files.js';
import type { ChosenFiles } from '../../config/rig-files.js';
import { type LoadedRig, loadRig } from '../../config/rig.js';
import { unattendedWarning } from '../../config/route-summary.js';
import type { RigAction } from '../../control/inputs.js';
import { standoffWarning } from '../../control/model/stopping.js';
import { type LiveSetup, startSimRun } from '../../run/sim-run.js';
import type { BoardKind } from '../../sim/workbench/board-socket.js';
import { filesToRead, isBuiltIn, isRehearsal, withRigsOwn } from '../../sim/rehearsal.js';
import type { RunningSimulation } from '../../sim/running.js';
import { loadScenario, type Scenario } from '../../sim/scenario/load.js';
import { withLentParts } from '../../sim/scenario/playground.js';
import { withWeather } from '../../sim/scenario/weather.js';
import { routeIn } from '../../sim/site.js';
import type { Result } from '../../sim/simulation.js';
import type { WeatherName } from '../../sim/weather-names.js';

export interface SimFlags extends CockpitSettings, ChosenFiles {
  readonly rig: string;
  readonly seed: number;
  readonly runs?: number;
  readonly board: BoardKind;
  readonly weather?: WeatherName;
  readonly plain?: boolean;
  readonly headless?: boolean;
  readonly json?: boolean;
  readonly record?: string;
  readonly joystick?: string;
  readonly list?: boolean;
  readonly behaviour?: string;
  readonly compare?: string;
  readonly plot?: string;
}

/** One run, with its files already read. Plain data, so that it can be sent to a worker. */
export interface SimJob {
  readonly rig: LoadedRig;
  readonly scenario: Scenario;
  readonly actions: readonly RigAction[];
  readonly seed: number;
  readonly board: BoardKind;
  readonly plain?: boolean;
  readonly lendsSamples?: boolean;
  readonly record?: string;
  /** Its file, which each run loads afresh. */
  readonly behaviour?: string;
}

export interface JobResult {
  /** The line that `--json` prints. */
  readonly result: Result & { readonly wallS: number };
  /** What a procedure, such as tuning, has to say besides. */
  readonly notes: string | null;
}

export interface StartedJob {
  readonly sim: RunningSimulation;
  outcome(): JobResult;
}

const PLAIN_WARNING =
  "The plain laws neither brake nor keep a standoff, so expect the scenario's checks to fail. A real craft never runs them.";

/** A built-in scenario's allowances suit its own path. A rehearsal of the user's must show what their rig will do. */
const withRigsOwnSafety = (scenario: Scenario): Scenario =>
  isBuiltIn(scenario) ? withRigsOwn(scenario, ['safety']) : scenario;

export async function loadJob(
  rigName: string,
  scenarioName: string | undefined,
  flags: SimFlags,
  say: (text: string) => void = console.error,
): Promise<SimJob> {
  const rig = loadRig(rigName);
  const scenario = withWeather(loadScenario(scenarioName ?? rig.scenario), flags.weather);
  const actions = await loadFileActions(filesToRead(rig, scenario, flags), say);
  const route = isRehearsal(scenario) && routeIn(rig.control, actions);
  // A rehearsal may run to its end, so the user hears of the limit that their own rig has.
  const unattended = route && rig.path !== null && unattendedWarning(rig.control, route);
  if (unattended) say(`warning: ${unattended}`);
  const { marker, step } = scenario.file;
  const chases =
    step.some(({ mode }) => mode === 'follow') && marker.some(({ motion }) => motion !== 'still');
  const plain = flags.plain && flags.behaviour === undefined;
  const warning = plain ? PLAIN_WARNING : chases ? standoffWarning(rig.control) : null;
  if (warning) say(`warning: ${warning}`);
  const planned = flags.path === undefined ? scenario : withRigsOwnSafety(scenario);
  return {
    rig,
    scenario: route ? { ...planned, description: 'A rehearsal of your route' } : planned,
    actions,
    seed: flags.seed,
    board: flags.board,
    plain,
    record: flags.record,
    behaviour: flags.behaviour,
  };
}

/** A preset in a built-in scenario, fitted out for somebody to play with. The user's own files are run as they are. */
export function forPlaying(job: SimJob): SimJob {
  if (job.rig.path !== null || !isBuiltIn(job.scenario)) return job;
  return { ...job, scenario: withLentParts(job.scenario, job.rig), lendsSamples: true };
}

export async function startJob(job: SimJob, live?: LiveSetup): Promise<StartedJob> {
  const { rig, scenario, seed } = job;
  const tunes = scenario.file.ends_after === 'tune';
  const tuning = tunes ? (await import('../tune-sim.js')).simTune(rig, scenario, seed) : null;
  const startedMs = performance.now();
  const sim = startSimRun({
    ...job,
    rig: tuning?.rig ?? rig,
    trueRig: tuning?.trueRig,
    onTick: tuning?.onTick,
    live,
  });
  return {
    sim,
    outcome() {
      const result = sim.result();
      const report = tuning?.report();
      const passed = result.passed && report?.passed !== false;
      const wallS = Math.round(performance.now() - startedMs) / 1000;
      return { result: { ...result, ...report?.json, passed, wallS }, notes: report?.text ?? null };
    },
  };
}
