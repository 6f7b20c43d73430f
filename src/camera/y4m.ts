// YUV4MPEG2: one line that gives the format, then frames, each after a line that begins with FRAME.
import { isDeepStrictEqual } from 'node:util';
import { UserError } from '../errors.js';
import type { Frame, PictureSize } from '../vision/index.js';
import { type FrameFormat, FrameReader } from './frame-reader.js';

const Y4M_SIGNATURE = 'YUV4MPEG2';
const FRAME_LINE = 'FRAME\n';
const NEWLINE = 10;
const MAX_LINE_BYTES = 1024;
const MIN_SIDE_PX = 16;
const MAX_SIDE_PX = 4096;

/** The largest picture that is taken, by its count of pixels. */
export type SizeLimit = PictureSize;
/** Room for a phone's photograph. */
export const VIEWING_LIMIT: SizeLimit = { widthPx: MAX_SIDE_PX, heightPx: 3072 };
/** A larger picture could not be searched in time to steer by. */
export const STEERING_LIMIT: SizeLimit = { widthPx: 1920, heightPx: 1080 };

// These differ only in where the chroma is sited, which is within a pixel.
const PIXEL_FORMATS = ['420', '420jpeg', '420mpeg2', '420paldv'];

/** The data itself is wrong, so reading it again would not help. */
export class BadVideo extends UserError {}

export const tooLarge = (name: string, size: string, { widthPx, heightPx }: SizeLimit): BadVideo =>
  new BadVideo(
    `${name} is too large (${size} pixels; the limit is ${widthPx}x${heightPx}): ` +
      'scale it down, as with "ffmpeg -i IN -vf scale=640:-2 OUT".',
  );

function parseHeader(line: string, name: string, limit: SizeLimit): FrameFormat {
  const fields = line.trimEnd().split(' ').slice(1);
  const field = (letter: string) => fields.find((each) => each.startsWith(letter))?.slice(1);
  const [width = '', height = '', pixelFormat = '420'] = [field('W'), field('H'), field('C')];
  if (!/^\d+$/.test(width) || !/^\d+$/.test(height)) {
    throw new BadVideo(`${name} has a damaged header, with no width and height: make it again.`);
  }
  const [widthPx, heightPx] = [Number(width), Number(height)];
  if (Math.max(widthPx, heightPx) > MAX_SIDE_PX || widthPx * heightPx > limit.widthPx * limit.heightPx) {
    throw tooLarge(name, `${widthPx}x${heightPx}`, limit);
  }
  if (Math.min(widthPx, heightPx) < MIN_SIDE_PX) {
    throw new BadVideo(
      `${name} is too small (${widthPx}x${heightPx} pixels): each side needs ${MIN_SIDE_PX} or more.`,
    );
  }
  if (!PIXEL_FORMATS.includes(pixelFormat)) {
    throw new BadVideo(
      `${name} has the pixel format ${pixelFormat.slice(0, 20)}, but twinhelm can only read 8-bit ` +
        '4:2:0: convert it with "ffmpeg -i IN -pix_fmt yuv420p OUT.y4m".',
    );
  }
  const [frames = NaN, seconds = NaN] = (field('F') ?? '').split(':').map(Number);
  const frameHz = frames / seconds;
  return {
    widthPx,
    heightPx,
    fullRange: fields.includes('XCOLORRANGE=FULL'),
    frameHz: frameHz > 0 && frameHz < Infinity ? frameHz : null,
  };
}

/** Takes a stream in pieces of any size. It holds two frames and one line, whatever it is given. */
export class Y4mParser {
  private reader: FrameReader | null = null;
  private state: 'line' | 'frame' | 'lost' | 'doubtful frame' = 'line';
  private line = '';
  private frameCount = 0;

  /** `name` is what messages call the stream. */
  constructor(
    private readonly name: string,
    private readonly limit: SizeLimit,
  ) {}

