import { clamp, TURN_RAD, wrapAngle } from '../../control/math/scalar.js';
import { addScaled3, scale3 } from '../../control/math/space.js';
import type { Random } from '../random.js';
import { noiseStart, sensorNoise } from './noise.js';
import { HEADROOM, panoramaOf, ROW_PADDING, type Panorama } from './panorama.js';
import type { Projection } from './projection.js';
import type { Scene } from './scene.js';
import { nearestSolid } from './skyline.js';

/** The planes of a 4:2:0 picture. Each has four bytes to spare after its end. */
export interface Planes {
  readonly y: Uint8Array;
  readonly u: Uint8Array;
  readonly v: Uint8Array;
}

/** The lens is followed exactly at the corners of squares of this size, and by straight lines between them. */
const SQUARE_PX = 32;
// Places in the panorama are whole numbers of 1/256 pixel.
const FRACTION_BITS = 8;
const ONE = 1 << FRACTION_BITS;
const FOUR_BYTES = 0x01010101;
// The world gives walls no height, so this is only for the picture.
const SOLID_HEIGHT_M = 0.6;
const SOLID_CHROMA = { u: 122, v: 132 };

/** One plane of the picture and of the panorama. `shift` is 1 for a plane of half the size. */
interface Layer {
  readonly to: Uint8Array;
  readonly from: DataView;
  readonly shift: 0 | 1;
  /** Null takes each solid's own luma. */
  readonly solidLevel: number | null;
}

/**
 * Fills a picture with the surroundings and with noise. This is most of the pixels and matters least to a detector,
 * so they are copied from a panorama four at a time, and are neither smeared nor moved by the craft's travel.
 */
export class Backdrop {
  private readonly panorama: Panorama;
  private readonly noise = new DataView(sensorNoise().buffer);
  private readonly pxPerRad: number;
  private readonly corners: { readonly columns: number; readonly x: Int32Array; readonly y: Int32Array };
  /** For each row of the panorama, how far the ripples have moved it sideways. */
  private readonly sway: Int32Array;
  /** For each four columns of the panorama, the first and last rows that a solid covers, and its luma. */
  private readonly solids: Int32Array;

  constructor(
    private readonly projection: Projection,
    place: Scene['place'],
  ) {
    const { widthPx, heightPx, focalPx } = projection.optics;
    this.panorama = panoramaOf(place, focalPx > 400 ? 2048 : 1024);
    // A whole number of panoramas goes round the horizon, at close to the picture's own scale.
    const repeats = Math.max(1, Math.round((TURN_RAD * focalPx) / this.panorama.widthPx));
    this.pxPerRad = (repeats * this.panorama.widthPx) / TURN_RAD;
    const columns = Math.ceil(widthPx / SQUARE_PX) + 1;
    const count = columns * (Math.ceil(heightPx / SQUARE_PX) + 1);
    this.corners = { columns, x: new Int32Array(count), y: new Int32Array(count) };
    this.sway = new Int32Array(this.panorama.heightPx);
    this.solids = new Int32Array((3 * repeats * this.panorama.widthPx) / 4);
  }

  draw(scene: Scene, planes: Planes, random: Random): void {
    const { panorama } = this;
    this.placeCorners(scene);
    if (scene.place === 'pond') this.ripple(scene.timeS);
    const hasSolids = scene.solids.length > 0;
    if (hasSolids) this.placeSolids(scene);
    const layers: Layer[] = [
      { to: planes.y, from: panorama.y, shift: 0, solidLevel: null },
      { to: planes.u, from: panorama.u, shift: 1, solidLevel: SOLID_CHROMA.u },
      { to: planes.v, from: panorama.v, shift: 1, solidLevel: SOLID_CHROMA.v },
    ];
    for (const layer of layers) this.fill(layer, hasSolids, random);
  }

  private placeCorners({ viewpoint: { ahead, left, up }, place }: Scene): void {
    const { corners, pxPerRad, panorama } = this;
    const middleRad = Math.atan2(ahead.y, ahead.x);
    for (let at = 0; at < corners.x.length; at++) {
      const xPx = (at % corners.columns) * SQUARE_PX;
      const yPx = Math.floor(at / corners.columns) * SQUARE_PX;
      if (place === 'floor') {
        corners.x[at] = xPx * ONE;
        corners.y[at] = (yPx + panorama.heightPx / 4) * ONE;
        continue;
      }
      const ray = this.projection.rayAt(xPx, yPx);
      const way = addScaled3(addScaled3(scale3(ahead, ray.x), left, ray.y), up, ray.z);
      const azimuthRad = middleRad + wrapAngle(Math.atan2(way.y, way.x) - middleRad);
      const elevationRad = Math.atan2(way.z, Math.sqrt(way.x * way.x + way.y * way.y));
      // Azimuth grows to the left and columns to the right. The whole turn keeps the column above zero.
      corners.x[at] = (TURN_RAD - azimuthRad) * pxPerRad * ONE;
      corners.y[at] = (panorama.heightPx / 2 - elevationRad * pxPerRad) * ONE;
    }
  }

