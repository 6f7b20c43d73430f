import { Option, type Command } from 'commander';
import { addCockpitFlags, JOYSTICK_FLAG, RIG_HELP } from './flags.js';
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
    .option(
      '--seed <number>',
      'the seed for random numbers: the same seed gives the same run',
      wholeNumber(0),
      1,
    )
    .option(
      '--runs <number>',
      'do this many headless runs, each with its own seed, using every core',
      wholeNumber(1, MAX_RUNS),
    )
    .option('--compare <file>', 'run the same seeds again with this rig or behaviour, and print a table')
    .option('--plot <file>', 'draw that comparison in an SVG file')
    .addOption(
      new Option(
        '--board <board>',
        'what stands in for the Arduino: a model of it, or the real firmware in an emulator',
      )
        .choices(['virtual', 'firmware', 'stock'])
        .default('virtual'),
    )
    .addOption(
      new Option(
        '--weather <weather>',
        'how much wind, wave and cheap-part error to add (default: as the scenario says, or still)',
      ).choices(WEATHER_NAMES),
    )
    .option('--plain', 'steer with the plain homing laws, which do not brake or stop short of the marker')
    .option('--headless', 'run as fast as possible with no cockpit, then print the result')
    .option('--json', 'print one line of JSON for each run')
    .option('--record <file>', 'write a log, for twinhelm replay')
    .option('--path <file>', 'waypoints for the path mode, instead of those in the scenario')
    .option('--mission <file>', 'a route for the mission mode, instead of the one in the rig or scenario')
    .option(
      '--behaviour <file>',
      "a JavaScript or TypeScript file whose function drives the craft instead of the scenario's mode",
    )
    .option(...JOYSTICK_FLAG)
    .option('--list', 'list the built-in scenarios');
  addCockpitFlags(command).action(async (named: string | undefined, flags: SimFlags) => {
    const { simulate } = await import('./simulate.js');
    await simulate(named, flags);
  });
}
