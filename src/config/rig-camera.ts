// The rig-file keys of the built-in camera, which [tracker] and [position] share.
import { resolve } from 'node:path';
import * as z from 'zod';
import { toRad } from '../control/math/scalar.js';
import type { CameraConfig } from '../hardware/camera.js';
import { colourProblem } from '../vision/ball/colour.js';
import { listOf, matchName } from './names.js';
import { between } from './sections/fields.js';
import { choice } from './toml.js';

/** Tag36h11 has 587 codes. Counting them would load the detector with every rig file. */
export const MAX_TAG_ID = 586;

const BALL_COLOURS: Readonly<Record<string, string>> = {
  red: '#e01818',
  orange: '#ff6a00',
  yellow: '#f0d800',
  green: '#18b030',
  blue: '#1848e0',
  magenta: '#e018b8',
};
const COLOUR_NAMES = Object.keys(BALL_COLOURS);

/** A colour's name as "#rrggbb". Anything else is left as it is. */
const hexOf = (written: string): string =>
  BALL_COLOURS[matchName(written, COLOUR_NAMES) ?? ''] ?? written.trim().toLowerCase();

function checkColour(written: string, context: z.RefinementCtx): void {
  const names = listOf(COLOUR_NAMES.map((name) => `"${name}"`));
  const hex = hexOf(written);
  const refusal = colourProblem(hex);
  if (!/^#[0-9a-f]{6}$/.test(hex)) context.addIssue(`must be ${names}, or a colour such as "#e018b8".`);
  else if (refusal !== null) context.addIssue(`cannot be followed. ${refusal}`);
}

const side = (max: number) => z.int().min(64).max(max).multipleOf(2, 'must be an even number.');

export const captureKeys = {
  source: z
    .string()
    .trim()
    .min(1)
    .max(4096)
    .default('auto')
    .describe('For type "camera": "auto", "pi", a V4L2 device, a video file or a named pipe of YUV4MPEG2'),
  picture_px: z
    .tuple([side(1920), side(1080)])
    .default([640, 480])
    .describe("The picture's width and height"),
  frame_hz: between(10, 120).default(30).describe('The frame rate to ask the camera for'),
  shutter_s: between(0.0001, 0.05)
    .optional()
    .meta({ fallback: 'automatic, and short', description: "A Pi camera's fixed exposure" }),
  lens: z
    .strictObject({
      picture_px: z
        .tuple([z.int().min(16).max(8192), z.int().min(16).max(8192)])
        .describe('The size of the pictures that were measured'),
      focal_px: between(10, 100_000).describe('The focal length'),
      centre_px: z
        .tuple([between(0, 8192), between(0, 8192)])
        .describe("Where the lens's axis meets the picture"),
      k1: between(-2, 2).describe(
        'Distortion: a ray at angle a lands focal_px * a * (1 + k1 * a^2 + k2 * a^4) from that centre',
      ),
      k2: between(-2, 2).describe('See k1'),
    })
    .optional()
    .meta({
      fallback: 'from horizontal_fov_deg',
      description: 'The lens, as `twinhelm calibrate camera` measures it',
    }),
};

export const turretCameraKeys = {
  ...captureKeys,
  upside_down: z.boolean().default(false).describe('True if the camera is mounted upside down'),
  marker: choice(['tag', 'ball'])
    .default('tag')
    .describe('What it follows: a printed tag36h11 tag, or a coloured ball'),
  ball_colour: z
    .string()
    .superRefine(checkColour)
    .default('magenta')
    .meta({ names: [...COLOUR_NAMES, '#rrggbb'], description: "The ball's colour" }),
};

export const overheadCameraKeys = {
  ...captureKeys,
  horizontal_fov_deg: between(10, 170).default(60).describe("Width of the camera's view"),
  marker_id: z.int().min(0).max(MAX_TAG_ID).default(0).describe('The id of the tag on the craft'),
  marker_size_m: between(0.005, 10)
    .optional()
    .meta({ fallback: 'required for a camera', description: "The side of that tag's black square" }),
};

type Keys<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>;

/** A source's path is counted from `folder`, as the rig file's other paths are. */
export const resolveSource = (source: string, folder: string): string =>
  ['auto', 'pi'].find((word) => word === source.toLowerCase()) ?? resolve(folder, source);

export function cameraSettings(
  keys: Keys<typeof captureKeys> & Partial<Keys<typeof turretCameraKeys>> & { horizontal_fov_deg: number },
  { delayS, markers }: Pick<CameraConfig, 'delayS' | 'markers'>,
  folder: string,
): CameraConfig {
  const { lens } = keys;
  return {
    source: resolveSource(keys.source, folder),
    widthPx: keys.picture_px[0],
    heightPx: keys.picture_px[1],
    frameHz: keys.frame_hz,
    shutterS: keys.shutter_s ?? null,
    upsideDown: keys.upside_down ?? false,
    delayS,
    horizontalFovRad: toRad(keys.horizontal_fov_deg),
    lens: lens
      ? {
          widthPx: lens.picture_px[0],
          heightPx: lens.picture_px[1],
          focalPx: lens.focal_px,
          centreXPx: lens.centre_px[0],
          centreYPx: lens.centre_px[1],
          k1: lens.k1,
          k2: lens.k2,
        }
      : null,
    marker: keys.marker ?? 'tag',
    ballColour: hexOf(keys.ball_colour ?? 'magenta'),
    markers,
  };
}
