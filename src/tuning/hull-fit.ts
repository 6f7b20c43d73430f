import type { ControlConfig, Drag } from '../control/config.js';
import {
  blocksOf,
  HULL_PARAMETERS,
  hullErrors,
  SENSORS,
  WINDOW_BLOCKS,
  type HullParameters,
  type HullParameter,
  type TypicalSpeeds,
} from './hull-model.js';
import {
  fittedValueOf,
  leastSquares,
  noiseOf,
  type FittedValue,
  type LeastSquaresProblem,
  type Unknown,
} from './least-squares.js';
import type { Series } from './series.js';

export interface HullFit {
  readonly parameters: Readonly<Record<HullParameter, FittedValue>>;
  readonly typical: TypicalSpeeds;
  /** For each sensor, the share of its variation that the fitted craft accounts for. */
  readonly explained: Readonly<Record<keyof typeof SENSORS, number>>;
}

/** About what the manoeuvres reach, so that a drag at this speed is measured and not extrapolated. */
export const typicalSpeeds = ({ craft }: ControlConfig): TypicalSpeeds => ({
  surgeMps: 0.4 * craft.maxSpeedMps,
  swayMps: 0.1 * craft.maxSpeedMps,
  yawRadps: 0.7,
});

/** Drag over speed. */
export const dragFactor = ({ linear, quadratic }: Drag, speed: number): number => linear + quadratic * speed;

/** The rig file's parameters are the first guesses, held loosely enough that a factor of ten is no obstacle. */
function unknownsOf(
  { craft, thrusters }: ControlConfig,
  typical: TypicalSpeeds,
): Record<HullParameter, Unknown> {
  const loose = (guess: number): Unknown => ({ guess, priorStdDev: 5 * guess });
  const rate = (drag: Drag, speed: number, inertia: number): Unknown => {
    const guess = dragFactor(drag, speed) / inertia;
    return { guess: Math.min(guess, 20), priorStdDev: 3 * guess + 1, min: 0, max: 50 };
  };
  const share = (drag: Drag, speed: number): Unknown => ({
    guess: (drag.quadratic * speed) / (dragFactor(drag, speed) || 1),
    priorStdDev: 0.2,
    min: 0,
    max: 1,
  });
  return {
    thrustMps2: loose(thrusters.maxForwardN / craft.massKg),
    turnRadps2: loose((thrusters.maxForwardN * thrusters.separationM) / 2 / craft.inertiaKgm2),
    balance: { guess: thrusters.balance, priorStdDev: 0.3, min: -1, max: 1 },
    reverse: { guess: thrusters.maxReverseN / thrusters.maxForwardN, priorStdDev: 1, min: 0 },
    deadband: { guess: thrusters.deadband, priorStdDev: 0.1, min: 0, max: 0.5 },
    expo: { guess: thrusters.expo, priorStdDev: 0.3, min: 0, max: 1 },
    lagS: { guess: Math.max(thrusters.spinUpS, 0.02), priorStdDev: 0.5, min: 0.002 },
    surgePerS: rate(craft.surgeDrag, typical.surgeMps, craft.massKg),
    surgeShare: share(craft.surgeDrag, typical.surgeMps),
    swayPerS: rate(craft.swayDrag, typical.swayMps, craft.massKg),
    swayShare: share(craft.swayDrag, typical.swayMps),
    yawPerS: rate(craft.yawDrag, typical.yawRadps, craft.inertiaKgm2),
    yawShare: share(craft.yawDrag, typical.yawRadps),
    gyroBiasRadps: { guess: 0, priorStdDev: 0.2 },
    imuAheadM: { guess: 0, priorStdDev: 0.1 },
    imuLeftM: { guess: 0, priorStdDev: 0.1 },
  };
}

const byParameter = <T>(valueAt: (index: number) => T): Record<HullParameter, T> =>
  Object.fromEntries(HULL_PARAMETERS.map((name, index) => [name, valueAt(index)])) as Record<
    HullParameter,
    T
  >;

export function fitHull(config: ControlConfig, allSeries: readonly Series[]): HullFit {
  const typical = typicalSpeeds(config);
  const named = unknownsOf(config, typical);
  // Each segment starts at a speed of its own, ahead and sideways.
  const startSpeed = { guess: 0, priorStdDev: config.craft.maxSpeedMps / 2 };
  const unknowns = [
    ...HULL_PARAMETERS.map((name) => named[name]),
    ...allSeries.flatMap(() => [startSpeed, startSpeed]),
  ];

  const windows: number[] = [];
  for (const series of allSeries) {
    const first = (windows.at(-1) ?? -1) + 1;
    for (let row = 0; row < 3 * blocksOf(series); row++)
      windows.push(first + Math.floor(row / 3 / WINDOW_BLOCKS));
  }
  const problem: LeastSquaresProblem = {
    unknowns,
    windows,
    sensors: windows.map((_, row) => row % 3),
    minNoise: [0.003, 0.003, 0.003],
    errors(values) {
      const hull: HullParameters = byParameter((index) => values[index] ?? 0);
      const errors = new Float64Array(windows.length);
      let row = 0;
      allSeries.forEach((series, index) => {
        const [surgeMps = 0, swayMps = 0] = values.slice(HULL_PARAMETERS.length + 2 * index);
        hullErrors(hull, typical, series, { surgeMps, swayMps }, errors.subarray(row));
        row += 3 * blocksOf(series);
      });
      return errors;
    },
  };

  const solution = leastSquares(problem);
  // A craft with no thrust and no drag explains nothing, so its errors are the measurements themselves.
  const inert = unknowns.map((_, index) => (HULL_PARAMETERS[index] === 'lagS' ? 1 : 0));
  const variation = noiseOf(problem, problem.errors(inert));
  const explained = (sensor: number): number =>
    1 - ((solution.noise[sensor] ?? 1) / (variation[sensor] ?? 1)) ** 2;
  return {
    parameters: byParameter((index) => fittedValueOf(solution, index)),
    typical,
    explained: {
      gyro: explained(SENSORS.gyro),
      ahead: explained(SENSORS.ahead),
      leftward: explained(SENSORS.leftward),
    },
  };
}
