// The public `twinhelm/sim`. Whatever is exported here keeps working in later releases.
import { fileActions } from '../config/file-actions.js';
import { launchOnWorkbench, type WorkbenchLaunchOptions } from './launch.js';
import type { Simulation } from './simulation.js';

export interface LaunchOptions extends Pick<
  WorkbenchLaunchOptions,
  'seed' | 'board' | 'drivers' | 'weather' | 'operator'
> {
  /** A preset's name, or a rig file's path. */
  readonly rig: string;
  /** A second rig file, for the craft as it was really built. It replaces a scenario's random differences. */
  readonly trueRig?: string;
  /** A built-in name, or a scenario file's path. With none, nobody touches the controls but the caller. */
  readonly scenario?: string;
  /** A route file for the mission mode, in place of the rig's or the scenario's. */
  readonly mission?: string;
}

/** Powers up a simulated craft, and starts the real controller on it. */
export const launch = (options: LaunchOptions): Simulation =>
  launchOnWorkbench({ ...options, readFiles: fileActions });

export type { FaultName, Faults } from './faults.js';
export type { Pacer } from './real-time.js';
export type { CheckResult } from './scenario/judge.js';
export type { Result, Simulation } from './simulation.js';
export type { WeatherName } from './weather-names.js';
export type { Truth } from './world/truth.js';
