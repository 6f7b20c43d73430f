import sharp from 'sharp';
import type { Preview } from '../../hardware/camera.js';
import { LENGTH_BYTES, type Caption } from './messages.js';

const QUALITY = 70;

// No picture is seen twice, and the other cores belong to the control loop and the detector.
sharp.cache(false);
sharp.concurrency(1);

let rgb = new Uint8ClampedArray(0);

/** By BT.601. The next call writes over the result. */
function rgbOf({ widthPx, heightPx, y, u, v, fullRange }: Preview['picture']): Uint8ClampedArray {
  if (rgb.length !== 3 * widthPx * heightPx) rgb = new Uint8ClampedArray(3 * widthPx * heightPx);
  const [black, lumaGain, chromaGain] = fullRange ? [0, 1, 1] : [16, 255 / 219, 255 / 224];
  for (let row = 0, at = 0; row < heightPx; row++) {
    const chromaRow = (row >> 1) * ((widthPx + 1) >> 1);
    for (let column = 0; column < widthPx; column++, at++) {
      const luma = ((y[at] ?? 0) - black) * lumaGain;
      const blue = ((u[chromaRow + (column >> 1)] ?? 0) - 128) * chromaGain;
      const red = ((v[chromaRow + (column >> 1)] ?? 0) - 128) * chromaGain;
      rgb[3 * at] = luma + 1.402 * red;
      rgb[3 * at + 1] = luma - 0.344 * blue - 0.714 * red;
      rgb[3 * at + 2] = luma + 1.772 * blue;
    }
  }
  return rgb;
}

const shareOf = (px: number, sizePx: number): number => Math.round((px / sizePx) * 1e4) / 1e4;

/** A preview as the page is sent it. Wait for one before starting the next. */
export async function encodePreview({ picture, markers, widthPx, heightPx }: Preview): Promise<Buffer> {
  const caption: Caption = {
    markers: markers.map(({ id, rangeM, outline }) => ({
      id,
      rangeM,
      outline: outline.map(({ xPx, yPx }) => [shareOf(xPx, widthPx), shareOf(yPx, heightPx)]),
    })),
  };
  const text = Buffer.from(JSON.stringify(caption));
  const length = Buffer.alloc(LENGTH_BYTES);
  length.writeUInt32BE(text.length);
  const raw = { width: picture.widthPx, height: picture.heightPx, channels: 3 } as const;
  return Buffer.concat([
    length,
    text,
    await sharp(rgbOf(picture), { raw }).jpeg({ quality: QUALITY }).toBuffer(),
  ]);
}
