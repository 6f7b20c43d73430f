import { Matrix, QrDecomposition } from 'ml-matrix';
import type { ControlConfig, ServoConfig } from '../control/config.js';
import { clamp } from '../control/math/scalar.js';
import { cross, fromAngle, rotate, ZERO } from '../control/math/vector.js';
import { fittedValueOf, leastSquares, type FittedValue, type LeastSquaresProblem } from './least-squares.js';
import { meanOf, SERIES_STEP_S, type Series } from './series.js';

// Heading + pan + bearing is the marker's direction in the world, and that changes smoothly. A wrong camera
// delay or servo lag makes it wobble with the hull and the turret, so the fit looks for the least wobble.

export interface TurretFit {
  /** To add to the delay that the frames were stamped with. */
  readonly extraDelayS: FittedValue;
  readonly servoLagS: FittedValue;
  /** What is left of the wobble. */
  readonly noiseRad: number;
}

const WINDOW_S = 1.5;
const MIN_FRAMES_IN_WINDOW = 10;
const MIN_WINDOWS = 6;
/**
 * A turret that tracks well keeps the marker still in the picture. All that moves there is noise, which the turret
 * then follows, and a fit would take that for a delay. So only windows with this much movement are used.
 */
const MIN_MOVEMENT_RAD = 0.02;
/** The modelled servo needs this long to catch up with the real one. */
const RUN_UP_S = 0.5;

interface Frame {
  readonly atS: number;
  readonly bearingRad: number;
  /** How far the craft's own sideways movement has shifted the marker. */
  readonly parallaxRad: number;
}

interface Window {
  readonly frames: readonly Frame[];
  /** Orthonormal columns that span the smooth changes: the parabolas in time. */
  readonly smooth: readonly (readonly number[])[];
}

/** Entry i is the integral until the start of step i. */
function integral(rates: Float64Array): Float64Array {
  const sums = new Float64Array(rates.length + 1);
  rates.forEach((rate, i) => (sums[i + 1] = (sums[i] ?? 0) + rate * SERIES_STEP_S));
  return sums;
}

function valueAt(values: Float64Array, atS: number): number {
  const place = clamp(atS / SERIES_STEP_S, 0, values.length - 1.001);
  const before = values[Math.floor(place)] ?? 0;
  return before + ((values[Math.floor(place) + 1] ?? 0) - before) * (place % 1);
}

function removeSmooth(values: Float64Array, smooth: Window['smooth']): void {
  for (const shape of smooth) {
    const amount = shape.reduce((sum, part, i) => sum + part * (values[i] ?? 0), 0);
    shape.forEach((part, i) => (values[i] = (values[i] ?? 0) - amount * part));
  }
}

function windowsOf(config: ControlConfig, series: Series, headingRad: Float64Array): Window[] {
  const [meanAhead, meanLeft] = [meanOf(series.aheadMps2), meanOf(series.leftwardMps2)];
  const accels = Array.from(series.aheadMps2, (ahead, i) =>
    rotate({ x: ahead - meanAhead, y: (series.leftwardMps2[i] ?? 0) - meanLeft }, headingRad[i] ?? 0),
  );

  const groups: Series['sightings'][] = [];
  for (const sighting of series.sightings) {
    const atS = sighting.capturedAtS - series.startS - RUN_UP_S;
    if (atS >= 0 && atS < series.steps * SERIES_STEP_S - 2 * RUN_UP_S)
      (groups[Math.floor(atS / WINDOW_S)] ??= []).push(sighting);
  }
  return groups.flatMap((group) => {
    const middle = group[group.length >> 1];
    if (!middle || group.length < MIN_FRAMES_IN_WINDOW) return [];
    const middleS = middle.capturedAtS - series.startS;
    const toward = fromAngle(
      valueAt(headingRad, middleS) + valueAt(series.panRad, middleS) + middle.bearingRad,
    );
    const from = Math.max(0, Math.floor((middleS - WINDOW_S) / SERIES_STEP_S));
    const sideways = accels
      .slice(from, from + (2 * WINDOW_S) / SERIES_STEP_S)
      .map((accel) => cross(toward, accel));
    const slidM = integral(integral(Float64Array.from(sideways)));
    const frames = group.map(({ capturedAtS, bearingRad }) => {
      const atS = capturedAtS - series.startS;
      const lensM = cross(toward, rotate(config.camera?.offsetM ?? ZERO, valueAt(headingRad, atS)));
      return {
        atS,
        bearingRad,
        parallaxRad: (valueAt(slidM, atS - from * SERIES_STEP_S) + lensM) / middle.rangeM,
      };
    });
    const powers = new Matrix(frames.map(({ atS }) => [1, atS - middleS, (atS - middleS) ** 2]));
    const smooth = new QrDecomposition(powers).orthogonalMatrix.transpose().to2DArray();
    const moves = Float64Array.from(frames, ({ bearingRad }) => bearingRad);
    removeSmooth(moves, smooth);
    return Math.sqrt(meanOf(moves.map((move) => move * move))) > MIN_MOVEMENT_RAD ? [{ frames, smooth }] : [];
  });
}

