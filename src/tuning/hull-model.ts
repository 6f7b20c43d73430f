import { clamp } from '../control/math/scalar.js';
import type { HullParameters } from './hull-parameters.js';
import { SERIES_STEP_S, type Series } from './series.js';
import { thrustsOf, type Restarts } from './thruster-model.js';

export interface TypicalSpeeds {
  readonly surgeMps: number;
  readonly swayMps: number;
  readonly yawRadps: number;
}

/** Errors are means over this many steps, which quiets vibration and still shows the lag. */
const BLOCK_STEPS = 10;
/** The accelerometer's errors lose their mean over this many blocks, and with it bias and slow tilt. */
export const WINDOW_BLOCKS = 40;
export const SENSORS = { gyro: 0, ahead: 1, leftward: 2 } as const;
/** The first blocks only let the modelled thrusters catch up with the real ones. */
const RUN_UP_BLOCKS = 5;
/** Keeps a wild trial of the parameters finite. */
const FASTEST_MPS = 20;

export const blocksOf = (series: Series): number => Math.floor(series.steps / BLOCK_STEPS) - RUN_UP_BLOCKS;

/**
 * Drives the model with the recorded throttles, and writes three errors for each block: in yaw acceleration,
 * and in acceleration ahead and to the left. Speed is through the water, so a steady current does not enter.
 */
export function hullErrors(
  hull: HullParameters,
  restarts: Restarts,
  typical: TypicalSpeeds,
  series: Series,
  start: { readonly surgeMps: number; readonly swayMps: number },
  errors: Float64Array,
): void {
  const { yawRateRadps, aheadMps2, leftwardMps2 } = series;
  const { left, right } = thrustsOf(hull, restarts, series);
  const surge = {
    linear: hull.surgePerS * (1 - hull.surgeShare),
    square: (hull.surgePerS * hull.surgeShare) / typical.surgeMps,
  };
  const sway = {
    linear: hull.swayPerS * (1 - hull.swayShare),
    square: (hull.swayPerS * hull.swayShare) / typical.swayMps,
  };
  const yaw = {
    linear: hull.yawPerS * (1 - hull.yawShare),
    square: (hull.yawPerS * hull.yawShare) / typical.yawRadps,
  };
  // How much of the gap a lag closes by the end of a step, and on average during it.
  const closed = 1 - Math.exp(-SERIES_STEP_S / hull.lagS);
  const meanClosed = 1 - (closed * hull.lagS) / SERIES_STEP_S;

  let { surgeMps, swayMps } = start;
  let leftThrust = 0;
  let rightThrust = 0;
  let modelRadps = 0;
  let headingRad = 0;
  let lastGapRadps = 0;
  const blocks = blocksOf(series);
  for (let block = -RUN_UP_BLOCKS, i = 0; block < blocks; block++) {
    const windRadps2 = hull.windCosRadps2 * Math.cos(headingRad) + hull.windSinRadps2 * Math.sin(headingRad);
    let gapRadps = 0;
    let ahead = 0;
    let leftward = 0;
    for (const end = i + BLOCK_STEPS; i < end; i++) {
      const leftGap = (left[i] ?? 0) - leftThrust;
      const rightGap = (right[i] ?? 0) - rightThrust;
      const leftNow = leftThrust + meanClosed * leftGap;
      const rightNow = rightThrust + meanClosed * rightGap;
      leftThrust += closed * leftGap;
      rightThrust += closed * rightGap;

      const rate = (yawRateRadps[i] ?? 0) - hull.gyroBiasRadps;
      const yawAccel =
        hull.turnRadps2 * (rightNow - leftNow) -
        rate * (yaw.linear + yaw.square * Math.abs(rate)) -
        hull.munkPerM2 * surgeMps * swayMps +
        windRadps2;
      headingRad += rate * SERIES_STEP_S;
      gapRadps += rate - modelRadps - (yawAccel * SERIES_STEP_S) / 2;
      modelRadps += yawAccel * SERIES_STEP_S;

      const surgeAccel =
        hull.thrustMps2 * (leftNow + rightNow) -
        surgeMps * (surge.linear + surge.square * Math.abs(surgeMps)) +
        hull.addedSway * rate * swayMps;
      const swayAccel =
        -swayMps * (sway.linear + sway.square * Math.abs(swayMps)) +
        (hull.addedSway / (1 + hull.addedSway)) * rate * surgeMps;
      surgeMps = clamp(surgeMps + (surgeAccel + rate * swayMps) * SERIES_STEP_S, -FASTEST_MPS, FASTEST_MPS);
      swayMps = clamp(swayMps + (swayAccel - rate * surgeMps) * SERIES_STEP_S, -FASTEST_MPS, FASTEST_MPS);
      ahead +=
        (aheadMps2[i] ?? 0) -
        surgeAccel -
        hull.imuSkewRad * swayAccel +
        rate * rate * hull.imuAheadM +
        yawAccel * hull.imuLeftM;
      leftward +=
        (leftwardMps2[i] ?? 0) -
        (1 + hull.imuSwayScale) * swayAccel +
        hull.imuSkewRad * surgeAccel +
        rate * rate * hull.imuLeftM -
        yawAccel * hull.imuAheadM;
    }
    gapRadps /= BLOCK_STEPS;
    if (block >= 0) {
      errors[3 * block + SENSORS.gyro] = (gapRadps - lastGapRadps) / (BLOCK_STEPS * SERIES_STEP_S);
      errors[3 * block + SENSORS.ahead] = ahead / BLOCK_STEPS;
      errors[3 * block + SENSORS.leftward] = leftward / BLOCK_STEPS;
    }
    lastGapRadps = gapRadps;
  }
  removeMeans(errors, blocks, SENSORS.ahead);
  removeMeans(errors, blocks, SENSORS.leftward);
}

function removeMeans(errors: Float64Array, blocks: number, sensor: number): void {
  for (let from = 0; from < blocks; from += WINDOW_BLOCKS) {
    const to = Math.min(from + WINDOW_BLOCKS, blocks);
    let mean = 0;
    for (let block = from; block < to; block++) mean += (errors[3 * block + sensor] ?? 0) / (to - from);
    for (let block = from; block < to; block++)
      errors[3 * block + sensor] = (errors[3 * block + sensor] ?? 0) - mean;
  }
}
