import { disarmed } from './disarmed.js';
import type { Mode } from './mode.js';
import * as list from './list.js';

export type DrivingMode = (typeof list)[keyof typeof list]['name'];
export type ModeName = 'disarmed' | DrivingMode;

const IN_ORDER: readonly Mode<DrivingMode>[] = Object.values(list).sort((a, b) => a.order - b.order);

export const DRIVING_MODES = IN_ORDER.map(({ name }) => name) as [DrivingMode, ...DrivingMode[]];

export const MODES = Object.fromEntries([disarmed, ...IN_ORDER].map((mode) => [mode.name, mode])) as Readonly<
  Record<ModeName, Mode>
>;

export const isDrivingMode = (name: string): name is DrivingMode =>
  name !== 'disarmed' && Object.hasOwn(MODES, name);

/** A turret on a desk can only aim: by hand, or at the marker. */
export const worksWithoutThrusters = (mode: DrivingMode): boolean => mode === 'manual' || mode === 'follow';
