// Picture files that state their true size. Each is the artwork and nothing else.
import { type Artwork, blackPath, formatMm } from './artwork.js';

const PNG_CELL_PX = 100;
const MM_PER_INCH = 25.4;

export function svgOf(artwork: Artwork): Uint8Array {
  const [width, height] = [formatMm(artwork.widthMm), formatMm(artwork.heightMm)];
  return Buffer.from(
    `<svg xmlns="http://www.w3.org/2000/svg" width="${width}mm" height="${height}mm" viewBox="0 0 ${width} ${height}">
  <title>${artwork.title}</title>
  <rect width="${width}" height="${height}" fill="#fff"/>
  <path fill="#000" d="${blackPath(artwork, { ...artwork, leftMm: 0, topMm: 0 })}"/>
</svg>
`,
  );
}

export async function pngOf({ cells, cellMm }: Artwork): Promise<Uint8Array> {
  const { default: sharp } = await import('sharp');
  const raw = { width: cells[0]?.length ?? 0, height: cells.length, channels: 1 } as const;
  return sharp(
    Uint8Array.from(cells.flat(), (white) => (white ? 255 : 0)),
    { raw },
  )
    .resize({ width: raw.width * PNG_CELL_PX, kernel: 'nearest' })
    .withDensity((PNG_CELL_PX * MM_PER_INCH) / cellMm)
    .png()
    .toBuffer();
}
