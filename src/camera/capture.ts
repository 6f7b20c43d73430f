// Keeps a camera running through every fault, and hands on only its newest frame.
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, UserError } from '../errors.js';
import type { CameraConfig } from '../hardware/camera.js';
import type { Frame } from '../vision/index.js';
import { findSource } from './find-source.js';
import type { PipeMemory } from './pipe.js';
import { RepeatWatch } from './repeats.js';
import { type FrameSink, monotonicS, type Source } from './source.js';
import { uprighter } from './upright.js';

const WATCH_MS = 50;
/** How long there may be no new picture before that is reported, and before the capture program is replaced. */
const RUNNING = { reportS: 0.3, restartS: 1.5 };
const STARTING = { reportS: 3, restartS: 8 };
const RETRY_MS = 500;
// After a gap, frames that had queued up come back to back, and look as new as any. The newest is followed by a pause.
const GAP_S = 0.2;
const PAUSE_MS = 6;
// A writer that keeps no time never pauses.
const MAX_CATCH_UP_S = 0.5;

export interface CaptureListener {
  /** The frame is whole only during this call. Its time is by `monotonicS`. */
  frame(frame: Frame, exposedAtS: number, source: Source): void;
  /** Called when the reason changes. The next frame clears it. */
  problem(problem: string): void;
}

interface Arrival {
  readonly frame: Frame;
  readonly atS: number;
  readonly exposedAtS: (() => number | null) | undefined;
}

function describeSilence({ kind, subject }: Source, frozen: boolean, started: boolean): string {
  const fix = {
    device: 'check its cable and its power, and that its lens is uncovered.',
    pipe: 'check the program that writes to it.',
    file: 'check the disk, and that the computer is not too busy to run ffmpeg.',
  }[kind];
  if (frozen) return `${subject} gives a frozen picture, the same in every frame: ${fix}`;
  return started
    ? `${subject} has stalled, and sends no frames: ${fix}`
    : `${subject} sends no frames: ${fix}`;
}

/** One run of a source, from its start to its failure. */
class Attempt implements FrameSink {
  private readonly ended = new AbortController();
  private newest: Arrival | null = null;
  private cancelLook: () => void = () => undefined;
  private arrivedAtS = -Infinity;
  private catchUpUntilS = -Infinity;
  private newsAtS = monotonicS();
  private started = false;
  private frozen = false;
  private explained = false;
  private wasOverdue = false;

  constructor(
    private readonly source: Source,
    private readonly delayS: number,
    private repeats: RepeatWatch,
    private readonly listener: CaptureListener,
  ) {}

  async run(signal: AbortSignal): Promise<void> {
    const watch = setInterval(() => this.watch(), WATCH_MS);
    const stop = () => this.ended.abort();
    signal.addEventListener('abort', stop);
    try {
      await this.source.run(this, this.ended.signal);
    } catch (error) {
      if (!this.ended.signal.aborted) throw error;
    } finally {
      signal.removeEventListener('abort', stop);
      clearInterval(watch);
      this.cancelLook();
    }
  }

  frame(frame: Frame, exposedAtS?: () => number | null): void {
    const atS = monotonicS();
    if (atS - this.arrivedAtS > GAP_S && this.source.kind !== 'file')
      this.catchUpUntilS = atS + MAX_CATCH_UP_S;
    this.arrivedAtS = atS;
    this.newest = { frame, atS, exposedAtS };
    this.cancelLook();
    if (atS < this.catchUpUntilS) {
      // The immediate lets waiting bytes be read first, in case the pause was this process's own.
      const timer = setTimeout(() => this.lookSoon(), PAUSE_MS);
      this.cancelLook = () => clearTimeout(timer);
    } else this.lookSoon();
  }

  problem(problem: string): void {
    this.cancelLook();
    this.newsAtS = monotonicS();
    this.explained = true;
    // What comes next may be from another writer.
    if (this.source.kind === 'pipe') this.repeats = new RepeatWatch();
    this.listener.problem(problem);
  }

  /** Once all the bytes that are waiting have been read, so that a newer frame can take this one's place. */
  private lookSoon(): void {
    const immediate = setImmediate(() => this.look());
    this.cancelLook = () => clearImmediate(immediate);
  }

  private look(): void {
    const { newest, source } = this;
    if (!newest) return;
    this.catchUpUntilS = -Infinity;
    this.frozen = source.kind !== 'file' && this.repeats.isStale(newest.frame, source.kind === 'device');
    if (this.frozen) return;
    this.started = true;
    this.explained = false;
    this.newsAtS = newest.atS;
    this.listener.frame(newest.frame, newest.exposedAtS?.() ?? newest.atS - this.delayS, source);
  }

  // Looking twice keeps a pause of this process from being blamed on the camera: timers run before input is read.
  private watch(): void {
    const { source, started, frozen, wasOverdue } = this;
    const limits = started || frozen ? RUNNING : STARTING;
    const nowS = monotonicS();
    const silentS = nowS - this.newsAtS;
    this.wasOverdue = silentS > limits.reportS && nowS > this.catchUpUntilS;
    if (!this.wasOverdue || !wasOverdue || this.explained) return;
    this.listener.problem(
      describeSilence(source, frozen && nowS - this.arrivedAtS < limits.reportS, started),
    );
    if (silentS > limits.restartS && source.kind !== 'pipe') this.ended.abort();
  }
}

/** Captures until the signal is aborted. */
export async function capture(
  config: CameraConfig,
  listener: CaptureListener,
  signal: AbortSignal,
  memory?: PipeMemory,
): Promise<void> {
  const upright = uprighter(config.upsideDown);
  // Kept from one attempt to the next, so that a restart does not pass a frozen picture off as new.
  const repeats = new RepeatWatch();
  let reported: string | null = null;
  const filtered: CaptureListener = {
    frame(frame, exposedAtS, source) {
      reported = null;
      listener.frame(upright(frame), exposedAtS, source);
    },
    problem(problem) {
      if (problem !== reported && !signal.aborted) listener.problem((reported = problem));
    },
  };
  while (!signal.aborted) {
    try {
      const source = await findSource(config, signal, memory);
      signal.throwIfAborted();
      const watch = source.kind === 'device' ? repeats : new RepeatWatch();
      await new Attempt(source, config.delayS, watch, filtered).run(signal);
    } catch (error) {
      filtered.problem(
        error instanceof UserError
          ? error.message
          : `The camera cannot be read (${messageOf(error)}): check its source.`,
      );
    }
    await sleep(RETRY_MS, undefined, { signal }).catch(() => undefined);
  }
}
