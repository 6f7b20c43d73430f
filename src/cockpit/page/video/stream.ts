import { DRAWN, LENGTH_BYTES, VIDEO_PATH, type Caption } from '../../video/messages.js';

const RETRY_MS = 1000;
/** A connection can die without closing, and a new one costs little. */
const SILENT_MS = 5000;

/** The video's own socket. It asks for each picture only once the last has been drawn. */
export class VideoStream {
  /** Why the server turned this page away, if it did. */
  refusal: string | null = null;
  private socket: WebSocket | null = null;
  private heardAtMs = -Infinity;
  private drawing = Promise.resolve();

  constructor(private readonly draw: (picture: ImageBitmap, caption: Caption) => void) {}

  /** Call this often: it also replaces a broken connection. */
  want(wanted: boolean): void {
    const patienceMs = this.socket?.readyState === WebSocket.CLOSED ? RETRY_MS : SILENT_MS;
    if (!wanted || performance.now() - this.heardAtMs > patienceMs) {
      this.socket?.close();
      this.socket = null;
    }
    if (wanted) this.socket ??= this.connect();
  }

  private connect(): WebSocket {
    const socket = new WebSocket(`ws://${location.host}${VIDEO_PATH}${location.search}`);
    socket.binaryType = 'arraybuffer';
    this.heardAtMs = performance.now();
    socket.addEventListener('close', ({ reason }) => (this.refusal = reason || null));
    socket.addEventListener('message', ({ data }: MessageEvent<ArrayBuffer>) => {
      this.heardAtMs = performance.now();
      this.refusal = null;
      // One at a time, so that they are drawn in order.
      this.drawing = this.drawing.then(() => this.take(data, socket)).catch(reportError);
    });
    return socket;
  }

  private async take(data: ArrayBuffer, socket: WebSocket): Promise<void> {
    const jpegAt = LENGTH_BYTES + new DataView(data).getUint32(0);
    const caption = JSON.parse(new TextDecoder().decode(data.slice(LENGTH_BYTES, jpegAt))) as Caption;
    const picture = await createImageBitmap(new Blob([data.slice(jpegAt)], { type: 'image/jpeg' }));
    this.draw(picture, caption);
    picture.close();
    if (socket.readyState === WebSocket.OPEN) socket.send(DRAWN);
  }
}
