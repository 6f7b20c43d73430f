import { Argument, type Command } from 'commander';
import type { CalibrateOptions } from '../setup/calibrate/calibrate.js';
import { STEP_NAMES, type StepName } from '../setup/calibrate/names.js';
import { DRIVERS_FLAG, JOYSTICK_FLAG, PORT_FLAG } from './flags.js';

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
    .addArgument(
      new Argument('[steps...]', 'the steps to run (default: every step that applies)').choices(STEP_NAMES),
    )
    .requiredOption('--rig <file>', 'the rig file')
    .option(...DRIVERS_FLAG)
    .option(...PORT_FLAG)
    .option(...JOYSTICK_FLAG)
    .option(
      '--allow-stock-firmata',
      'accept a board that runs StandardFirmata, but only for steps that turn no motor',
    )
    .option(
      '--source <source>',
      'for the built-in camera: use this camera, clip or folder of pictures instead of the one in the rig file',
    )
    .option('--overhead', 'on a rig with two built-in cameras, measure the overhead one')
    .option('--dry-run', 'show the results, and leave the rig file as it is')
    .option('--sim', 'practise on a simulated craft that has wiring mistakes, and save nothing')
    .option('--save', 'with --sim: save the results anyway')
    .option('--json', 'print the changes as JSON')
    .optionsGroup('Give these to answer the questions in advance:')
    .option('-y, --yes', 'do not wait for you, and take the default answers (this never lets a motor turn)')
    .option(
      '--distance-m <metres>',
      'camera step: the distance from the lens to the marker (default: the standoff)',
    )
    .option(
      '--have-board',
      'confirm that you have the printed calibration board, so that a run of every step measures the ' +
        "built-in camera's lens too",
    )
    .option(
      '--pan-went <way>',
      'servos step, with no marker in view: whether the turret turned left or right',
    )
    .option('--tilt-went <way>', 'servos step, with no marker in view: whether the turret turned up or down')
    .option(
      '--pan-off-deg <degrees>',
      'servos step, with no marker in view: how far left the centred turret points (default: 0)',
    )
    .option(
      '--tilt-off-deg <degrees>',
      'servos step, with no marker in view: how far up the centred turret points (default: 0)',
    )
    .option('--propellers-off', 'escs and neutral steps: confirm that both propellers are off their motors')
    .option('--escs-unpowered', "escs step: confirm that the ESCs' battery is disconnected")
    .option(
      '--find-neutral',
      'include the neutral step when running every step (default: only if you name it)',
    )
    .option(
      '--run-thrusters',
      'thrusters step: confirm that everyone is clear, and that the thrusters may turn',
    )
    .option('--outdoors', 'include the compass step when running every step (default: only if you name it)')
    .option(
      '--bow-deg <degrees>',
      'compass step: the magnetic bearing that the bow points along at the start (default: 0)',
    )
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
    'This simulated craft has been built with mistakes on purpose. ' +
      'The simulator carries out each instruction for you.',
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
