import { toRad } from '../../control/math/scalar.js';
import { rotate } from '../../control/math/vector.js';
import { DelayLine } from './delay-line.js';
import type { SimSensorParts } from './parts.js';
import { JUMP_TIMING, Spells } from './spells.js';
import type { ObjectInView } from './truth.js';

const NO_JUMP = { share: 0, rangeFactor: 1 };

/** What lies before a camera, as its lies make it look. */
export class CameraLies {
  private readonly late = new DelayLine<readonly ObjectInView[]>();
  private readonly jumps: Spells<typeof NO_JUMP>;

  /** A camera that works out its own ranges scales those. One that reports blobs scales their size. */
  constructor(
    private readonly parts: SimSensorParts,
    private readonly reportsRange: boolean,
  ) {
    this.jumps = new Spells(parts.random.fork('lies'), JUMP_TIMING, (random) => ({
      share: (random.chance(0.5) ? 1 : -1) * random.between(0.7, 1.3),
      rangeFactor: 2 ** random.between(-1, 1),
    }));
  }

  /** How far to the left every marker seems to be just now, and how many times as far away. */
  errors(): { turnRad: number; rangeFactor: number } {
    const { clock, lies } = this.parts;
    const jumpDeg = lies.get('camera-jumping');
    const jump = jumpDeg === undefined ? NO_JUMP : (this.jumps.at(clock.nowS()) ?? NO_JUMP);
    const turnRad = toRad((lies.get('camera-turned') ?? 0) + jump.share * (jumpDeg ?? 0));
    const rangeFactor = jump.rangeFactor * (this.reportsRange ? 1 : (lies.get('camera-scaled') ?? 1));
    return { turnRad, rangeFactor };
  }

  view(): readonly ObjectInView[] {
    const { clock, truth, lies } = this.parts;
    const objects = this.late.pass(truth.view(), clock.nowS(), lies.get('camera-late'));
    if (lies.size === 0) return objects;

    const { turnRad, rangeFactor } = this.errors();
    return objects.map((object) => {
      const { x, y } = rotate(object.offsetM, turnRad);
      const offsetM = { x, y: lies.has('camera-mirrored') ? -y : y, z: object.offsetM.z };
      return { ...object, offsetM, sizeM: object.sizeM / rangeFactor };
    });
  }
}