  get format(): FrameFormat | null {
    return this.reader?.format ?? null;
  }

  /** Each frame that these bytes complete. It stays whole until the next one has been given. */
  *push(chunk: Uint8Array): Generator<Frame> {
    for (let rest = Buffer.from(chunk.buffer, chunk.byteOffset, chunk.length); rest.length > 0;) {
      const { reader, state } = this;
      if (state === 'lost') rest = rest.subarray(this.search(rest));
      else if (state === 'line' || !reader) rest = rest.subarray(this.readLine(rest));
      else {
        rest = rest.subarray(reader.fill(rest));
        if (!reader.isFull) return;
        this.state = 'line';
        if (state === 'doubtful frame') reader.discard();
        else {
          this.frameCount++;
          yield reader.take();
        }
      }
    }
  }

  /** Throws unless the stream has ended after a whole frame. */
  end(): void {
    const { name, frameCount } = this;
    if (this.state !== 'line' || this.line !== '') {
      const where = this.reader ? `in frame ${frameCount + 1}` : 'in its header';
      throw new BadVideo(`${name} is cut short ${where}: copy or record it again.`);
    }
    if (frameCount === 0)
      throw new BadVideo(`${name} is empty, with no frame in it: copy or record it again.`);
  }

  /** Joins a live stream part-way through. Its frames are taken to be of `format` until a header says otherwise. */
  resynchronise(format: FrameFormat | null = this.format): void {
    if (format && format !== this.format) this.reader = new FrameReader(format);
    this.reader?.discard();
    this.state = 'lost';
    this.line = '';
  }

  private search(bytes: Buffer): number {
    // The end of the last piece is kept, since a mark may lie across the two.
    const kept = this.line;
    const text = kept + bytes.toString('latin1');
    const headerAt = text.indexOf(`${Y4M_SIGNATURE} `);
    const frameAt = this.reader ? text.indexOf(FRAME_LINE) : -1;
    if (headerAt >= 0 && (frameAt < 0 || headerAt < frameAt)) {
      this.state = 'line';
      this.line = Y4M_SIGNATURE;
      return headerAt + Y4M_SIGNATURE.length - kept.length;
    }
    if (frameAt < 0) {
      this.line = text.slice(-Y4M_SIGNATURE.length);
      return bytes.length;
    }
    // Pixels can spell FRAME too, so only a second mark, exactly a frame later, is believed.
    this.state = 'doubtful frame';
    this.line = '';
    return frameAt + FRAME_LINE.length - kept.length;
  }

  private readLine(bytes: Buffer): number {
    const part = bytes.subarray(0, MAX_LINE_BYTES + 1 - this.line.length);
    const length = part.indexOf(NEWLINE) + 1 || part.length;
    const line = this.line + part.toString('latin1', 0, length);
    const begins = (mark: string) => mark.startsWith(line.slice(0, mark.length));
    const isHeader = begins(`${Y4M_SIGNATURE} `) || begins(`${Y4M_SIGNATURE}\n`);
    const isFrame = this.reader !== null && (begins(FRAME_LINE) || begins('FRAME '));
    if (line.length > MAX_LINE_BYTES || !(isHeader || isFrame)) {
      throw new BadVideo(
        this.reader
          ? `${this.name} is damaged after frame ${this.frameCount}: make it again, with frames of the size in its header.`
          : `${this.name} is not YUV4MPEG2 video: write it with "ffmpeg -i IN -pix_fmt yuv420p -f yuv4mpegpipe OUT".`,
      );
    }
    this.line = line.endsWith('\n') ? '' : line;
    if (this.line !== '') return length;
    if (isFrame) this.state = 'frame';
    else {
      // Frames that follow a refused header must not be read by the one before it.
      const last = this.reader;
      this.reader = null;
      const format = parseHeader(line, this.name, this.limit);
      this.reader = last && isDeepStrictEqual(format, last.format) ? last : new FrameReader(format);
    }
    return length;
  }
}
