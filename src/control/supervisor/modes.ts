import type { ControlConfig, PathShape } from '../config.js';
import type { DrivingMode, ModeName } from '../inputs.js';

export type SensorKind = 'imu' | 'camera' | 'position';

export type Guide = 'camera' | 'position';

/** What settles which sensors a mode needs. */
export interface Setting {
  readonly config: ControlConfig;
  /** What `hold` keeps station by, or would if it began now. */
  readonly holdsBy: Guide;
}

interface ModeRules {
  /** It moves the craft with the sticks at rest, and gives way when they move. */
  readonly automatic: boolean;
  /** What tells it where it is. */
  guide(setting: Setting): Guide | null;
}

export const MODE_RULES: Readonly<Record<ModeName, ModeRules>> = {
  disarmed: { automatic: false, guide: () => null },
  manual: { automatic: false, guide: () => null },
  stabilized: { automatic: false, guide: () => null },
  follow: { automatic: true, guide: () => 'camera' },
  seek: { automatic: true, guide: () => 'camera' },
  return: {
    automatic: true,
    guide: ({ config }) => (config.home?.kind === 'marker' ? 'camera' : 'position'),
  },
  path: { automatic: true, guide: () => 'position' },
  hold: { automatic: true, guide: ({ holdsBy }) => holdsBy },
  tune: { automatic: true, guide: () => 'camera' },
};

export const isDrivingMode = (name: string): name is DrivingMode =>
  name !== 'disarmed' && Object.hasOwn(MODE_RULES, name);

export function needs(setting: Setting, mode: ModeName, sensor: SensorKind): boolean {
  // Manual needs no sensor: it is what gets the craft back when they fail.
  if (sensor === 'imu') return mode !== 'disarmed' && mode !== 'manual';
  const rules = MODE_RULES[mode];
  // With no position there is no fence.
  const fenced = sensor === 'position' && rules.automatic && Boolean(setting.config.position?.fence);
  return fenced || rules.guide(setting) === sensor;
}

export const isFitted = (config: ControlConfig, sensor: SensorKind): boolean =>
  sensor === 'imu' ? config.hasImu : config[sensor] !== null;

/** Why this rig can never be in a mode, or null if it can. */
export function missingFor(setting: Setting, mode: DrivingMode, path: PathShape | null): string | null {
  const { config } = setting;
  const lacks = (sensor: SensorKind) => needs(setting, mode, sensor) && !isFitted(config, sensor);
  if ((mode === 'seek' || mode === 'return') && !config.home)
    return 'The rig has no home: add [home] to the rig file.';
  if (lacks('position')) return 'The rig has no position source: add [position] to the rig file.';
  if (lacks('camera')) return 'The rig has no camera: add [tracker] to the rig file.';
  if (lacks('imu')) return 'The rig has no IMU: add [imu] to the rig file.';
  if (mode === 'path' && !path)
    return 'There is no path: give one with --path, or click waypoints in the cockpit.';
  return null;
}