function servoAngles(
  series: Series,
  lagS: number,
  backlashRad: number,
  { speedRadps, deadbandRad }: ServoConfig,
): Float64Array {
  const angles = new Float64Array(series.steps + 1);
  const closed = 1 - Math.exp(-SERIES_STEP_S / lagS);
  const maxRad = speedRadps * SERIES_STEP_S;
  let angleRad = series.panRad[0] ?? 0;
  let targetRad = angleRad;
  for (let i = 0; i <= series.steps; i++) {
    // The camera stays put until the gears have taken up their play.
    const lastRad = angles[i - 1] ?? angleRad;
    angles[i] = clamp(lastRad, angleRad - backlashRad / 2, angleRad + backlashRad / 2);
    const sentRad = series.panRad[i] ?? targetRad;
    if (Math.abs(sentRad - targetRad) >= deadbandRad) targetRad = sentRad;
    angleRad += clamp(closed * (targetRad - angleRad), -maxRad, maxRad);
  }
  return angles;
}

/** Null when the marker was seen too little. */
export function fitTurret(
  config: ControlConfig,
  allSeries: readonly Series[],
  gyroBiasRadps: number,
  cheapParts: boolean,
): TurretFit | null {
  const { pan } = config.turret;
  const runs = allSeries.map((series) => {
    const headingRad = integral(series.yawRateRadps.map((rate) => rate - gyroBiasRadps));
    return { series, headingRad, windows: windowsOf(config, series, headingRad) };
  });
  const allWindows = runs.flatMap(({ windows }) => windows);
  if (allWindows.length < MIN_WINDOWS) return null;
  const windows = allWindows.flatMap(({ frames }, index) => frames.map(() => index));

  const problem: LeastSquaresProblem = {
    unknowns: [
      { guess: 0, priorStdDev: 0.1, min: -0.4, max: 0.4 },
      { guess: Math.max(pan.lagS, 0.005), priorStdDev: 0.1, min: 0.001, max: 1 },
      // Neither the field of view nor the servo's travel is exactly as the rig file says.
      { guess: 1, priorStdDev: 0.05 },
      { guess: 1, priorStdDev: cheapParts ? 0.1 : 0.05 },
      // The play in the gears, and the lens's barrel distortion.
      ...(cheapParts
        ? [
            { guess: 0.01, priorStdDev: 0.03, min: 0 },
            { guess: 0, priorStdDev: 0.3 },
          ]
        : []),
    ],
    windows,
    sensors: windows.map(() => 0),
    minNoise: [0.0005],
    errors([extraDelayS = 0, lagS = 0, lensScale = 1, servoScale = 1, backlashRad = 0, barrel = 0]) {
      const errors = new Float64Array(windows.length);
      let row = 0;
      for (const run of runs) {
        const panRad = servoAngles(run.series, lagS, backlashRad, pan);
        for (const { frames, smooth } of run.windows) {
          const wobble = errors.subarray(row, (row += frames.length));
          frames.forEach(({ atS, bearingRad, parallaxRad }, i) => {
            const axisRad =
              valueAt(run.headingRad, atS - extraDelayS) + servoScale * valueAt(panRad, atS - extraDelayS);
            wobble[i] = axisRad + (lensScale + barrel * bearingRad ** 2) * bearingRad + parallaxRad;
          });
          removeSmooth(wobble, smooth);
        }
      }
      return errors;
    },
  };
  const solution = leastSquares(problem);
  return {
    extraDelayS: fittedValueOf(solution, 0),
    servoLagS: fittedValueOf(solution, 1),
    noiseRad: solution.noise[0] ?? Infinity,
  };
}
