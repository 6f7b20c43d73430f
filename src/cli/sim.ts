import { Option, type Command } from 'commander';
import { addCockpitFlags, RIG_HELP } from './flags.js';
import { UserError } from '../errors.js';
import { WEATHER_NAMES } from '../sim/weather-names.js';
import { wholeNumber } from './whole-number.js';
import type { SimFlags } from './sim/job.js';

const MAX_RUNS = 100_000;

export function addSimCommand(program: Command): void {
  const command = program
    .command('sim')
    .description('Run the controller on a simulated craft.')
    .argument(
      '[scenario]',
      'a built-in scenario or a scenario file (default: follow, or sim.scenario in the rig file, or mission with --mission)',
    )
    .option('--rig <rig>', RIG_HELP, 'boat')
    .option('--seed <number>', 'the same seed gives the same run', wholeNumber(0), 1)
    .option('--runs <number>', 'run this many seeds, headless, on every core', wholeNumber(1, MAX_RUNS))
    .option('--compare <file>', 'run the same seeds again with this rig or behaviour, and print a table')
    .option('--plot <file>', 'draw that comparison in an SVG file')
    .addOption(
      new Option('--board <board>', 'a model of the board, or the real firmware in an emulator')
        .choices(['virtual', 'firmware', 'stock'])
        .default('virtual'),
    )
    .addOption(
      new Option(
        '--weather <weather>',
        "wind, waves and cheap parts (default: the scenario's, or still)",
      ).choices(WEATHER_NAMES),
    )
    .option('--plain', 'home by the plain laws, with no braking and no standoff')
    .option('--headless', 'run at full speed, and end')
    .option('--json', 'print one line of JSON for each run')
    .option('--record <file>', 'write a log, for twinhelm replay')
    .option('--path <file>', "waypoints for the path mode, in place of the scenario's")
    .option('--mission <file>', "a route for the mission mode, in place of the rig's or the scenario's")
    .option(
      '--behaviour <file>',
      "your own function, in JavaScript or TypeScript, to drive in place of the scenario's mode",
    )
    .option('--joystick <path>', 'a joydev node or a FIFO (default: the first gamepad)')
    .option('--list', 'list the built-in scenarios');
  addCockpitFlags(command).action(simulate);
}

async function simulate(named: string | undefined, flags: SimFlags): Promise<void> {
  if (flags.list) return list(flags);
  if (flags.record !== undefined && (flags.runs ?? 1) > 1) {
    throw new UserError('--record writes one run. Leave out --runs, and choose the run with --seed.');
  }
  if (flags.plot !== undefined && flags.compare === undefined)
    throw new UserError('--plot draws a comparison. Add --compare, with a second rig or behaviour.');
  const { loadJob } = await import('./sim/job.js');
  const scenario = named ?? (flags.mission === undefined ? undefined : 'mission');
  const job = await loadJob(flags.rig, scenario, flags);
  const passed =
    flags.compare !== undefined
      ? await (await import('./sim/compare/compare.js')).runComparison(job, flags, flags.compare)
      : flags.headless || flags.runs !== undefined
        ? await (await import('./sim/headless.js')).runHeadless(job, flags)
        : await (await import('./sim/live.js')).runLive(job, flags);
  if (!passed) process.exitCode = 1;
}

async function list({ json }: SimFlags): Promise<void> {
  const { builtInScenarios } = await import('../sim/scenario/load.js');
  const scenarios = builtInScenarios();
  const width = Math.max(...scenarios.map(({ name }) => name.length));
  for (const { name, description } of scenarios) {
    console.log(json ? JSON.stringify({ name, description }) : `${name.padEnd(width)}  ${description}`);
  }
}
