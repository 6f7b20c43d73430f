import type { Command } from 'commander';
import { DEFAULT_PORT } from '../cockpit/options.js';
import { DEFAULT_CAP_MB, MAX_CAP_MB, MIN_CAP_MB } from '../run/settings.js';
import { wholeNumber } from './whole-number.js';

export const RIG_HELP =
  'the rig file that describes your craft, or a preset: ' +
  'boat, air-table, hovercraft, fixed-camera, desk-turret or small-table';

export const DRIVERS_FLAG = [
  '--drivers <file>',
  'a .js or .ts file that has your own sensor drivers as its default export',
] as const;

export const PORT_FLAG = [
  '--port <path>',
  "the board's serial port (default: the one in the rig file)",
] as const;

export const JOYSTICK_FLAG = [
  '--joystick <path>',
  "the gamepad's device, such as /dev/input/js0, or a named pipe (default: the first gamepad)",
] as const;

/** The flags that say where the cockpit listens. */
export const addListenFlags = (command: Command): Command =>
  command
    .option(
      '--cockpit-host <address>',
      'the address to serve the cockpit on: 0.0.0.0 lets a phone connect, using a token ' +
        '(default: this computer only)',
    )
    .option('--cockpit-port <number>', `the cockpit's port (default: ${DEFAULT_PORT})`, wholeNumber(0, 65535))
    .option('--cockpit-token', 'ask for a token even from a browser on this computer');

export const addCockpitFlags = (command: Command): Command =>
  addListenFlags(command.option('--no-cockpit', 'do not serve the cockpit'));

export const addLogFlags = (command: Command): Command =>
  command
    .option('--log-dir <dir>', 'the folder for logs (default: ~/.local/state/twinhelm/logs)')
    .option(
      '--log-cap-mb <size>',
      `delete the oldest twinhelm logs when together they pass this size (default: ${DEFAULT_CAP_MB})`,
      wholeNumber(MIN_CAP_MB, MAX_CAP_MB),
    )
    .option('--record <file>', 'write the log to this file, with no size limit, instead of the log folder');
