import { type Command, InvalidArgumentError } from 'commander';
import type { CameraFlags } from './camera-view.js';
import { DRIVERS_FLAG } from './flags.js';

export const numberFrom = (min: number, max: number) => (text: string) => {
  if (Number(text) >= min && Number(text) <= max) return Number(text);
  throw new InvalidArgumentError(`Give a number from ${min} to ${max}.`);
};

export function addCameraCommand(program: Command): void {
  program
    .command('camera')
    .description('Show the markers that the built-in tracker finds. No board is needed.')
    .argument(
      '[source]',
      `"auto", "pi", a V4L2 device, a picture, a clip or a named pipe (default: the rig's, or auto)`,
    )
    .option('--json', 'print one line for each frame, as a JSON-lines tracker does')
    .option(
      '--marker-size-m <metres>',
      "the side of a tag's black square (default: the rig's, or 0.16)",
      numberFrom(0.005, 10),
    )
    .option('--fov-deg <degrees>', "the width of the view (default: the rig's, or 60)", numberFrom(10, 170))
    .option('--rig <rig>', "a rig file or a preset, for its camera's settings and its marker")
    .option(...DRIVERS_FLAG)
    .action(async (source: string | undefined, flags: CameraFlags) => {
      const { viewCamera } = await import('./camera-view.js');
      await viewCamera(source, flags);
    });
}
