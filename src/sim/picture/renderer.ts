import { clamp } from '../../control/math/scalar.js';
import { addScaled3, length3, unit3 } from '../../control/math/space.js';
import type { Vec3 } from '../../control/math/vector.js';
import type { Frame } from '../../vision/index.js';
import type { Random } from '../random.js';
import { Backdrop } from './backdrop.js';
import { BallSprite } from './ball-sprite.js';
import { BoardSprite } from './board-sprite.js';
import { Compositor, type Patch } from './compositor.js';
import { Projection, type Optics } from './projection.js';
import { inLensAxes, type Scene, type Thing } from './scene.js';
import { BLUR_REACH, type Sprite } from './sprite.js';

// A guess at a small fixed lens: 0.7 px of blur. A pixel's own width adds a variance of 1/12.
const BLUR_PX = Math.sqrt(0.7 ** 2 + 1 / 12);
const REFLECTION_BLUR_PX = 1.3;
const SUN = unit3({ x: -0.5, y: 0.6, z: 0.62 });
// Fresnel's equations give water this reflectance at about 10 degrees above the surface.
const REFLECTANCE = 0.35;
// Ripples move each row of a reflection sideways by up to this share of its distance below the reflection's top.
const RIPPLE_SHARE = 0.06;
const MAX_SMEAR_STEPS = 12;
const SPARE_BYTES = 4;

/** Draws scenes as a camera would send them. */
export class Renderer {
  private readonly projection: Projection;
  private readonly compositor: Compositor;
  private readonly frame: Frame;
  private backdrop: Backdrop | undefined;

  constructor(
    optics: Optics,
    private readonly random: Random,
  ) {
    const { widthPx, heightPx } = optics;
    const plane = (bytes: number) => new Uint8Array(bytes + SPARE_BYTES).subarray(0, bytes);
    const pixels = widthPx * heightPx;
    this.frame = {
      widthPx,
      heightPx,
      y: plane(pixels),
      u: plane(pixels / 4),
      v: plane(pixels / 4),
      fullRange: true,
    };
    this.projection = new Projection(optics);
    this.compositor = new Compositor(this.projection, this.frame, random);
  }

  /** The picture taken between two moments. The next call draws over it. All scenes must be of one place. */
  draw(opened: Scene, closed = opened): Frame {
    this.backdrop ??= new Backdrop(this.projection, opened.place);
    this.backdrop.draw(opened, this.frame, this.random);
    if (opened.place === 'pond') for (const thing of opened.things) this.drawReflection(thing, opened);
    for (const thing of opened.things) this.drawThing(thing, opened, closed);
    return this.frame;
  }

  private drawThing(thing: Thing, opened: Scene, closed: Scene): void {
    const sprite = this.spriteOf(thing, opened, false);
    if (!sprite) return;
    const later = closed.things.find(({ key }) => key === thing.key);
    const laterM = later ? centreOf(later, closed, false) : sprite.centreM;
    const from = this.projection.pixelOf(sprite.centreM);
    const to = sprite.centreM.x > 0 && laterM.x > 0 ? this.projection.pixelOf(laterM) : from;
    const smearPx = Math.hypot(to.xPx - from.xPx, to.yPx - from.yPx);
    // Copies that are closer together than twice the blur merge into an even smear.
    const steps = clamp(Math.ceil(smearPx / (2 * BLUR_PX)), 1, MAX_SMEAR_STEPS);
    const shifts = Array.from({ length: steps }, (_, step) => ({
      xPx: ((to.xPx - from.xPx) * (step + 0.5)) / steps,
      yPx: ((to.yPx - from.yPx) * (step + 0.5)) / steps,
    }));
    this.compositor.draw(sprite, this.patchOf(sprite, BLUR_REACH * BLUR_PX + smearPx, 0), shifts);
  }

  private drawReflection(thing: Thing, scene: Scene): void {
    const sprite = this.spriteOf(thing, scene, true);
    if (!sprite) return;
    const patch = this.patchOf(sprite, BLUR_REACH * REFLECTION_BLUR_PX, RIPPLE_SHARE);
    const { heightPx, focalPx } = this.projection.optics;
    this.compositor.drawReflection(sprite, patch, REFLECTANCE, (row) => {
      const phaseRad = (90 * (row - heightPx / 2)) / focalPx - 5 * scene.timeS;
      const ripple = 0.7 * Math.sin(phaseRad) + 0.3 * Math.sin(2.7 * phaseRad + scene.timeS);
      return RIPPLE_SHARE * (row - patch.top) * ripple;
    });
  }

  /** Null if none of it can be in the picture. */
  private spriteOf(thing: Thing, scene: Scene, reflected: boolean): Sprite | null {
    const { optics, halfDiagonalRad } = this.projection;
    const turned = (v: Vec3) => inLensAxes(scene.viewpoint, reflected ? { ...v, z: -v.z } : v);
    const centreM = centreOf(thing, scene, reflected);
    const shading = {
      blurRad: (reflected ? REFLECTION_BLUR_PX : BLUR_PX) / optics.focalPx,
      brightness: scene.light,
      sun: turned(SUN),
      skyward: turned({ x: 0, y: 0, z: 1 }),
      clearanceM: thing.centreM.z - thing.surfaceM,
    };
    const sprite =
      thing.kind === 'ball'
        ? new BallSprite(centreM, thing.radiusM, thing.colour, shading)
        : new BoardSprite(centreM, turned(thing.acrossM), turned(thing.downM), thing.cells, shading);
    const rangeM = length3(centreM);
    // From inside the thing's reach this is NaN, and it is not drawn.
    const nearestRad = Math.acos(centreM.x / rangeM) - Math.asin(sprite.reachM / rangeM);
    return nearestRad < halfDiagonalRad ? sprite : null;
  }

  private patchOf({ outlineM }: Sprite, marginPx: number, swayShare: number): Patch {
    const { widthPx, heightPx } = this.projection.optics;
    if (outlineM.some(({ x }) => x <= 0)) return { left: 0, top: 0, right: widthPx, bottom: heightPx };
    const pixels = outlineM.map((pointM) => this.projection.pixelOf(pointM));
    const span = (values: number[], padPx: number, sizePx: number) =>
      [
        clamp(2 * Math.floor((Math.min(...values) - padPx) / 2), 0, sizePx),
        clamp(2 * Math.ceil((Math.max(...values) + padPx) / 2), 0, sizePx),
      ] as const;
    const [top, bottom] = span(
      pixels.map(({ yPx }) => yPx),
      marginPx,
      heightPx,
    );
    const [left, right] = span(
      pixels.map(({ xPx }) => xPx),
      marginPx + swayShare * (bottom - top),
      widthPx,
    );
    return { left, top, right, bottom };
  }
}

/** From the lens, in its axes. */
function centreOf({ centreM, surfaceM }: Thing, { viewpoint }: Scene, reflected: boolean): Vec3 {
  const seenM = reflected ? { ...centreM, z: 2 * surfaceM - centreM.z } : centreM;
  return inLensAxes(viewpoint, addScaled3(seenM, viewpoint.atM, -1));
}
