import { Worker } from 'node:worker_threads';
import { packagePath } from '../package.js';
import type { Taught } from '../cockpit/video/messages.js';
import { VideoViewers } from '../cockpit/video/viewers.js';
import type { ColourToSave, FromVideoWorker } from './ipc-messages.js';

// A small nursery is collected often, and so frees the buffers that pictures came in.
const WORKER = { execArgv: [], resourceLimits: { maxYoungGenerationSizeMb: 2 } };

export interface VideoListener {
  watched(watched: boolean): void;
  taught(taught: Taught): void;
  failed(problem: string): void;
}

/** The child's side of the video. Its thread, and with that the encoder, is loaded only when a page first watches. */
export class VideoRelay {
  readonly viewers = new VideoViewers((watched) => {
    if (watched) this.start();
    this.listener.watched(watched && !this.failed);
  });
  private worker: Worker | undefined;
  private failed = false;

  constructor(private readonly listener: VideoListener) {}

  save(request: ColourToSave): void {
    this.start().postMessage(request);
  }

  private start(): Worker {
    return (this.worker ??= new Worker(packagePath('dist/sidecar/video-worker.js'), WORKER)
      .on('message', (message: FromVideoWorker) => {
        if (message.kind === 'picture') this.viewers.show(message.bytes);
        else this.listener.taught(message.taught);
      })
      .on('error', (error) => {
        this.failed = true;
        this.listener.watched(false);
        this.listener.failed(error.message);
      }));
  }
}
