import type { WebSocket } from 'ws';
import { rateLimit } from '../guards.js';
import { DRAWN } from './messages.js';

/** Each takes about 1 Mbit/s of the Wi-Fi that the driving page needs too. */
export const MAX_VIDEO_VIEWERS = 8;
/** Two keep the rate up over a slow round trip. More would only wait in the network, ahead of other traffic. */
const MAX_UNANSWERED = 2;
const SILENT_MS = 10_000;
const ANSWERS_PER_S = 60;
/** WebSocket's close codes. */
const POLICY_VIOLATION = 1008;
const TRY_AGAIN_LATER = 1013;

interface Viewer {
  unanswered: number;
  /** It has not been sent the newest picture. */
  behind: boolean;
  readonly silence: NodeJS.Timeout;
}

/** The pages that watch the video. Each is sent the newest picture when it is ready for one, and misses the rest. */
export class VideoViewers {
  private readonly viewers = new Map<WebSocket, Viewer>();
  private newest: Uint8Array | null = null;

  constructor(private readonly onWatched: (watched: boolean) => void) {}

  accept(socket: WebSocket): void {
    // `close` follows every error.
    socket.on('error', () => undefined);
    if (this.viewers.size >= MAX_VIDEO_VIEWERS) {
      socket.close(TRY_AGAIN_LATER, 'Too many pages are showing the video.');
      return;
    }
    const silence = setTimeout(() => viewer.unanswered > 0 && socket.terminate(), SILENT_MS);
    const viewer: Viewer = { unanswered: 0, behind: true, silence };
    this.viewers.set(socket, viewer);
    const withinRate = rateLimit(ANSWERS_PER_S, ANSWERS_PER_S);
    const disconnect = () => {
      socket.close(POLICY_VIOLATION, 'That message is not valid.');
      socket.terminate();
    };
    socket.on('message', (data: Buffer) => {
      if (data.toString() !== DRAWN || viewer.unanswered === 0 || !withinRate()) {
        disconnect();
        return;
      }
      viewer.unanswered--;
      this.offer(socket, viewer);
    });
    socket.on('ping', () => withinRate() || disconnect());
    socket.on('close', () => {
      clearTimeout(silence);
      this.viewers.delete(socket);
      if (this.viewers.size > 0) return;
      this.newest = null;
      this.onWatched(false);
    });
    if (this.viewers.size === 1) this.onWatched(true);
    this.offer(socket, viewer);
  }

  show(picture: Uint8Array): void {
    if (this.viewers.size > 0) this.newest = picture;
    for (const [socket, viewer] of this.viewers) {
      viewer.behind = true;
      this.offer(socket, viewer);
    }
  }

  close(): void {
    for (const socket of this.viewers.keys()) socket.terminate();
  }

  private offer(socket: WebSocket, viewer: Viewer): void {
    // A viewer that answers without reading would otherwise make the queue grow.
    const ready = viewer.unanswered < MAX_UNANSWERED && socket.bufferedAmount === 0;
    if (!this.newest || !viewer.behind || !ready) return;
    viewer.unanswered++;
    viewer.behind = false;
    viewer.silence.refresh();
    socket.send(this.newest);
  }
}
