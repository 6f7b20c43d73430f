import { resolve } from 'node:path';
import type { TeachRequest } from '../cockpit/messages.js';
import type { Taught, VideoSource } from '../cockpit/video/messages.js';
import type { CameraView, Preview } from '../hardware/camera.js';
import type { CraftRuntime } from '../runtime/types.js';
import type { ColourToSave } from './ipc-messages.js';

export interface VideoFeedListener {
  preview(preview: Preview): void;
  /** A colour has been taught, and is to go in the rig file. */
  save(request: ColourToSave): void;
  /** There is nothing to save. */
  taught(taught: Taught): void;
}

/** The control process's side of one craft's video. */
export class VideoFeed {
  /** Null if there is nothing to see. */
  readonly source: VideoSource | null;
  private readonly view: Pick<CameraView, 'preview'> | null;
  private teaching = false;

  /** `drawn` is a simulator's picture, for a craft with no built-in camera. */
  constructor(
    private readonly craft: CraftRuntime,
    drawn: Pick<CameraView, 'preview'> | undefined,
    private readonly listener: VideoFeedListener,
  ) {
    const connection = craft.rig.hardware.tracker?.connection;
    const turret = connection?.kind === 'camera' ? connection.camera : null;
    this.view = craft.cameraView ?? drawn ?? null;
    this.source = this.view && {
      place: craft.cameraView && !turret ? 'overhead' : 'turret',
      teachable: turret?.marker === 'ball',
    };
  }

  setWatched(watched: boolean): void {
    this.view?.preview(watched ? (preview) => this.listener.preview(preview) : null);
  }

  teach(pageId: number, { xShare, yShare }: TeachRequest): void {
    const { craft, listener } = this;
    const refuse = (text: string) => listener.taught({ pageId, colour: null, text });
    if (!craft.cameraView || !this.source?.teachable) {
      refuse('This craft follows no ball.');
      return;
    }
    // An armed craft would set off after whatever has the new colour.
    if (craft.telemetry().armed) {
      refuse('Stop the craft first, then tap the ball again.');
      return;
    }
    if (this.teaching) {
      refuse('The camera has not answered the last tap yet.');
      return;
    }

    this.teaching = true;
    craft.cameraView.teach(xShare, yShare, (result) => {
      this.teaching = false;
      if ('refusal' in result) {
        refuse(result.refusal);
        return;
      }
      if (craft.telemetry().armed) this.stop();
      const { colour } = result;
      if (craft.rig.path !== null) {
        listener.save({ pageId, colour, path: resolve(craft.rig.path) });
        return;
      }
      const text = `The ball's colour is now ${colour} for this run. There is no rig file to save it in.`;
      listener.taught({ pageId, colour, text });
    });
  }

  /** For a craft that was armed between the tap and the camera's answer. */
  private stop(): void {
    const reason = "The ball's colour was changed just as the craft was armed.";
    const operator = this.craft.addOperator('colour teaching');
    operator.act({ kind: 'stop', reason });
    operator.leave(reason);
  }
}
