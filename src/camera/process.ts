// The control process's side of the camera's process. Nothing here waits for it.
import { constants } from 'node:fs';
import { type FileHandle, open } from 'node:fs/promises';
import { packagePath } from '../package.js';
import { type ChildSpec, ChildSupervisor } from '../child-supervisor.js';
import type {
  Camera,
  CameraConfig,
  CameraListener,
  Cameras,
  Preview,
  TeachResult,
} from '../hardware/camera.js';
import type { Clock } from '../hardware/host.js';
import type { FrameFormat } from './frame-reader.js';
import { type FromCamera, HEARTBEAT_MS, type ToCamera } from './messages.js';
import { monotonicS } from './source.js';

/** How many heartbeats the child may miss before that is reported, and before it is replaced. */
const RUNNING = { report: 3, replace: 15 };
const STARTING = { report: 50, replace: 100 };
const TEACH_WITHIN_MS = 1500;

const SPEC: ChildSpec<ToCamera> = {
  script: packagePath('dist/camera/child.js'),
  // A small nursery is collected often, and so frees the buffers that frames arrived in.
  nodeFlags: ['--max-semi-space-size=1', '--expose-gc'],
  maxUnsent: 16,
  sizeOf: () => 1,
  closeMessage: { kind: 'close' },
  closeWithinMs: 500,
  maxRestartMs: 2000,
};

class CameraProcess implements Camera {
  private readonly child: ChildSupervisor<ToCamera, FromCamera>;
  private readonly watch = setInterval(() => this.beat(), HEARTBEAT_MS);
  private limits = STARTING;
  private missedBeats = 0;
  /** The child's own reason, which is put back if it wakes from a stall. */
  private problem: string | null = null;
  private viewer: ((preview: Preview) => void) | null = null;
  private onTaught: ((result: TeachResult) => void) | null = null;
  private pipeFormat: FrameFormat | null = null;
  private heldPipe: Promise<FileHandle | null> | null = null;
  private closed = false;

  constructor(
    private config: CameraConfig,
    private readonly listener: CameraListener,
    private readonly clock: Clock,
  ) {
    this.child = new ChildSupervisor(SPEC, {
      started: () => this.brief(),
      message: (message) => this.hear(message),
      died: (cause) => {
        const stalled = this.missedBeats >= this.limits.replace;
        this.missedBeats = 0;
        this.limits = STARTING;
        // A start can fail inside the call that opens the camera.
        queueMicrotask(() => {
          if (!stalled) this.report(`The camera's process ended (${cause}): wait while it starts again.`);
        });
      },
    });
    this.child.start();
  }

  preview(viewer: ((preview: Preview) => void) | null): void {
    this.viewer = viewer;
    this.child.send({ kind: 'preview', on: viewer !== null });
  }

  teach(xShare: number, yShare: number, done: (result: TeachResult) => void): void {
    if (this.onTaught) {
      done({ refusal: 'The last tap is still being read. Tap again.' });
      return;
    }
    const refusal = 'The camera is not sending a picture, so no colour can be picked.';
    const timer = setTimeout(() => this.onTaught?.({ refusal }), TEACH_WITHIN_MS).unref();
    this.onTaught = (result) => {
      clearTimeout(timer);
      this.onTaught = null;
      done(result);
    };
    this.child.send({ kind: 'teach', xShare, yShare, untilS: monotonicS() + TEACH_WITHIN_MS / 2e3 });
  }

  close(): void {
    this.closed = true;
    clearInterval(this.watch);
    this.holdPipe(null);
    void this.child.close();
  }

  private brief(): void {
    this.problem = null;
    this.child.send({ kind: 'start', config: this.config, pipeFormat: this.pipeFormat });
    if (this.viewer) this.child.send({ kind: 'preview', on: true });
  }

  private hear(message: FromCamera): void {
    if (this.closed) return;
    if (this.missedBeats >= this.limits.report && this.problem !== null) this.report(this.problem);
    this.missedBeats = 0;
    this.limits = RUNNING;
    switch (message.kind) {
      case 'result': {
        const { widthPx, heightPx, markers } = message;
        const capturedAtS = Math.round((this.clock.nowS() - monotonicS() + message.exposedAtS) * 1e6) / 1e6;
        this.problem = null;
        this.listener.found(message.sourceName);
        this.listener.result({ capturedAtS, widthPx, heightPx, markers });
        break;
      }
      case 'problem':
        this.report((this.problem = message.problem));
        break;
      case 'preview':
        this.viewer?.(message.preview);
        break;
      case 'taught':
        // A process that replaces this one must know the colour too.
        if ('colour' in message.result) this.config = { ...this.config, ballColour: message.result.colour };
        this.onTaught?.(message.result);
        break;
      case 'pipe':
        this.pipeFormat = message.format;
        this.holdPipe(message.path);
        break;
    }
  }

  // Beats are counted, and not timed, so that a pause of this process is not blamed on the child.
  private beat(): void {
    this.missedBeats++;
    if (this.missedBeats === this.limits.report) {
      this.report(
        "The camera's process has stalled: " +
          'wait while it restarts, and check whether the computer is overloaded.',
      );
    }
    if (this.missedBeats === this.limits.replace) this.child.kill();
  }

  private report(problem: string): void {
    if (!this.closed) this.listener.problem(problem);
  }

  /** Keeps a pipe open, unread. With no reader at all, its writer would die whenever the child does. */
  private holdPipe(path: string | null): void {
    const last = this.heldPipe;
    this.heldPipe =
      path === null ? null : open(path, constants.O_RDONLY | constants.O_NONBLOCK).catch(() => null);
    void Promise.all([last, this.heldPipe]).then(([handle]) => handle?.close());
  }
}

/** This computer's own cameras. */
export const processCameras = (clock: Clock): Cameras => ({
  open: (_place, config, listener) => new CameraProcess(config, listener, clock),
});
