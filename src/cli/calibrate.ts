import { Argument, type Command } from 'commander';
import type { CalibrateOptions } from '../setup/calibrate/calibrate.js';
import { STEP_NAMES, type StepName } from '../setup/calibrate/names.js';
import { DRIVERS_FLAG } from './flags.js';

interface CalibrateFlags {
  readonly rig: string;
  readonly drivers?: string;
  readonly port?: string;
  readonly joystick?: string;
  readonly allowStockFirmata?: boolean;
  readonly source?: string;
  readonly overhead?: boolean;
  readonly dryRun?: boolean;
  readonly sim?: boolean;
  readonly save?: boolean;
  readonly json?: boolean;
}

export function addCalibrateCommand(program: Command): void {
  program
    .command('calibrate')
    .description('Measure how the craft is wired and mounted, and put the results in its rig file.')
    .addArgument(new Argument('[steps...]', 'all that apply, if none is named').choices(STEP_NAMES))
    .requiredOption('--rig <file>', 'the rig file')
    .option(...DRIVERS_FLAG)
    .option('--port <path>', "the board's serial port, in place of the rig file's")
    .option('--joystick <path>', 'a joydev node or a FIFO (default: the first gamepad)')
    .option('--allow-stock-firmata', 'accept StandardFirmata, for the steps that turn no motor')
    .option(
      '--source <source>',
      "built-in camera: a camera, clip or folder of pictures, in place of the rig file's",
    )
    .option('--overhead', 'built-in camera: measure the overhead one, on a rig with two cameras')
    .option('--dry-run', 'show the results, and leave the rig file as it is')
    .option('--sim', 'rehearse on a simulated craft with wiring mistakes; nothing is saved')
    .option('--save', 'with --sim: save the results all the same')
    .option('--json', 'print the changes as JSON')
    .optionsGroup('Answers, in place of prompts:')
    .option('-y, --yes', 'be ready at once, and take the usual answers; never lets a motor turn')
    .option('--distance-m <metres>', 'camera: from the lens to the marker (usual: the standoff)')
    .option('--have-board', 'built-in camera: measure its lens among all the steps (usual: only when named)')
    .option('--pan-went <way>', 'servos, with no marker in view: left or right')
    .option('--tilt-went <way>', 'servos, with no marker in view: up or down')
    .option(
      '--pan-off-deg <degrees>',
      'servos, with no marker in view: how far left the centre is (usual: 0)',
    )
    .option('--tilt-off-deg <degrees>', 'servos, with no marker in view: how far up the centre is (usual: 0)')
    .option('--propellers-off', 'escs, neutral: both propellers are off their motors')
    .option('--escs-unpowered', "escs: the ESCs' battery is disconnected")
    .option('--find-neutral', 'neutral: run it among all the steps (usual: only when it is named)')
    .option('--run-thrusters', 'thrusters: everyone is clear, and the thrusters may turn')
    .option('--outdoors', 'compass: run it among all the steps (usual: only when it is named)')
    .option('--bow-deg <degrees>', 'compass: the magnetic bearing of the bow at the start (usual: 0)')
    .action(runCalibrate);
}

async function onCraft(options: Omit<CalibrateOptions, 'host'>, simulated: boolean) {
  const { calibrate } = await import('../setup/calibrate/calibrate.js');
  if (!simulated) {
    const { nodeHost } = await import('../hardware/node/host.js');
    return calibrate({ ...options, host: nodeHost() });
  }
  const { miswired, SimulatedSetup } = await import('./simulated-setup.js');
  const simulation = new SimulatedSetup({ rig: options.rig, trueRig: miswired(options.rig) });
  options.person.say(
    'This simulated craft was built with mistakes. Simulated hands do what you are asked to.',
  );
  const person = simulation.withSimulatedPerson(options.person);
  const { host } = simulation.workbench;
  return simulation.finish(calibrate({ ...options, port: undefined, joystick: undefined, host, person }));
}

async function runCalibrate(steps: StepName[], flags: CalibrateFlags): Promise<void> {
  const { loadRigAndDrivers } = await import('../run/load-drivers.js');
  const { onEndSignal } = await import('../runtime/process-guard.js');
  const { personAtTerminal } = await import('./prompts.js');

  const { rig, drivers } = await loadRigAndDrivers(flags.rig, flags.drivers);
  const { port, joystick, allowStockFirmata, source, overhead, sim = false } = flags;
  // A simulated craft's results would spoil the file of a real one.
  const save = !flags.dryRun && (!sim || flags.save === true);
  const stopping = new AbortController();
  const { signal } = stopping;
  const release = onEndSignal(() => stopping.abort());
  const person = personAtTerminal(flags, signal);
  try {
    const { changes } = await onCraft(
      { rig, drivers, steps, person, signal, save, port, joystick, allowStockFirmata, source, overhead },
      sim,
    );
    person.say(save ? `\nDone. Next: twinhelm run --rig ${flags.rig}` : '\nDone. Nothing was saved.');
    if (flags.json) console.log(JSON.stringify({ saved: save, changes }));
  } finally {
    release();
  }
}
