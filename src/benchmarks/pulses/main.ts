import { Command, Option } from 'commander';
import { wholeNumber } from '../../cli/whole-number.js';
import { TWINHELM_HEX } from '../unobench/index.js';
import type { PinTally } from './judge.js';
import { onAvr8js } from './on-avr8js.js';
import { onUnobench } from './on-unobench.js';
import { soak, type SoakResult } from './soak.js';

const EMULATORS = {
  unobench: { start: onUnobench, pulses: 1_000_000 },
  avr8js: { start: onAvr8js, pulses: 100_000 },
};
const NAMES = Object.keys(EMULATORS);
const LOADS = {
  disarmed: { title: 'disarmed', armed: false },
  driving: { title: 'under changing commands', armed: true },
  spare: { title: 'under changing commands and spare pins', armed: true, spare: true },
};
const LOAD_NAMES = Object.keys(LOADS);

const flags = new Command('npm run pulses --')
  .description(
    'Judges every pulse of the firmware at 400 Hz: disarmed, under changing commands, and with spare pins changing too.',
  )
  .addOption(new Option('--on <emulators...>', 'only these').choices(NAMES).default(NAMES, 'both'))
  .addOption(new Option('--loads <loads...>', 'only these').choices(LOAD_NAMES).default(LOAD_NAMES, 'all'))
  .option(
    '--pulses <number>',
    'ESC pulses for each load (default: 1000000 on unobench, 100000 on avr8js)',
    wholeNumber(1),
  )
  .option('--seed <number>', 'for the commands and their timing', wholeNumber(1), 1)
  .option('--hex <file>', 'the firmware for an Uno', TWINHELM_HEX)
  .exitOverride((error) => process.exit(error.exitCode === 0 ? 0 : 2))
  .parse()
  .opts<{
    on: readonly (keyof typeof EMULATORS)[];
    loads: readonly (keyof typeof LOADS)[];
    pulses?: number;
    seed: number;
    hex: string;
  }>();

function describePins(name: string, tallies: readonly PinTally[]): string[] {
  const all = (key: Exclude<keyof PinTally, 'examples'>) => tallies.map((tally) => tally[key]);
  const sum = (counts: number[]) => counts.reduce((a, b) => a + b);
  return [
    `  ${name}: ${sum(all('wrong'))} wrong of ${sum(all('pulses'))} pulses, ` +
      `widths within ${Math.max(...all('worstErrorUs')).toFixed(2)} us, periods from ` +
      `${Math.min(...all('shortestPeriodUs')).toFixed(0)} to ${Math.max(...all('longestPeriodUs')).toFixed(0)} us`,
    ...tallies.flatMap(({ examples }) => examples.map((example) => `    ${example}`)),
  ];
}

const passed = ({ escs, servos, lostFrames, overruns }: SoakResult): boolean =>
  [...escs, ...servos].every(({ wrong }) => wrong === 0) && lostFrames === 0 && overruns === 0;

for (const name of flags.on) {
  const { start, pulses } = EMULATORS[name];
  for (const { title, ...load } of flags.loads.map((key) => LOADS[key])) {
    const result = await soak(start, {
      pulses: flags.pulses ?? pulses,
      ...load,
      seed: flags.seed,
      hexPath: flags.hex,
    });
    const lines = [
      `${name}, ${title}: ${passed(result) ? 'pass' : 'FAIL'}`,
      ...describePins('ESCs', result.escs),
      ...describePins('Servos', result.servos),
      ...('spare' in load ? [`  Spare outputs: ${result.spareEdges} edges seen`] : []),
      `  Link: ${result.lostFrames} lost of ${result.commands} commands, ${result.overruns} UART overruns`,
    ];
    console.log(lines.join('\n'));
    if (!passed(result)) process.exitCode = 1;
  }
}
