// The public `twinhelm/sim`. Whatever is exported here keeps working in later releases.
import { launch as launchOnWorkbench, type LaunchOptions as AllOptions } from './launch.js';
import type { Simulation } from './simulation.js';

export type LaunchOptions = Pick<AllOptions, 'rig' | 'trueRig' | 'scenario' | 'seed' | 'board' | 'drivers'>;

/** Powers up a simulated craft, and starts the real controller on it. */
export const launch: (options: LaunchOptions) => Simulation = launchOnWorkbench;

export { loadScenario, parseScenario, type Scenario } from './scenario/load.js';
export type { FaultName, Faults } from './faults.js';
export type { Pacer } from './real-time.js';
export type { CheckResult } from './scenario/judge.js';
export type { Result, Simulation } from './simulation.js';
export type { Truth } from './world/truth.js';
