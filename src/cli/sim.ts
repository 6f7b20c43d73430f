import { Option, type Command } from 'commander';
import { addCockpitFlags, RIG_HELP } from './flags.js';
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
  addCockpitFlags(command).action(async (named: string | undefined, flags: SimFlags) => {
    const { simulate } = await import('./simulate.js');
    await simulate(named, flags);
  });
}
