// A thread of the cockpit's process. Loading the encoder, encoding and saving a rig file all take too long for the
// thread that carries a page's stop.
import { Socket } from 'node:net';
import { parentPort } from 'node:worker_threads';
import { encodePreview } from '../cockpit/video/encode.js';
import type { Preview } from '../hardware/camera.js';
import type { ColourToSave, FromVideoWorker } from './ipc-messages.js';
import { PREVIEW_FD, readPreviews } from './preview-pipe.js';

const post = (message: FromVideoWorker) => parentPort?.postMessage(message);

let newest: Preview | null = null;
let busy = false;

async function encodeNewest(): Promise<void> {
  busy = true;
  while (newest) {
    const preview = newest;
    newest = null;
    post({ kind: 'picture', bytes: await encodePreview(preview) });
  }
  busy = false;
}

// The pipe breaks only when the control process has gone, and then this one ends too.
const pipe = new Socket({ fd: PREVIEW_FD, writable: false }).on('error', () => undefined);
readPreviews(pipe, (preview) => {
  newest = preview;
  if (!busy) void encodeNewest();
});

parentPort?.on('message', (request: ColourToSave) => {
  void import('./save-colour.js').then(({ saveColour }) =>
    post({ kind: 'taught', taught: saveColour(request) }),
  );
});
