import { GRAVITY_MPS2, toDeg, toRad } from '../../control/math/scalar.js';
import { length3 } from '../../control/math/space.js';
import type { Vec3 } from '../../control/math/vector.js';
import { UserError } from '../../errors.js';
import type { ChipAxis } from '../../hardware/config.js';
import { mean3, rounded, spread3 } from '../statistics.js';
import type { CalibrationBench } from './bench.js';
import { gyroScaleProblem, TurnIntegrator } from './gyro-scale.js';
import { TIMEOUT_S, prepare, type CalibrationStep } from './step.js';

// The first is several times an MPU-6050's noise. The second allows for a hand's tremor.
const AT_REST = { forS: 1.5, gyroRadps: toRad(0.6), accelMps2: 0.25 };
const IN_HAND = { forS: 0.6, gyroRadps: toRad(8), accelMps2: 0.4 };
// The makers allow a bias of 20 degrees a second, and as much again with temperature.
const MAX_BIAS_RADPS = toRad(40);
const MIN_LIFT_MPS2 = GRAVITY_MPS2 * Math.sin(toRad(20));
const MAX_SKEW_RAD = toRad(25);

/** The chip's axis that is nearest to a direction; null when none is near. */
function nearestAxis(direction: Vec3): ChipAxis | null {
  const name = (['x', 'y', 'z'] as const).find(
    (axis) => Math.abs(direction[axis]) > length3(direction) * Math.cos(MAX_SKEW_RAD),
  );
  return name ? `${direction[name] > 0 ? '+' : '-'}${name}` : null;
}

/** The mean readings, if the craft has been steady for long enough since `fromS`. */
export function steadyPose(bench: CalibrationBench, fromS: number, limits: typeof AT_REST) {
  const startS = bench.nowS() - limits.forS;
  const samples = bench.imuSince(startS);
  // Even the slowest link gives 50 samples a second.
  if (startS < fromS || samples.length < 40 * limits.forS) return null;
  const rates = samples.map(({ gyroRadps }) => gyroRadps);
  const forces = samples.map(({ accelMps2 }) => accelMps2);
  if (spread3(rates) > limits.gyroRadps || spread3(forces) > limits.accelMps2) return null;
  return { gyroRadps: mean3(rates), accelMps2: mean3(forces) };
}

/** Lifting the bow moves part of gravity's reading onto the axis that points at the bow. */
function liftOf(level: Vec3, now: Vec3, up: ChipAxis): Vec3 {
  return { x: now.x - level.x, y: now.y - level.y, z: now.z - level.z, [up.charAt(1)]: 0 };
}

export const imuStep: CalibrationStep = {
  skipReason: ({ hardware }) => (hardware.imu ? null : 'the rig has no IMU'),

  async run({ person, bench: connect }) {
    const bench = await connect();
    const fail = (message: string) => new UserError(bench.problemOf('imu') ?? message, 1);
    await bench.needSensor('imu');

    await prepare(person, 'Set the craft level on something firm, out of the water, and let go.', {
      kind: 'level',
    });
    const fromS = bench.nowS();
    const level = await bench.until(TIMEOUT_S, () => steadyPose(bench, fromS, AT_REST));
    if (!level) throw fail('The craft did not stay still. Set it on a table, let go, and run this again.');
    const { x, y, z } = level.gyroRadps;
    if ([x, y, z].some((rate) => Math.abs(rate) > MAX_BIAS_RADPS)) {
      throw fail('The gyro reads over 40 degrees a second at rest. If the craft was still, replace the IMU.');
    }
    const up = nearestAxis(level.accelMps2);
    if (!up)
      throw fail(
        'No axis of the IMU points up. Level the craft, and mount the IMU flat or at a right angle to the deck.',
      );

    const turn = new TurnIntegrator(level, bench.nowS());
    person.say('Lift the bow by 30 to 60 degrees, without leaning it sideways, and hold it.', {
      kind: 'bow-up',
    });
    const liftNow = () => {
      const pose = steadyPose(bench, fromS, IN_HAND);
      return pose && liftOf(level.accelMps2, pose.accelMps2, up);
    };
    const lift = await bench.until(TIMEOUT_S, () => {
      turn.add(bench.imuSince(turn.untilS));
      const lifted = liftNow();
      return lifted && length3(lifted) > MIN_LIFT_MPS2 && lifted;
    });
    if (!lift) throw fail('The bow was not lifted. Run this again, and hold it up steadily for a second.');
    const forward = nearestAxis(lift);
    if (!forward) {
      throw fail(
        'No axis of the IMU points at the bow. Mount it in line with the hull, and lift the bow straight up.',
      );
    }

    const heldSinceS = bench.nowS() - IN_HAND.forS;
    const scale = turn.scale(mean3(bench.imuSince(heldSinceS).map(({ accelMps2 }) => accelMps2)), heldSinceS);

    person.say('Set it down again.', { kind: 'level' });
    await bench.until(TIMEOUT_S, () => {
      const lifted = liftNow();
      return lifted && length3(lifted) < MIN_LIFT_MPS2 / 4;
    });

    const biasDps = [x, y, z].map((rate) => rounded(toDeg(rate), 2));
    const scaleNote =
      scale === null
        ? 'Its scale was not checked, because some readings were lost.'
        : `Its scale is ${scale.toFixed(2)}.`;
    return {
      summary:
        `The IMU's ${forward} axis points at the bow, and its ${up} axis points up. ` +
        `The gyro's bias is ${biasDps.join(', ')} deg/s. ${scaleNote}`,
      changes: { 'imu.forward': forward, 'imu.up': up, 'imu.gyro_bias_dps': biasDps },
      problem: (scale === null ? null : gyroScaleProblem(scale)) ?? undefined,
    };
  },
};
