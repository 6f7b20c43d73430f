import type { ControlConfig, Drag } from '../control/config.js';
import { blocksOf, hullErrors, SENSORS, WINDOW_BLOCKS, type TypicalSpeeds } from './hull-model.js';
import {
  BASIC_PARAMETERS,
  EXTRA_PARAMETERS,
  HULL_PARAMETERS,
  type HullParameter,
  type HullParameters,
} from './hull-parameters.js';
import {
  fittedValueOf,
  leastSquares,
  noiseOf,
  type FittedValue,
  type LeastSquaresProblem,
  type Solution,
  type Unknown,
} from './least-squares.js';
import type { Series } from './series.js';
import type { Restarts } from './thruster-model.js';
import { predictorOf, whiten } from './whitening.js';

export interface HullFit {
  /** The basic model has exact ESCs, a stiff supply and still water. The full one is for a run that it does not fit. */
  readonly model: 'basic' | 'full';
  readonly parameters: Readonly<Record<HullParameter, FittedValue>>;
  readonly typical: TypicalSpeeds;
  /** For each sensor, the share of its variation that the fitted craft accounts for. */
  readonly explained: Readonly<Record<keyof typeof SENSORS, number>>;
}

/** The share of the turning that the basic model must account for. In simulated still water it leaves less than this. */
const BASIC_SUFFICES = 0.99;
const PASSES = 3;
const ROUNDS_PER_PASS = 6;
/** The values that are tried: pauses up to a second, and throttles up to about 30 us either side of the rig's dead band. */
const FREEWHEELS_S = [0.015, 0.05, 0.1, 0.15, 0.2, 0.25, 0.3, 0.4, 0.6, 1];
const EDGE_OFFSETS = Array.from({ length: 41 }, (_, index) => 0.004 * (index - 20));

