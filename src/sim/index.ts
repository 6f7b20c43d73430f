// The public `twinhelm/sim`. Whatever is exported here keeps working in later releases.
export { launch, type LaunchOptions } from '../run/launch.js';
export type { Vec2 } from '../control/math/vector.js';
export type { FaultName, Faults } from './faults.js';
export type { Pacer } from './real-time.js';
export type { CheckResult } from './scenario/verdict.js';
export type { Result, Simulation } from './simulation.js';
export type { SimSparePins } from './spare-pins.js';
export type { WeatherName } from './weather-names.js';
export type { Truth } from './world/truth.js';
