import { realpathSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join, resolve } from 'node:path';
import type { Command } from 'commander';
import { UserError } from '../errors.js';
import { packagePath } from '../package.js';
import type { Rig } from '../runtime/types.js';
import { RIG_HELP } from './flags.js';

interface ServiceFlags {
  readonly rig: string;
  readonly user?: string;
  readonly out: string;
  readonly sim?: boolean;
}

export function addServiceCommand(program: Command): void {
  program
    .command('service')
    .description(
      'Write the files (a systemd unit and a udev rule) that start twinhelm at boot, disarmed and not as root.',
    )
    .argument('[flags...]', 'extra flags for run, after --, for example: -- --cockpit-host 0.0.0.0')
    .requiredOption('--rig <rig>', RIG_HELP)
    .option('--user <name>', 'the user to run as (default: you)')
    .option('--out <dir>', 'the folder to write both files in', '.')
    .option('--sim', 'start the simulator at boot instead of the real craft')
    .option('--force', 'replace the files if they exist')
    .showHelpAfterError(
      'Flags for run go after --, for example: twinhelm service --rig rig.toml -- --behaviour ' +
        'mine.ts\nAdd --help to see what this command takes.',
    )
    .action((extra: string[], flags: ServiceFlags) => writeService(program, extra, flags));
}

/** A slip here would otherwise show only at the next boot, in the journal. */
async function checkCommand(program: Command, name: string, extra: string[], rigName: string): Promise<Rig> {
  const { loadRigAndDrivers } = await import('../run/load-drivers.js');
  const { loadFileActions } = await import('../config/load-files.js');
  const { filesOf } = await import('../config/rig-files.js');
  const command = program.commands.find((each) => each.name() === name);
  const { operands = [], unknown = [] } = command?.parseOptions(extra) ?? {};
  const stray = name === 'sim' ? unknown[0] : (unknown[0] ?? operands[0]);
  if (stray) throw new UserError(`twinhelm ${name} does not take "${stray}". See twinhelm ${name} --help.`);
  const { path, mission, behaviour, drivers } = command?.opts<Record<string, string | undefined>>() ?? {};
  const { rig } = await loadRigAndDrivers(rigName, drivers);
  const files = filesOf(rig, { path, mission });
  try {
    await loadFileActions(files, console.error);
  } catch (error) {
    if (!(error instanceof UserError)) throw error;
    // A path file that cannot be read is only a warning, so this throws again unless it is the cause.
    await loadFileActions({ ...files, path: null }, () => undefined);
    console.error(`warning: ${error.message}\nThe service will not start until this is fixed.`);
  }
  const { BehaviourRunner } = await import('../runtime/behaviour/runner.js');
  if (behaviour !== undefined) new BehaviourRunner(behaviour, { lockstep: false }).close();
  return rig;
}

async function writeService(program: Command, extra: string[], flags: ServiceFlags): Promise<void> {
  const { saveFile } = await import('../config/save.js');
  const { RULES_NAME, serviceUnit, udevRules, UNIT_NAME } = await import('../setup/service.js');
  const { askToReplace } = await import('./new-file.js');
  const { personAtTerminal } = await import('./prompts.js');

  const name = flags.sim ? 'sim' : 'run';
  const { path } = await checkCommand(program, name, extra, flags.rig);
  const cli = realpathSync(packagePath('dist/cli/main.js'));
  const command = [process.execPath, cli, name, '--rig', path === null ? flags.rig : resolve(path), ...extra];
  const unit = serviceUnit(
    flags.user ?? process.env.SUDO_USER ?? userInfo().username,
    command,
    process.cwd(),
  );

  const person = personAtTerminal(flags);
  const [unitPath, rulesPath] = [join(flags.out, UNIT_NAME), join(flags.out, RULES_NAME)];
  await askToReplace(person, unitPath);
  await askToReplace(person, rulesPath);
  saveFile(unitPath, Buffer.from(unit));
  saveFile(rulesPath, Buffer.from(udevRules()));
  person.say(`Wrote ${unitPath} and ${rulesPath}. To install them, from that folder:

  sudo cp ${UNIT_NAME} /etc/systemd/system/
  sudo cp ${RULES_NAME} /etc/udev/rules.d/
  sudo udevadm control --reload && sudo udevadm trigger
  sudo systemctl daemon-reload && sudo systemctl enable --now twinhelm

To see its messages: journalctl -u twinhelm -f
The service keeps the board's port open, so stop it before you run flash, doctor, calibrate or tune: sudo systemctl stop twinhelm`);
}
