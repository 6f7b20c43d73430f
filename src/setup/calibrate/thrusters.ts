import type { ControlConfig } from '../../control/config.js';
import type { ImuSample } from '../../control/inputs.js';
import { clamp, GRAVITY_MPS2 } from '../../control/math/scalar.js';
import { mean, spread } from '../../control/math/statistics.js';
import { UserError } from '../../errors.js';
import type { EscWiring, ImuConfig } from '../../hardware/config.js';
import { imuRules } from '../../hardware/devices/samples.js';
import type { Rig } from '../../runtime/types.js';
import type { CalibrationBench } from './bench.js';
import { confirmMotors, NO_THRUSTERS, withStops } from './motors.js';
import type { CalibrationStep, CalibrationResult } from './step.js';

// Each thruster alone shows which way it turns the craft. Both together, set so that their turns cancel, show
// which way they push. A thruster that pushes ahead and turns the craft clockwise is the left one.

const PUSH_MPS2 = 0.4;
const MAX_PUSH_S = 1;
// A push ends early once it has had this effect, so that a craft stronger than its rig file says stays gentle.
const ENOUGH = { turnRadps: 0.3, surgeMps: 0.15 };
const CLEAR = { turnRadps: 0.1, surgeMps: 0.05 };
const BASELINE_S = 0.8;
const CALM_RADPS = 0.02;
const CALM_WITHIN_S = 10;

interface Effect {
  /** The change in yaw rate, left positive. */
  readonly turnRadps: number;
  /** The change in forward speed. */
  readonly surgeMps: number;
}

function gentleThrottle({ craft, thrusters }: ControlConfig): number {
  const { expo, deadband } = thrusters;
  const share = clamp((PUSH_MPS2 * craft.massKg) / thrusters.maxForwardN, 0.05, 0.5);
  // The root of expo * u^2 + (1 - expo) * u = share, in a form that holds for an expo of zero.
  const u = (2 * share) / (1 - expo + Math.sqrt((1 - expo) ** 2 + 4 * expo * share));
  return deadband + (1 - deadband) * u;
}

/** What a push that began at `startS` has done, against the samples from before it. */
function effectOf(samples: readonly ImuSample[], startS: number): Effect {
  // A deck that pitches puts gravity on the forward axis. The gyro says how much.
  let pitchRad = 0;
  const points = samples.map(({ capturedAtS: atS, gyroRadps, accelMps2 }, index) => {
    const dtS = atS - (samples[index - 1]?.capturedAtS ?? atS);
    pitchRad += gyroRadps.y * dtS;
    return { atS, dtS, yawRadps: gyroRadps.z, aheadMps2: accelMps2.x + GRAVITY_MPS2 * pitchRad };
  });
  const before = points.filter(({ atS }) => atS < startS);
  const during = points.filter(({ atS }) => atS >= startS);
  if (before.length === 0 || during.length === 0) return { turnRadps: 0, surgeMps: 0 };

  // The accelerometer's offset and the gyro's bias make a straight line, which is carried on under the push.
  const middleS = mean(before.map(({ atS }) => atS));
  const restMps2 = mean(before.map(({ aheadMps2 }) => aheadMps2));
  const slope =
    mean(before.map(({ atS, aheadMps2 }) => (atS - middleS) * aheadMps2)) /
    (mean(before.map(({ atS }) => (atS - middleS) ** 2)) || 1);
  const yawOf = (some: typeof points) => mean(some.map(({ yawRadps }) => yawRadps));
  return {
    turnRadps: yawOf(during.slice(-10)) - yawOf(before),
    surgeMps: during.reduce(
      (sum, { atS, dtS, aheadMps2 }) => sum + (aheadMps2 - restMps2 - slope * (atS - middleS)) * dtS,
      0,
    ),
  };
}

async function push(
  bench: CalibrationBench,
  rig: Rig,
  imu: ImuConfig,
  left: number,
  right: number,
): Promise<Effect> {
  const rules = imuRules(imu);
  const since = (timeS: number) => {
    const problem = bench.problemOf('imu');
    if (problem !== null) throw new UserError(problem, 1);
    return bench
      .imuSince(timeS)
      .map((sample) => rules.clean(sample, bench.nowS()))
      .filter((sample) => typeof sample !== 'string');
  };
  const baseline = () => since(bench.nowS() - BASELINE_S);

  await bench.wait(BASELINE_S);
  if (!(mean(baseline().map(({ accelMps2 }) => accelMps2.z)) > 0.85 * GRAVITY_MPS2)) {
    throw new UserError('The IMU says that the craft is not upright. Run `twinhelm calibrate imu` first.', 1);
  }
  if (
    !(await bench.until(
      CALM_WITHIN_S,
      () => spread(baseline().map(({ gyroRadps }) => gyroRadps.z)) < CALM_RADPS,
    ))
  ) {
    throw new UserError('The craft swings about too much to be measured. Try again in calmer water.', 1);
  }

  const throttle = gentleThrottle(rig.control);
  const startS = bench.nowS();
  const effect = () => effectOf(since(startS - BASELINE_S), startS);
  await bench.drive(MAX_PUSH_S, () => {
    const { turnRadps, surgeMps } = effect();
    const both = left !== 0 && right !== 0;
    const enough =
      Math.abs(turnRadps) > ENOUGH.turnRadps * (both ? 3 : 1) || Math.abs(surgeMps) > ENOUGH.surgeMps;
    return enough ? null : [left * throttle, right * throttle];
  });
  const result = effect();
  await bench.wait(Math.min(3 * rig.control.thrusters.spinUpS, 2));
  return result;
}

