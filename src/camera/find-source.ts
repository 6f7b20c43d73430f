// From the rig file's `source` to something that gives frames.
import { constants, existsSync } from 'node:fs';
import { access, readdir, stat } from 'node:fs/promises';
import { join } from 'node:path';
import { codeOf, messageOf, UserError } from '../errors.js';
import type { CameraConfig } from '../hardware/camera.js';
import { findPiSensor, NO_PI_CAMERA, piCamera } from './pi-camera.js';
import { namedPipe, type PipeMemory } from './pipe.js';
import { playback } from './playback.js';
import { MissingProgram } from './program.js';
import type { Source } from './source.js';
import { VIDEO_GROUP_FIX, webcam } from './webcam.js';

// udev lists only USB cameras here, so the Pi's codecs, which are V4L2 devices too, are left out.
const WEBCAMS = '/dev/v4l/by-id';
const FIRST_DEVICE = '/dev/video0';
const NO_MEMORY: PipeMemory = { format: null, remember: () => undefined };

async function findAny(config: CameraConfig, signal: AbortSignal): Promise<Source> {
  const sensor = await findPiSensor(signal).catch((error: unknown) => {
    if (error instanceof MissingProgram) return 'unknown' as const;
    throw error;
  });
  if (sensor && sensor !== 'unknown') return piCamera(sensor, config);
  // A webcam's further nodes carry no pictures.
  const name = (await readdir(WEBCAMS).catch(() => [])).sort().find((each) => each.endsWith('-video-index0'));
  if (name !== undefined) return webcam(join(WEBCAMS, name), config);
  if (existsSync(FIRST_DEVICE)) return webcam(FIRST_DEVICE, config);
  const forPi = sensor
    ? 'for a Pi camera run "sudo apt install rpicam-apps-lite"'
    : "check the Pi camera's ribbon cable";
  throw new UserError(`No camera is found: plug in a webcam, or ${forPi}.`, 1);
}

async function examine(path: string) {
  const isDevice = path.startsWith('/dev/v');
  try {
    await access(path, constants.R_OK);
    return await stat(path);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') {
      throw isDevice
        ? new UserError(
            `There is no camera at ${path}: plug it in, or correct the camera's source setting.`,
            1,
          )
        : new UserError(
            `${path} does not exist: give "auto", "pi", or the path of a camera, a clip or a named pipe.`,
          );
    }
    const fix = isDevice ? VIDEO_GROUP_FIX : 'check its path and its permissions.';
    throw new UserError(`${path} cannot be opened (${codeOf(error) ?? messageOf(error)}): ${fix}`, 1);
  }
}

/** Throws a UserError if there is no such camera now. */
export async function findSource(
  config: CameraConfig,
  signal: AbortSignal,
  memory = NO_MEMORY,
): Promise<Source> {
  const { source } = config;
  if (source === 'auto') return findAny(config, signal);
  if (source === 'pi') {
    const sensor = await findPiSensor(signal);
    if (sensor) return piCamera(sensor, config);
    throw new UserError(NO_PI_CAMERA, 1);
  }
  const stats = await examine(source);
  if (stats.isCharacterDevice()) return webcam(source, config);
  if (stats.isFIFO()) return namedPipe(source, memory);
  if (stats.isFile()) return playback(source, config.frameHz);
  throw new UserError(
    `${source} is not a camera, a clip or a named pipe: correct the camera's source setting.`,
  );
}
