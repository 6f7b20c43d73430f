import { parse } from 'node:path';
import { type Command, Option } from 'commander';
import { UserError } from '../errors.js';
import type { Ports } from '../hardware/host.js';

interface InitFlags {
  readonly name?: string;
  readonly sim?: boolean;
  readonly fenceM?: string;
  readonly neutralUs?: string;
}

const forCamera = (flags: string, description: string) =>
  new Option(flags, description).implies({ tracker: 'camera' });

export function addInitCommand(program: Command): void {
  program
    .command('init')
    .description('Answer a few questions to make a rig file, which describes your craft, and a wiring table.')
    .argument('[file]', 'the rig file to write', 'rig.toml')
    .option('--name <name>', "the craft's name (default: the name of the file)")
    .option('--sim', 'look for the board on a simulated computer instead of this one')
    .optionsGroup('Give these to answer the questions in advance:')
    .option('-y, --yes', 'take the default answer to each question below (this never replaces a file)')
    .option('--craft <kind>', 'boat, hovercraft, air-table, small-table, fixed-camera or desk-turret')
    .option('--board <type>', 'uno, nano, nano-old or mega')
    .option('--escs <kind>', 'the kind of ESC (motor controller): reversible, forward-only or brake-first')
    .option(
      '--esc-firmware <name>',
      'the firmware of reversible ESCs: standard (stops at 1500 us), blheli-s or simonk',
    )
    .option(
      '--neutral-us <microseconds>',
      'the pulse width that stops the motors (default: the usual one for that firmware)',
    )
    .option('--mass-kg <kg>', "the craft's mass, fully loaded")
    .option('--separation-m <metres>', 'the distance between the two thrusters')
    .option('--thrust-n <newtons>', 'the full thrust of one thruster')
    .option(
      '--max-speed-mps <speed>',
      'the top speed in automatic modes (default: worked out from size and thrust)',
    )
    .option('--imu <type>', 'the motion sensor: mpu6050, bno055 or none')
    .option('--tracker <type>', 'camera (a Pi camera or a webcam), pixy2, huskylens, json-lines or none')
    .addOption(
      forCamera('--camera-source <source>', 'which camera to use: auto, pi or a device such as /dev/video0'),
    )
    .addOption(forCamera('--marker <kind>', 'what the camera follows: tag or ball'))
    .addOption(
      new Option('--ball-colour <colour>', 'magenta, green, blue, yellow, orange or red').implies({
        tracker: 'camera',
        marker: 'ball',
      }),
    )
    .addOption(
      forCamera('--marker-size-m <metres>', "the side of the tag's black square, or the ball's diameter"),
    )
    .option('--tracker-port <path>', 'the serial port or named pipe of a json-lines tracker')
    .option('--standoff-m <metres>', "how far from a marker the craft's centre should stop")
    .option('--gps', 'the craft has an NMEA GPS, so it can come home if it loses contact with you')
    .option('--no-gps', 'the craft has no GPS')
    .addOption(new Option('--gps-port <path>', "the GPS's serial port").implies({ gps: true }))
    .option('--compass <type>', 'none, auto, qmc5883l, qmc5883p, hmc5883l, ist8310, ak8963 or bno055')
    .option('--home <place>', 'where home is: launch (the default with a GPS), marker or none')
    .option(
      '--fence-m <metres>',
      'with a GPS: how far from the launch point the craft may go (default: 0, for no fence)',
    )
    .option('--rc <protocol>', 'the RC receiver: none, crsf (ExpressLRS) or sbus')
    .addOption(new Option('--rc-port <path>', "the receiver's serial port").implies({ rc: 'crsf' }))
    .option('--kill-switch', 'the craft has a kill switch')
    .option('--no-kill-switch', 'the craft has no kill switch')
    .option('--force', 'replace the file if it exists')
    .action(runInit);
}

const HULL_FLAGS =
  /^--(escs|esc-firmware|neutral-us|mass-kg|separation-m|thrust-n|max-speed-mps|standoff-m|gps|compass|home|kill-switch)$/;

/** The flag was given, and says that the rig has something which only a moving craft has. */
function isForHull(option: Option, flags: InitFlags): boolean {
  const answer: unknown = Reflect.get(flags, option.attributeName());
  if (option.long === '--fence-m') return Number(answer ?? 0) !== 0;
  return HULL_FLAGS.test(option.long ?? '') && Boolean(answer) && answer !== 'none';
}

async function portsOf({ sim }: InitFlags): Promise<Pick<Ports, 'list'>> {
  if (!sim) return { list: (await import('../hardware/node/port-list.js')).listUsbPorts };
  const { loadRig } = await import('../config/rig.js');
  const { createWorkbench } = await import('../sim/workbench.js');
  return createWorkbench({ rig: loadRig('boat') }).ports;
}

async function runInit(file: string, flags: InitFlags, command: Command): Promise<void> {
  const { parseRig } = await import('../config/rig.js');
  const { saveFile } = await import('../config/save.js');
  const { composeRig } = await import('../setup/init.js');
  const { wiringTable } = await import('../setup/wiring.js');
  const { askToReplace } = await import('./new-file.js');
  const { personAtTerminal } = await import('./prompts.js');

  const person = personAtTerminal(flags);
  await askToReplace(person, file);
  const text = await composeRig((flags.name ?? parse(file).name).slice(0, 100), person, await portsOf(flags));
  const { control, hardware } = parseRig(text);
  const needless = control.hasThrusters
    ? undefined
    : command.options.find((option) => isForHull(option, flags));
  if (needless)
    throw new UserError(`A turret on a desk has no use for ${needless.long ?? ''}. Leave it out.`);
  if (hardware.escs.kind === 'forward-only' && flags.neutralUs !== undefined)
    throw new UserError(
      'A forward-only ESC stops at its lowest pulse, so it has no --neutral-us. Check --escs, or leave the flag out.',
    );
  if (!hardware.position && Number(flags.fenceM ?? 0) !== 0)
    throw new UserError('A fence needs a GPS. Add --gps, or leave out --fence-m.');
  saveFile(file, Buffer.from(text));

  // A bare name could be taken for a preset.
  const path = /[./]/.test(file) ? file : `./${file}`;
  const rig = `--rig ${/^[\w./-]+$/.test(path) ? path : `'${path}'`}`;
  const next = ['flash', 'doctor', 'calibrate', 'run'].map((command) => `${command} ${rig}`);
  const indent = (lines: string[], start: string) => lines.map((line) => start + line).join('\n');
  person.say(
    `Wrote ${file}. ${control.hasThrusters ? 'With the propellers off, wire the craft' : 'Wire the turret'} like this:\n\n` +
      `${indent(wiringTable(hardware), '  ')}\n\nThen:\n\n${indent(next, '  twinhelm ')}\n\n` +
      `Or try it now, with no hardware: twinhelm sim ${rig}`,
  );
}