const rewire = (pins: string): string =>
  `${pins} backwards, and these ESCs cannot be reversed by a setting. ` +
  'Swap any two wires between that motor and its ESC, then run `twinhelm calibrate thrusters` again.';

async function findWiring(bench: CalibrationBench, rig: Rig, imu: ImuConfig): Promise<CalibrationResult> {
  const { kind, left, right } = rig.hardware.escs;
  const alone = async ({ pin }: EscWiring, leftShare: number): Promise<Effect> => {
    const effect = await push(bench, rig, imu, leftShare, 1 - leftShare);
    if (Math.abs(effect.turnRadps) > CLEAR.turnRadps) return effect;
    const fix =
      "Check the ESC's battery and signal wire and the propeller, and that the craft is free to turn." +
      (kind === 'reversible' ? ' If the ESC never arms, run `twinhelm calibrate neutral`.' : '');
    throw new UserError(`The thruster on pin ${pin} did not turn the craft. ${fix}`, 1);
  };
  const first = await alone(left, 1);
  const second = await alone(right, 0);

  // Thrusters on opposite sides that turn the craft the same way must push opposite ways.
  const opposed = Math.sign(first.turnRadps) === Math.sign(second.turnRadps);
  if (opposed && kind !== 'reversible') {
    const { pin } = first.surgeMps < second.surgeMps ? left : right;
    return {
      summary: 'One thruster is reversed.',
      changes: {},
      problem: rewire(`The one on pin ${pin} pushes`),
    };
  }
  const { surgeMps } = await push(bench, rig, imu, 1, opposed ? -1 : 1);
  if (Math.abs(surgeMps) < CLEAR.surgeMps) {
    throw new UserError(
      'The craft turns, but did not move forwards or backwards. ' +
        'Make sure that it is not tied up or stuck, and try again.',
      1,
    );
  }

  const firstAhead = surgeMps > 0;
  const secondAhead = firstAhead !== opposed;
  const swapped = first.turnRadps < 0 !== firstAhead;
  if (!firstAhead && kind !== 'reversible') {
    return { summary: 'Both thrusters are reversed.', changes: {}, problem: rewire('Each pushes') };
  }
  const findings = [
    ...(swapped ? ['Left and right were swapped.'] : []),
    ...(firstAhead ? [] : [`The thruster on pin ${left.pin} pushed backwards.`]),
    ...(secondAhead ? [] : [`The thruster on pin ${right.pin} pushed backwards.`]),
  ];
  if (findings.length === 0)
    return { summary: 'Both thrusters are on the correct side and push forwards.', changes: {} };
  const keys = (side: string, { pin, reversed }: EscWiring, ahead: boolean) => ({
    [`thrusters.${side}.pin`]: pin,
    [`thrusters.${side}.reversed`]: reversed === ahead,
  });
  return {
    summary: findings.join(' '),
    changes: {
      ...keys(swapped ? 'right' : 'left', left, firstAhead),
      ...keys(swapped ? 'left' : 'right', right, secondAhead),
    },
  };
}

export const thrustersStep: CalibrationStep = {
  skipReason: ({ control }) => {
    if (!control.hasThrusters) return NO_THRUSTERS;
    return control.hasImu ? null : 'the test needs an IMU';
  },

  async run(context) {
    const { rig, person } = context;
    const { imu } = rig.hardware;
    if (!imu) throw new UserError('The rig has no IMU.');
    const bench = await context.bench();
    await bench.needSensor('imu');
    person.say(
      "Disconnect the ESCs' power before you fit the propellers. " +
        'Then reconnect it, and set the craft floating or hovering with a metre clear all round. ' +
        'It will make three gentle pushes of up to a second each.',
      { kind: 'float' },
    );
    await confirmMotors(person, {
      flag: '--run-thrusters',
      text: 'Is everyone clear? May the thrusters turn now?',
    });
    return withStops(context, bench, async () => {
      person.say('To stop the thrusters, press B on the gamepad, any key or Ctrl-C.');
      await bench.readyMotors(rig.control.thrusters.armingS);
      return findWiring(bench, rig, imu);
    });
  },
};
