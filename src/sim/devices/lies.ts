/** A way in which a sensor gives well-formed readings that are wrong. */
export interface Lie {
  readonly label: string;
  /** The amount when none is given. */
  readonly usual: number;
  readonly range: readonly [number, number];
}

const lie = (label: string, usual = 0, range: Lie['range'] = [0, 100]): Lie => ({ label, usual, range });

const DEGREES = [-360, 360] as const;
const FACTOR = [0.001, 1000] as const;
const METRES = [0, 100_000] as const;
const SECONDS = [0, 60] as const;
const MICROTESLA = [0, 10_000] as const;
const SHARE = [0, 1] as const;
const FEET_PER_METRE = 3.28;

export const LIES = {
  'imu-mirrored': lie('Gyro: left and right swapped'),
  'imu-scaled': lie('Gyro: wrong scale', 2, FACTOR),
  'imu-offset': lie('Gyro: reads a turn that is not there', 10, [-2000, 2000]),
  'imu-late': lie('Gyro: late', 0.2, SECONDS),
  'camera-mirrored': lie('Camera: picture mirrored'),
  'camera-turned': lie('Camera: mounted askew', 20, DEGREES),
  'camera-scaled': lie('Camera: wrong range scale', FEET_PER_METRE, FACTOR),
  'camera-frozen': lie('Camera: repeats its last picture'),
  'camera-steady-range': lie('Camera: range never changes', 1e7, [0.001, 1e7]),
  'camera-jumping': lie('Camera: markers jump about', 15, DEGREES),
  'camera-late': lie('Camera: later than it says', 0.5, SECONDS),
  'camera-hidden-left': lie('Camera: markers partly hidden from the left', 0.4, SHARE),
  'camera-hidden-right': lie('Camera: markers partly hidden from the right', 0.4, SHARE),
  'camera-hidden-above': lie('Camera: markers partly hidden from above', 0.4, SHARE),
  'camera-hidden-below': lie('Camera: markers partly hidden from below', 0.4, SHARE),
  'position-mirrored': lie('Position source: north and south swapped', 0, [0, 1]),
  'position-turned': lie('Position source: heading backwards', 180, DEGREES),
  'position-clockwise': lie('Position source: heading counted the wrong way'),
  'position-scaled': lie('Position source: wrong scale', FEET_PER_METRE, FACTOR),
  'position-offset': lie('Position source: shifted', 10, METRES),
  'position-astern': lie('Position source: fixes sit astern', 4, METRES),
  'position-frozen': lie('Position source: repeats its last fix'),
  'position-static-hold': lie('Position source: freezes at low speed', 1),
  'position-jumping': lie('Position source: jumps about', 10, METRES),
  'position-late': lie('Position source: later than it says', 2, SECONDS),
  'position-poor': lie('Position source: poor fix', 30, METRES),
  'compass-mirrored': lie('Compass: left and right swapped'),
  'compass-turned': lie('Compass: mounted askew', 90, DEGREES),
  'compass-disturbed': lie('Compass: steel nearby', 25, MICROTESLA),
  'compass-magnet': lie('Compass: a magnet on board', 40, MICROTESLA),
  'compass-motors': lie('Compass: beside the power wires', 30, MICROTESLA),
} satisfies Record<string, Lie>;

export type LieName = keyof typeof LIES;

/** The lies that are being told now, each with its amount. Any number can act together. */
export type Lies = ReadonlyMap<LieName, number>;
