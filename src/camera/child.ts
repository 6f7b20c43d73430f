// The camera's process: capture and detection, away from the control loop.
import { UserError } from '../errors.js';
import { PREVIEW_EVERY_S, type SeenMarker } from '../hardware/camera.js';
import { type Frame, thumbnailOf } from '../vision/index.js';
import { capture } from './capture.js';
import { type FromCamera, HEARTBEAT_MS, type ToCamera } from './messages.js';
import { freeOldBuffers } from './old-buffers.js';
import { monotonicS } from './source.js';
import { MarkerTracker } from './tracker.js';

// A little short, so that a frame which comes early is not passed over.
const PREVIEW_GAP_S = 0.8 * PREVIEW_EVERY_S;

const closing = new AbortController();
let unsent = 0;
let previewDueS = Infinity;
let lesson: (ToCamera & { kind: 'teach' }) | null = null;

function send(message: FromCamera): void {
  unsent++;
  process.send?.(message, () => unsent--);
}

function sendPreview(frame: Frame, markers: readonly SeenMarker[]): void {
  previewDueS = monotonicS() + PREVIEW_GAP_S;
  const { widthPx, heightPx } = frame;
  send({ kind: 'preview', preview: { widthPx, heightPx, picture: thumbnailOf(frame), markers } });
}

async function start({ config, pipeFormat }: ToCamera & { kind: 'start' }): Promise<void> {
  const tracker = new MarkerTracker(config);
  const memory = {
    format: pipeFormat,
    remember(path: string, format: typeof pipeFormat) {
      memory.format = format;
      send({ kind: 'pipe', path, format });
    },
  };
  function onFrame(frame: Frame, exposedAtS: number, sourceName: string): void {
    // While the control process is not reading, results would only queue up and grow old.
    if (unsent > 1) return;
    if (lesson && monotonicS() < lesson.untilS)
      send({ kind: 'taught', result: tracker.teach(frame, lesson.xShare, lesson.yShare) });
    lesson = null;
    const markers = tracker.find(frame);
    send({
      kind: 'result',
      sourceName,
      exposedAtS,
      widthPx: frame.widthPx,
      heightPx: frame.heightPx,
      markers,
    });
    if (monotonicS() >= previewDueS) sendPreview(frame, markers);
  }
  await capture(
    config,
    {
      frame(frame, exposedAtS, { name }) {
        try {
          onFrame(frame, exposedAtS, name);
        } catch (error) {
          if (!(error instanceof UserError)) throw error;
          send({ kind: 'problem', problem: error.message });
        }
      },
      problem: (problem) => send({ kind: 'problem', problem }),
    },
    closing.signal,
    memory,
  );
  process.exit(0);
}

process.on('disconnect', () => closing.abort());
process.on('message', (message: ToCamera) => {
  if (message.kind === 'start') void start(message);
  else if (message.kind === 'preview') previewDueS = message.on ? 0 : Infinity;
  else if (message.kind === 'teach') lesson = message;
  else closing.abort();
});
setInterval(() => {
  if (unsent === 0) send({ kind: 'alive' });
  freeOldBuffers();
}, HEARTBEAT_MS).unref();