  private ripple(timeS: number): void {
    const { sway, pxPerRad } = this;
    const horizon = sway.length / 2;
    for (let row = horizon; row < sway.length; row++) {
      const nearRad = (row - horizon) / pxPerRad;
      sway[row] = pxPerRad * 0.08 * nearRad * Math.sin(40 * Math.sqrt(nearRad) - 2.5 * timeS);
    }
  }

  private placeSolids({ solids, viewpoint: { atM, ahead } }: Scene): void {
    const { pxPerRad } = this;
    const rowOf = (heightM: number, rangeM: number) =>
      this.panorama.heightPx / 2 - Math.atan2(heightM - atM.z, rangeM) * pxPerRad;
    const middleRad = Math.atan2(ahead.y, ahead.x);
    // A tilted camera sees more of the horizon than a level one.
    const reachRad = 1.5 * this.projection.halfDiagonalRad;
    for (let at = 0; at < this.solids.length; at += 3) {
      const azimuthRad = -((4 * at) / 3 + 2) / pxPerRad;
      const inView = Math.abs(wrapAngle(azimuthRad - middleRad)) < reachRad;
      const solid = inView ? nearestSolid(solids, atM, azimuthRad) : null;
      this.solids[at] = solid ? rowOf(SOLID_HEIGHT_M, solid.rangeM) : 1;
      this.solids[at + 1] = solid ? rowOf(0, solid.rangeM) : 0;
      this.solids[at + 2] = solid?.luma ?? 0;
    }
  }

  private fill({ to, from, shift, solidLevel }: Layer, hasSolids: boolean, random: Random): void {
    const { corners, sway, solids, panorama, noise } = this;
    const widthPx = this.projection.optics.widthPx >> shift;
    const heightPx = this.projection.optics.heightPx >> shift;
    const squarePx = SQUARE_PX >> shift;
    const words = squarePx / 4;
    const stride = (panorama.widthPx >> shift) + ROW_PADDING;
    const columnMask = panorama.widthPx - 1;
    const lastRow = panorama.heightPx - 1;
    const solidCount = solids.length / 3;
    const out = new DataView(to.buffer, to.byteOffset);
    for (let row = 0; row < heightPx; row++) {
      const share = ((row % squarePx) + 0.5) / squarePx;
      let corner = Math.floor(row / squarePx) * corners.columns;
      let nextX = between(corners.x, corner, corners.columns, share);
      let nextY = between(corners.y, corner, corners.columns, share);
      let at = row * widthPx;
      const rowEnd = at + widthPx;
      const noiseOffset = noiseStart(random) - at;
      while (at < rowEnd) {
        let x = nextX;
        let y = nextY;
        nextX = between(corners.x, ++corner, corners.columns, share);
        nextY = between(corners.y, corner, corners.columns, share);
        const stepX = ((nextX - x) / words) | 0;
        const stepY = ((nextY - y) / words) | 0;
        for (const end = Math.min(rowEnd, at + squarePx); at < end; at += 4, x += stepX, y += stepY) {
          const fromRow = clamp(y >> FRACTION_BITS, 0, lastRow);
          const column = ((x >> FRACTION_BITS) + (sway[fromRow] ?? 0)) & columnMask;
          let word = from.getInt32((fromRow >> shift) * stride + (column >> shift), true);
          if (hasSolids) {
            const solid = 3 * ((x >> (FRACTION_BITS + 2)) % solidCount);
            if (fromRow >= (solids[solid] ?? 1) && fromRow <= (solids[solid + 1] ?? 0)) {
              word = Math.imul((solidLevel ?? solids[solid + 2] ?? 0) - HEADROOM, FOUR_BYTES);
            }
          }
          out.setInt32(at, (word + noise.getInt32(noiseOffset + at, true)) | 0, true);
        }
      }
    }
  }
}

/** This share of the way from one corner to the one below it. */
function between(values: Int32Array, at: number, columns: number, share: number): number {
  const above = values[at] ?? 0;
  return (above + ((values[at + columns] ?? 0) - above) * share) | 0;
}
