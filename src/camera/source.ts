import type { Frame } from '../vision/index.js';

/** The system's monotonic clock. Every process shares it, and the kernel stamps a camera's frames with it. */
export const monotonicS = (): number => Number(process.hrtime.bigint()) / 1e9;

/** The name of a source that is a file. */
export const RECORDING = 'Recording';

export interface FrameSink {
  /**
   * A frame whose last byte has just come. It stays whole until the next one has been given.
   * `exposedAtS` is asked later, and gives null if the source does not know.
   */
  frame(frame: Frame, exposedAtS?: () => number | null): void;
  /** Why there are no frames, while the source carries on. */
  problem(problem: string): void;
}

export interface Source {
  /** A pipe is fed by a program that is not ours to restart. A file's frames may rightly be all alike. */
  readonly kind: 'device' | 'pipe' | 'file';
  /** As `doctor` shows it: "Pi camera imx219". */
  readonly name: string;
  /** As a sentence begins: "The webcam /dev/video0". */
  readonly subject: string;
  /** Gives frames until `signal` is aborted or it fails. A failure is a UserError, worded as "cause: fix". */
  run(sink: FrameSink, signal: AbortSignal): Promise<void>;
}
