import { toDeg, toRad } from '../control/math/scalar.js';
import { UserError } from '../errors.js';
import type { Rig } from '../runtime/types.js';
import type { Segment } from './collector.js';
import { fitHull, type HullFit } from './hull-fit.js';
import type { FittedValue } from './least-squares.js';
import { SERIES_STEP_S, toSeries, type Series } from './series.js';
import { fitTurret } from './turret-fit.js';

/** What a run showed of the craft. None of it depends on the mass in the rig file. */
export interface Fit {
  readonly usedS: number;
  readonly hull: HullFit;
  /** False when the accelerometer did not follow the thrust, which leaves only the parameters for turning. */
  readonly surgeKnown: boolean;
  readonly turret: { readonly cameraDelayS: FittedValue; readonly servoLagS: FittedValue } | null;
}

const MIN_DRIVEN_S = 10;
const MIN_EXPLAINED = { gyro: 0.8, ahead: 0.5 };
/** A working thruster on a small craft turns it harder than this. */
const MIN_TURN_RADPS2 = 0.05;
const MAX_IMBALANCE = 0.5;
/** Several times the noise of any tracker: the marker, or what was taken for it, was jumping about. */
const MAX_WOBBLE_RAD = 0.02;
/** In simulation 1 cm of chop rocks the boat by less than half of this, and 5 cm by over half as much again. */
const MAX_ROCKING_RAD = toRad(1.7);
/** Rocking does no harm while the thrusters still account for this much of the turning. */
const EXPLAINED_DESPITE_WAVES = 0.95;

function refuse(reason: string): never {
  throw new UserError(`Nothing was tuned. ${reason}`, 1);
}

function checkWaves({ explained }: HullFit, series: readonly Series[]): void {
  const rockingRad = Math.min(...series.map((part) => part.rockingRad));
  if (rockingRad <= MAX_ROCKING_RAD || explained.gyro >= EXPLAINED_DESPITE_WAVES) return;
  refuse(
    `The water is too rough: waves rocked the craft by ${toDeg(rockingRad).toFixed(1)} degrees, and ` +
      'turned it too. Wait for a calmer day, or find a sheltered spot where it rocks by less than ' +
      `${toDeg(MAX_ROCKING_RAD).toFixed(1)} degrees.`,
  );
}

function checkHull({ parameters, explained }: HullFit): void {
  const { turnRadps2, thrustMps2, balance } = parameters;
  if (!(explained.gyro >= MIN_EXPLAINED.gyro)) {
    const percent = Math.round(100 * (explained.gyro > 0 ? explained.gyro : 0));
    refuse(
      `The thrusters account for only ${percent}% of the turning, and tuning needs ` +
        `${100 * MIN_EXPLAINED.gyro}%. Try again with turns both ways, and with the craft floating ` +
        'free, out of the wind and waves. If that fails, check the wiring with twinhelm calibrate.',
    );
  }
  const backwards = explained.ahead >= MIN_EXPLAINED.ahead && thrustMps2.value < 0;
  if (turnRadps2.value < MIN_TURN_RADPS2 || backwards) {
    refuse(
      'The craft moved against its commands, so a thruster is swapped or reversed. ' +
        'Run twinhelm calibrate to find out which.',
    );
  }
  if (Math.abs(balance.value) >= MAX_IMBALANCE) {
    refuse(
      `The ${balance.value > 0 ? 'right' : 'left'} thruster gave little thrust: check its propeller and wiring.`,
    );
  }
  if (turnRadps2.deviation > 0.2 * turnRadps2.value) {
    refuse(
      'The driving was too steady to tell thrust from drag. ' +
        'Try again with short turns both ways, some gentle and some hard.',
    );
  }
}

/** Fits the craft that made these segments while running on this rig. Poor data is a UserError. */
export function fitCraft({ control, hardware }: Rig, segments: readonly Segment[]): Fit {
  const drivenS = segments.reduce((sum, segment) => sum + segment.drivenS, 0);
  if (drivenS < MIN_DRIVEN_S) {
    refuse(
      `There are only ${drivenS.toFixed(0)} s of unbroken driving with a working IMU, and tuning ` +
        `needs ${MIN_DRIVEN_S} s. Let the manoeuvres finish, or record a longer drive.`,
    );
  }
  const series = segments.map((segment) => toSeries(segment, control.thrusters.pulseHz));
  const hull = fitHull(control, series);
  checkWaves(hull, series);
  checkHull(hull);

  const turret =
    hardware.tracker &&
    fitTurret(control, series, hull.parameters.gyroBiasRadps.value, hull.model === 'full');
  const stampedS = hardware.tracker?.delayS ?? 0;
  return {
    usedS: series.reduce((sum, { steps }) => sum + steps * SERIES_STEP_S, 0),
    hull,
    surgeKnown: hull.explained.ahead >= MIN_EXPLAINED.ahead,
    turret:
      turret && turret.noiseRad < MAX_WOBBLE_RAD
        ? {
            cameraDelayS: { ...turret.extraDelayS, value: Math.max(0, stampedS + turret.extraDelayS.value) },
            servoLagS: turret.servoLagS,
          }
        : null,
  };
}
