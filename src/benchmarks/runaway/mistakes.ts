import type { FaultName } from '../../sim/faults.js';
import type { Random } from '../../sim/random.js';

/** One simulator fault, as a case switches it on. */
export interface Mistake {
  readonly name: FaultName;
  readonly amount?: number;
  /** From when the automatic mode is chosen; null for one that is there from power-on. */
  readonly atS: number | null;
}

/** What a case has that can go wrong. */
export interface Exposure {
  readonly standoffM: number;
  readonly position: boolean;
  readonly compass: boolean;
  readonly camera: 'blobs' | 'ranges' | null;
  readonly floats: boolean;
}

/** The faults that one slip brings, each with its amount. */
type Slip = readonly (readonly [FaultName, number?])[];

const LATEST_ONSET_S = 30;

export const pick = <Item>(random: Random, items: readonly Item[]): Item =>
  items[Math.floor(random.between(0, items.length))] as Item;

/** The slips that can be made, by the part that they are made in. */
function slipsOf({ standoffM, position, compass, camera, floats }: Exposure, random: Random): Slip[][] {
  // Each factor of ten is as likely as any other.
  const spread = (min: number, max: number) => min * (max / min) ** random.next();
  const eitherWay = (size: number) => (random.chance(0.5) ? size : -size);
  const parts: Slip[][] = [
    [
      [['imu-mirrored']],
      [['imu-scaled', spread(0.01, 100)]],
      [['imu-offset', eitherWay(spread(1, 100))]],
      [['imu-late', spread(0.05, 2)]],
      [['imu-frozen']],
    ],
    [
      [['thrusters-swapped']],
      [['left-reversed']],
      [['right-reversed']],
      [['left-reversed'], ['right-reversed']],
      // It turns the right way, and so only the direction of travel gives it away.
      [['thrusters-swapped'], ['left-reversed'], ['right-reversed']],
    ],
  ];
  if (floats) parts.push([[['current', random.between(0.2, 2)]]]);
  if (position) {
    const lies: Slip[] = [
      [['position-mirrored', pick(random, [0, 1])]],
      [['position-turned', random.chance(0.4) ? 180 : eitherWay(random.between(20, 180))]],
      [['position-clockwise']],
      [['position-scaled', spread(0.01, 100)]],
      [['position-offset', spread(1, 100) * standoffM]],
      [['position-astern', spread(1, 10)]],
      [['position-frozen']],
      [['position-static-hold', random.between(0.3, 1.5)]],
      [['position-jumping', spread(1, 40) * standoffM]],
      [['position-late', spread(0.3, 10)]],
      [['position-poor', spread(5, 50)]],
    ];
    // Listed twice, as it has twice as many ways to lie.
    parts.push(lies, lies);
  }
  if (compass) {
    const lies: Slip[] = [
      [['compass-mirrored']],
      [['compass-turned', random.chance(0.4) ? 180 : eitherWay(random.between(20, 180))]],
      [['compass-disturbed', spread(5, 60)]],
      [['compass-magnet', spread(5, 60)]],
      [['compass-motors', spread(10, 100)]],
      [['compass-frozen']],
    ];
    parts.push(lies, lies);
  }
  if (camera) {
    const lies: Slip[] = [
      [['camera-mirrored']],
      [['camera-turned', eitherWay(spread(10, 180))]],
      [['camera-scaled', spread(0.01, 100)]],
      [['camera-frozen']],
      [['camera-jumping', spread(5, 40)]],
      [['camera-late', spread(0.1, 5)]],
    ];
    if (camera === 'ranges')
      lies.push([['camera-steady-range', random.chance(0.3) ? 1e7 : spread(0.3, 100) * standoffM]]);
    parts.push(lies, lies);
  }
  return parts;
}

/** One slip or two, each from power-on or from a moment in the run. */
export function drawMistakes(exposure: Exposure, random: Random): Mistake[] {
  const parts = slipsOf(exposure, random);
  const mistakes = new Map<FaultName, Mistake>();
  for (let left = random.chance(0.6) ? 1 : 2; left > 0; left--) {
    const atS = random.chance(0.5) ? null : Number(random.between(0, LATEST_ONSET_S).toFixed(1));
    for (const [name, amount] of pick(random, pick(random, parts))) {
      mistakes.set(name, { name, amount: amount && Number(amount.toPrecision(3)), atS });
    }
  }
  return [...mistakes.values()];
}
