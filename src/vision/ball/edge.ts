// Where the ball's colour ends, on a short line across its outline.
import { type Frame, levelAt, lumaOf, type Pixel, type Plane } from '../frame.js';
import { chromaOf, rgbOf, saturationOf, type Yuv } from './colour.js';

const SAMPLES = 11;
// Each sample is the mean of two, this far to either side of the line.
const ASIDE_PX = 0.8;
const MIN_DROP = 2;
// Keeps a black background's saturation from being all noise.
const DARK = 12;

/** How strongly each sample has the ball's hue, and how bright it is. */
class Profile {
  readonly strengths = new Float64Array(SAMPLES);
  readonly brightness = new Float64Array(SAMPLES);
  readonly drops = new Float64Array(SAMPLES - 1);

  /** From each sample to the next. A background of a like hue is taken out, however its brightness varies. */
  findDrops(maxSaturation: number, dark: number): void {
    const { strengths, brightness, drops } = this;
    const outside = (values: Float64Array) => (values[SAMPLES - 1] ?? 0) + (values[SAMPLES - 2] ?? 0);
    const saturation = Math.min(
      maxSaturation,
      Math.max(0, outside(strengths) / (outside(brightness) + dark)),
    );
    for (let step = 0; step < drops.length; step++) {
      const darkening = (brightness[step] ?? 0) - (brightness[step + 1] ?? 0);
      drops[step] = (strengths[step] ?? 0) - (strengths[step + 1] ?? 0) - saturation * darkening;
    }
  }

  steepest(from: number, to: number): number {
    const { drops } = this;
    let peak = Math.max(0, from);
    for (let step = peak; step <= to && step < drops.length; step++) {
      if ((drops[step] ?? 0) > (drops[peak] ?? 0)) peak = step;
    }
    return peak;
  }

  /** The middle of a fall, in samples, without its tails: shading fades the colour all the way across the ball. */
  middleOfFall(peak: number): number {
    const { drops } = this;
    const floor = 0.3 * (drops[peak] ?? 0);
    let step = peak;
    while (step > 0 && (drops[step - 1] ?? 0) > floor) step--;
    let sum = 0;
    let moment = 0;
    for (; step < drops.length && (drops[step] ?? 0) > floor; step++) {
      sum += (drops[step] ?? 0) - floor;
      moment += ((drops[step] ?? 0) - floor) * (step + 0.5);
    }
    return sum > 0 ? moment / sum : peak + 0.5;
  }
}

const encoded = new Profile();
const linear = new Profile();

export class EdgeFinder {
  private readonly y: Plane;
  private readonly u: Plane;
  private readonly v: Plane;
  /** The ball's red, green and blue in linear light, less their mean. */
  private readonly tint: Float64Array;

  constructor(
    private readonly frame: Frame,
    private readonly colour: Yuv,
  ) {
    const [widthPx, heightPx] = [(frame.widthPx + 1) >> 1, (frame.heightPx + 1) >> 1];
    this.y = lumaOf(frame);
    this.u = { widthPx, heightPx, data: frame.u };
    this.v = { widthPx, heightPx, data: frame.v };
    const light = rgbOf(colour).map((level) => level * level);
    const mean = light.reduce((sum, part) => sum + part) / 3;
    this.tint = Float64Array.from(light, (part) => part / mean - 1);
  }

  /** It is 'beyond' if the colour does not end on this line, and null if the colour is not on it. */
  find(inner: Pixel, outer: Pixel): Pixel | 'beyond' | null {
    const stepX = (outer.xPx - inner.xPx) / (SAMPLES - 1);
    const stepY = (outer.yPx - inner.yPx) / (SAMPLES - 1);
    const strongest = this.sample(inner, stepX, stepY);
    const [chroma, saturation] = [chromaOf(this.colour), Math.min(1, saturationOf(this.colour))];
    if (strongest < 0.15 * chroma) return null;
    const last = encoded.strengths[SAMPLES - 1] ?? 0;
    if (
      last >
      Math.max(0.8 * strongest, 0.4 * chroma, 0.75 * saturation * (encoded.brightness[SAMPLES - 1] ?? 0))
    ) {
      return 'beyond';
    }
    encoded.findDrops(0.7 * saturation, 2 * DARK);
    const peak = encoded.steepest(0, SAMPLES);
    if ((encoded.drops[peak] ?? 0) < MIN_DROP) return null;
    // The encoded levels show an edge in shade as well as one in sun. But a lens mixes light, so by them a bright
    // background would eat into the ball, and the edge is placed in linear light.
    linear.findDrops(Infinity, 6 * DARK * DARK);
    const steps = linear.middleOfFall(linear.steepest(peak - 1, peak + 1));
    return { xPx: inner.xPx + stepX * steps, yPx: inner.yPx + stepY * steps };
  }

  /** Fills both profiles, and returns the greatest encoded strength. */
  private sample(from: Pixel, stepX: number, stepY: number): number {
    const { y, u, v, colour, tint } = this;
    const { fullRange } = this.frame;
    const chroma = chromaOf(colour);
    const chromaGain = fullRange ? 1 : 255 / 224;
    const aside = ASIDE_PX / Math.sqrt(stepX * stepX + stepY * stepY);
    const [asideX, asideY] = [aside * stepY, -aside * stepX];
    let strongest = 0;
    for (let step = 0; step < SAMPLES; step++) {
      const x = from.xPx + step * stepX;
      const down = from.yPx + step * stepY;
      const leftX = (x + asideX) / 2;
      const leftY = (down + asideY) / 2;
      const rightX = (x - asideX) / 2;
      const rightY = (down - asideY) / 2;
      const blueness = chromaGain * ((levelAt(u, leftX, leftY) + levelAt(u, rightX, rightY)) / 2 - 128);
      const redness = chromaGain * ((levelAt(v, leftX, leftY) + levelAt(v, rightX, rightY)) / 2 - 128);
      // Two samples along the line blur the luma about as much as the half-size chroma is blurred.
      const stored = (levelAt(y, x + asideY, down - asideX) + levelAt(y, x - asideY, down + asideX)) / 2;
      const luma = fullRange ? stored : ((stored - 16) * 255) / 219;
      const strength = (blueness * colour.u + redness * colour.v) / chroma;
      strongest = Math.max(strongest, strength);
      encoded.strengths[step] = strength;
      encoded.brightness[step] = luma;
      // A square is near enough to a camera's gamma.
      const red = Math.max(0, luma + 1.402 * redness) ** 2;
      const green = Math.max(0, luma - 0.344 * blueness - 0.714 * redness) ** 2;
      const blue = Math.max(0, luma + 1.772 * blueness) ** 2;
      linear.strengths[step] = red * (tint[0] ?? 0) + green * (tint[1] ?? 0) + blue * (tint[2] ?? 0);
      linear.brightness[step] = red + green + blue;
    }
    return strongest;
  }
}
