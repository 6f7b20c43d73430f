import { GRAVITY_MPS2 } from '../control/math/scalar.js';
import type { ImuSample } from '../control/inputs.js';
import type { CommandSample, Segment } from './collector.js';

export const SERIES_STEP_S = 0.01;

/** A segment on an even grid. Entry i is the mean from startS + i steps until one step later. */
export interface Series {
  readonly startS: number;
  readonly steps: number;
  /** As they reached the ESCs and the servo. */
  readonly left: Float64Array;
  readonly right: Float64Array;
  readonly panRad: Float64Array;
  /** With the gyro's bias still in it. */
  readonly yawRateRadps: Float64Array;
  /** Without gravity, but for a constant. */
  readonly aheadMps2: Float64Array;
  readonly leftwardMps2: Float64Array;
  /** The root mean square of the deck's roll and pitch together. */
  readonly rockingRad: number;
  readonly sightings: Segment['sightings'];
}

/** A command's way to the board, and the pulse's own length. */
const COMMAND_DELAY_S = 0.002;
const SERVO_HZ = 50;
/** Long beside a wave, short beside the gyro's drift. */
const TILT_MEMORY_S = 3;

export const meanOf = (values: Float64Array): number =>
  values.reduce((sum, value) => sum + value, 0) / values.length;

/** The means, over each step, of values that hold from one time until the next. */
function resample(timesS: readonly number[], values: readonly number[], startS: number, steps: number) {
  const means = new Float64Array(steps);
  let index = 0;
  for (let step = 0; step < steps; step++) {
    let atS = startS + step * SERIES_STEP_S;
    const endS = atS + SERIES_STEP_S;
    let sum = 0;
    for (let nextS = timesS[index + 1]; nextS !== undefined && nextS < endS; nextS = timesS[index + 1]) {
      sum += (values[index] ?? 0) * Math.max(nextS - atS, 0);
      atS = Math.max(atS, nextS);
      index++;
    }
    means[step] = (sum + (values[index] ?? 0) * (endS - atS)) / SERIES_STEP_S;
  }
  return means;
}

/** Takes out a gyro axis's bias, and the share of the yaw that it picks up when the chip is not quite level. */
function rocking(rate: Float64Array, yawRate: Float64Array): Float64Array {
  const [mean, meanYaw] = [meanOf(rate), meanOf(yawRate)];
  const shared = meanOf(rate.map((value, i) => (value - mean) * ((yawRate[i] ?? 0) - meanYaw)));
  const share = shared / (meanOf(yawRate.map((value) => (value - meanYaw) ** 2)) + 1e-4);
  return rate.map((value, i) => value - mean - share * ((yawRate[i] ?? 0) - meanYaw));
}

/**
 * One degree of pitch reads as 0.17 m/s², as much as gentle thrust gives, so the deck's rocking is
 * integrated from the gyro and taken out. The integral leaks, to forget drift; running it both ways
 * through time and averaging cancels the phase error of that leak. Returns the size of the rocking.
 */
function removeRocking(
  ahead: Float64Array,
  leftward: Float64Array,
  gyro: readonly [Float64Array, Float64Array, Float64Array],
): number {
  let squares = 0;
  const [roll, pitch, yaw] = [rocking(gyro[0], gyro[2]), rocking(gyro[1], gyro[2]), gyro[2]];
  const keep = 1 - SERIES_STEP_S / TILT_MEMORY_S;
  for (const way of [1, -1]) {
    let [upX, upY] = [0, 0];
    for (let count = 0; count < ahead.length; count++) {
      const i = way === 1 ? count : ahead.length - 1 - count;
      const turnRad = way * (yaw[i] ?? 0) * SERIES_STEP_S;
      const nextX = keep * upX + turnRad * upY - way * (pitch[i] ?? 0) * SERIES_STEP_S;
      const nextY = keep * upY - turnRad * upX + way * (roll[i] ?? 0) * SERIES_STEP_S;
      ahead[i] = (ahead[i] ?? 0) - (GRAVITY_MPS2 * (upX + nextX)) / 4;
      leftward[i] = (leftward[i] ?? 0) - (GRAVITY_MPS2 * (upY + nextY)) / 4;
      [upX, upY] = [nextX, nextY];
      squares += upX * upX + upY * upY;
    }
  }
  return Math.sqrt(squares / (2 * ahead.length));
}

export function toSeries({ commands, imu, sightings }: Segment, escHz: number): Series {
  const startS = commands[0]?.timeS ?? 0;
  const steps = Math.floor(((commands.at(-1)?.timeS ?? 0) - startS) / SERIES_STEP_S) - 1;
  // On average a command waits half a period for its pulse.
  const sent = (pick: (command: CommandSample) => number, hz: number): Float64Array =>
    resample(
      commands.map(({ timeS }) => timeS + COMMAND_DELAY_S + 0.5 / hz),
      commands.map(pick),
      startS,
      steps,
    );
  // A sample stands for the time from halfway after the one before.
  const fromS = imu.map(({ capturedAtS }, i) => (capturedAtS + (imu[i - 1]?.capturedAtS ?? capturedAtS)) / 2);
  const sensed = (pick: (sample: ImuSample) => number): Float64Array =>
    resample(fromS, imu.map(pick), startS, steps);

  const yawRateRadps = sensed(({ gyroRadps }) => gyroRadps.z);
  const aheadMps2 = sensed(({ accelMps2 }) => accelMps2.x);
  const leftwardMps2 = sensed(({ accelMps2 }) => accelMps2.y);
  const rockingRad = removeRocking(aheadMps2, leftwardMps2, [
    sensed(({ gyroRadps }) => gyroRadps.x),
    sensed(({ gyroRadps }) => gyroRadps.y),
    yawRateRadps,
  ]);
  return {
    startS,
    steps,
    left: sent(({ left }) => left, escHz),
    right: sent(({ right }) => right, escHz),
    panRad: sent(({ panRad }) => panRad, SERVO_HZ),
    yawRateRadps,
    aheadMps2,
    leftwardMps2,
    rockingRad,
    sightings,
  };
}
