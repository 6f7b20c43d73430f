// What the control process and the camera's process say to each other.
import type { CameraConfig, Preview, SeenMarker, TeachResult } from '../hardware/camera.js';
import type { PictureSize } from '../vision/index.js';
import type { FrameFormat } from './frame-reader.js';

/** The child says something this often, even with no frames, so that its silence means that it has stalled. */
export const HEARTBEAT_MS = 100;

export type ToCamera =
  | { readonly kind: 'start'; readonly config: CameraConfig; readonly pipeFormat: FrameFormat | null }
  | { readonly kind: 'preview'; readonly on: boolean }
  /** It lapses at `untilS`, by `monotonicS`: a later frame is not what the user tapped. */
  | { readonly kind: 'teach'; readonly xShare: number; readonly yShare: number; readonly untilS: number }
  | { readonly kind: 'close' };

export type FromCamera =
  | { readonly kind: 'alive' }
  | { readonly kind: 'problem'; readonly problem: string }
  | (PictureSize & {
      readonly kind: 'result';
      readonly sourceName: string;
      /** By `monotonicS`. */
      readonly exposedAtS: number;
      readonly markers: readonly SeenMarker[];
    })
  | { readonly kind: 'preview'; readonly preview: Preview }
  | { readonly kind: 'taught'; readonly result: TeachResult }
  | { readonly kind: 'pipe'; readonly path: string; readonly format: FrameFormat | null };
