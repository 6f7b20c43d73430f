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
    .description('Show the markers that the camera can see. No board is needed.')
    .argument(
      '[source]',
      '"auto", "pi", a device such as /dev/video0, a picture, a clip or a named pipe (default: ' +
        'from the rig, or auto)',
    )
    .option('--json', 'print one line of JSON for each frame, in the format of a JSON-lines tracker')
    .option(
      '--marker-size-m <metres>',
      "the side of a tag's black square (default: from the rig, or 0.16)",
      numberFrom(0.005, 10),
    )
    .option(
      '--fov-deg <degrees>',
      "the camera's horizontal field of view (default: from the rig, or 60)",
      numberFrom(10, 170),
    )
    .option('--rig <rig>', 'take the camera and marker settings from this rig file or preset')
    .option(...DRIVERS_FLAG)
    .action(async (source: string | undefined, flags: CameraFlags) => {
      const { viewCamera } = await import('./camera-view.js');
      await viewCamera(source, flags);
    });
}