/** About what the manoeuvres reach, so that a drag at this speed is measured and not extrapolated. */
const typicalSpeeds = ({ craft }: ControlConfig): TypicalSpeeds => ({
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
): Record<(typeof BASIC_PARAMETERS)[number], Unknown> {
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

/** Each is held near the size that cheap parts have, from data sheets and estimates. Throttles are shares of about 400 us. */
function extraUnknownsOf({ craft }: ControlConfig): Record<(typeof EXTRA_PARAMETERS)[number], Unknown> {
  const edge = { guess: 0, priorStdDev: 0.025 };
  const start = { guess: 0.205, priorStdDev: 0.3, min: 0, max: 1 };
  return {
    leftNeutral: edge,
    rightNeutral: edge,
    deadbandSplit: edge,
    leftStartS: start,
    rightStartS: start,
    reversalS: { guess: 0, priorStdDev: 0.1 },
    sag: { guess: 0.05, priorStdDev: 0.05, min: 0 },
    addedSway: { guess: 0, priorStdDev: 1, min: -0.5 },
    // It is at most the added mass over the inertia.
    munkPerM2: { guess: 0, priorStdDev: craft.massKg / craft.inertiaKgm2 },
    windCosRadps2: { guess: 0, priorStdDev: 0.1 },
    windSinRadps2: { guess: 0, priorStdDev: 0.1 },
    imuSkewRad: { guess: 0, priorStdDev: 0.05 },
    imuSwayScale: { guess: 0, priorStdDev: 0.04 },
  };
}

const byParameter = <T>(valueAt: (index: number) => T): Record<HullParameter, T> =>
  Object.fromEntries(HULL_PARAMETERS.map((name, index) => [name, valueAt(index)])) as Record<
    HullParameter,
    T
  >;

/** The unknowns are each segment's two starting speeds, then `named`: the first so many of the hull's parameters. */
function problemOf(
  config: ControlConfig,
  allSeries: readonly Series[],
  named: readonly Unknown[],
  restarts: Restarts,
): LeastSquaresProblem {
  const typical = typicalSpeeds(config);
  const startSpeed = { guess: 0, priorStdDev: config.craft.maxSpeedMps / 2 };
  const windows: number[] = [];
  for (const series of allSeries) {
    const first = (windows.at(-1) ?? -1) + 1;
    for (let row = 0; row < 3 * blocksOf(series); row++)
      windows.push(first + Math.floor(row / 3 / WINDOW_BLOCKS));
  }
  return {
    unknowns: [...allSeries.flatMap(() => [startSpeed, startSpeed]), ...named],
    windows,
    sensors: windows.map((_, row) => row % 3),
    minNoise: [0.003, 0.003, 0.003],
    errors(values) {
      const hull: HullParameters = byParameter((index) => values[2 * allSeries.length + index] ?? 0);
      const errors = new Float64Array(windows.length);
      let row = 0;
      allSeries.forEach((series, index) => {
        const [surgeMps = 0, swayMps = 0] = values.slice(2 * index);
        hullErrors(hull, restarts, typical, series, { surgeMps, swayMps }, errors.subarray(row));
        row += 3 * blocksOf(series);
      });
      return errors;
    },
  };
}

const startingAt = (problem: LeastSquaresProblem, values: readonly number[]): LeastSquaresProblem => ({
  ...problem,
  unknowns: problem.unknowns.map((unknown, index) => ({ ...unknown, start: values[index] })),
});

const restartsAt = (edge: number, freewheelS: number): Restarts => ({
  leftAhead: edge,
  leftAstern: edge,
  rightAhead: edge,
  rightAstern: edge,
  freewheelS,
});

/** Tries each member over its whole range in turn, and keeps what costs least. */
function scanRestarts(from: Restarts, deadband: number, costOf: (restarts: Restarts) => number): Restarts {
  const edges = EDGE_OFFSETS.map((offset) => deadband + offset).filter((edge) => edge >= 0);
  let best = { restarts: from, cost: costOf(from) };
  for (const name of Object.keys(from)) {
    for (const value of name === 'freewheelS' ? FREEWHEELS_S : edges) {
      const restarts = { ...best.restarts, [name]: value };
      const cost = costOf(restarts);
      if (cost < best.cost) best = { restarts, cost };
    }
  }
  return best.restarts;
}

/** Fits the full model. Each pass learns the waves from the errors that are left, scans the restarts, and fits again. */
function solveFull(problemWith: (restarts: Restarts) => LeastSquaresProblem, deadband: number) {
  let restarts = restartsAt(deadband, 0.2);
  let solution = leastSquares(problemWith(restarts), ROUNDS_PER_PASS);
  for (let pass = 0; pass < PASSES; pass++) {
    const { values } = solution;
    const unexplained = problemWith(restarts).errors(values);
    const predictors = Object.values(SENSORS).map((sensor) => predictorOf(unexplained, sensor, 3));
    const whitened = (tried: Restarts): LeastSquaresProblem => {
      const problem = startingAt(problemWith(tried), values);
      return { ...problem, errors: (at) => whiten(problem.errors(at), predictors) };
    };
    restarts = scanRestarts(restarts, deadband, (tried) => {
      const problem = whitened(tried);
      return noiseOf(problem, problem.errors(values)).reduce((product, noise) => product * noise);
    });
    solution = leastSquares(whitened(restarts), ROUNDS_PER_PASS);
  }
  return { problem: problemWith(restarts), solution };
}

export function fitHull(config: ControlConfig, allSeries: readonly Series[]): HullFit {
  const typical = typicalSpeeds(config);
  const firstNamed = 2 * allSeries.length;
  const describe = (model: HullFit['model'], problem: LeastSquaresProblem, solution: Solution): HullFit => {
    // A craft with no thrust and no drag explains nothing, so its errors are the measurements themselves.
    const inert = solution.values.map((_, index) => (HULL_PARAMETERS[index - firstNamed] === 'lagS' ? 1 : 0));
    const variation = noiseOf(problem, problem.errors(inert));
    const noise = noiseOf(problem, problem.errors(solution.values));
    const explained = (sensor: number): number => 1 - ((noise[sensor] ?? 1) / (variation[sensor] ?? 1)) ** 2;
    return {
      model,
      parameters: byParameter((index) =>
        firstNamed + index < solution.values.length
          ? fittedValueOf(solution, firstNamed + index)
          : { value: 0, deviation: 0 },
      ),
      typical,
      explained: {
        gyro: explained(SENSORS.gyro),
        ahead: explained(SENSORS.ahead),
        leftward: explained(SENSORS.leftward),
      },
    };
  };

  const named = { ...unknownsOf(config, typical), ...extraUnknownsOf(config) };
  const basic = problemOf(
    config,
    allSeries,
    BASIC_PARAMETERS.map((name) => named[name]),
    restartsAt(0, Infinity),
  );
  const basicFit = describe('basic', basic, leastSquares(basic));
  if (basicFit.explained.gyro >= BASIC_SUFFICES) return basicFit;

  const unknowns = HULL_PARAMETERS.map((name) => named[name]);
  const { problem, solution } = solveFull(
    (restarts) => problemOf(config, allSeries, unknowns, restarts),
    config.thrusters.deadband,
  );
  return describe('full', problem, solution);
}
