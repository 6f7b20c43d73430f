// What reading a clip and reading a webcam share: ffmpeg turns either into YUV4MPEG2.

const MAX_DETAIL_LENGTH = 160;

/** `filters` come before the change of pixel format. */
export const ffmpegArgs = (input: readonly string[], filters: readonly string[] = []): string[] => [
  ...['-hide_banner', '-nostdin', '-nostats', '-loglevel', 'level+info'],
  // Each further thread holds a frame back.
  ...['-threads', '1', '-filter_threads', '1', ...input],
  // Frames are numbered afresh, so that none is dropped or repeated to fit a rate. A JPEG keeps its full range.
  ...['-map', '0:v:0', '-vf', [...filters, 'setpts=N/TB', 'format=yuv420p|yuvj420p'].join(',')],
  ...['-fps_mode', 'passthrough', '-threads', '1', '-f', 'yuv4mpegpipe', '-flush_packets', '1', 'pipe:1'],
];

/** What a line of ffmpeg's log says went wrong; null for any other line. */
export function complaintIn(line: string): string | null {
  const [, level, text = ''] = /\[(warning|error|fatal|panic)\] (.*)/.exec(line) ?? [];
  // A file that ends early earns only a warning in some containers.
  const counts =
    level === 'warning' ? /corrupt|truncat|premature|EOI missing/i.test(text) : level !== undefined;
  // Many phones' photographs carry notes that ffmpeg cannot read, beside a sound picture.
  return counts && !/APP fields|TIFF header|EXIF/i.test(text)
    ? text.trim().slice(-MAX_DETAIL_LENGTH).replace(/\.$/, '')
    : null;
}
