import { TURN_RAD } from '../../control/math/scalar.js';
import { addScaled3, cross3, length3, scale3, unit3 } from '../../control/math/space.js';
import type { Vec3 } from '../../control/math/vector.js';
import type { Rgb } from './colour.js';
import { shareInside, type Shading, type Sprite } from './sprite.js';

// A guess at a plastic ball under a hazy sun: the sky lights all of it, and the sun one side and a highlight.
const SKY_LIGHT = 0.45;
const SUN_LIGHT = 0.75;
const HIGHLIGHT = 1.5;
const HIGHLIGHT_FROM_COS = 0.96;
const OUTLINE_POINTS = 8;

export class BallSprite implements Sprite {
  readonly outlineM: Vec3[];

  constructor(
    readonly centreM: Vec3,
    readonly reachM: number,
    private readonly colour: Rgb,
    private readonly shading: Shading,
  ) {
    const rangeM = length3(centreM);
    const side = unit3(
      cross3(centreM, Math.abs(centreM.z) < 0.9 * rangeM ? { x: 0, y: 0, z: 1 } : { x: 1, y: 0, z: 0 }),
    );
    const top = unit3(cross3(centreM, side));
    // An octagon round the cone of rays that touch the ball.
    const outM =
      (reachM * rangeM) / Math.sqrt(rangeM ** 2 - reachM ** 2) / Math.cos(Math.PI / OUTLINE_POINTS);
    this.outlineM = Array.from({ length: OUTLINE_POINTS }, (_, point) => {
      const turnRad = (point * TURN_RAD) / OUTLINE_POINTS;
      return addScaled3(addScaled3(centreM, side, outM * Math.cos(turnRad)), top, outM * Math.sin(turnRad));
    });
  }

  shade(rays: Float64Array, count: number, weight: number, light: Float32Array, at: number): void {
    const { blurRad, brightness, sun, skyward, clearanceM } = this.shading;
    // Lengths are in radii of the ball.
    const centre = scale3(this.centreM, 1 / this.reachM);
    const rangeSquared = length3(centre) ** 2;
    const sharpness = 1 / (blurRad * Math.sqrt(rangeSquared - 1));
    const clearance = clearanceM / this.reachM;
    const [red, green, blue] = this.colour;
    for (let ray = 0; ray < count; ray++, at += 4) {
      const left = rays[2 * ray] ?? 0;
      const up = rays[2 * ray + 1] ?? 0;
      const x = 1 / Math.sqrt(1 + left * left + up * up);
      const y = left * x;
      const z = up * x;
      const nearest = x * centre.x + y * centre.y + z * centre.z;
      const missSquared = rangeSquared - nearest * nearest;
      let cover = nearest > 0 ? shareInside((1 - Math.sqrt(Math.abs(missSquared))) * sharpness) : 0;
      if (cover === 0) continue;

      const depth = missSquared < 1 ? Math.sqrt(1 - missSquared) : 0;
      const normalX = x * (nearest - depth) - centre.x;
      const normalY = y * (nearest - depth) - centre.y;
      const normalZ = z * (nearest - depth) - centre.z;
      const height = clearance + normalX * skyward.x + normalY * skyward.y + normalZ * skyward.z;
      cover *= weight * shareInside(height * sharpness);
      const sunCos = normalX * sun.x + normalY * sun.y + normalZ * sun.z;
      const lit = cover * brightness * (SKY_LIGHT + (sunCos > 0 ? SUN_LIGHT * sunCos : 0));
      const mirrorCos = x * sun.x + y * sun.y + z * sun.z + 2 * depth * sunCos;
      const shine =
        mirrorCos > HIGHLIGHT_FROM_COS ? (mirrorCos - HIGHLIGHT_FROM_COS) / (1 - HIGHLIGHT_FROM_COS) : 0;
      const white = cover * brightness * HIGHLIGHT * shine * shine;
      light[at] = (light[at] ?? 0) + red * lit + white;
      light[at + 1] = (light[at + 1] ?? 0) + green * lit + white;
      light[at + 2] = (light[at + 2] ?? 0) + blue * lit + white;
      light[at + 3] = (light[at + 3] ?? 0) + cover;
    }
  }
}
