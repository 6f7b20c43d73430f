import { toDeg, toRad } from '../../control/math/scalar.js';
import type { Vec3 } from '../../control/math/vector.js';
import { UserError } from '../../errors.js';
import { earthFieldUt } from '../../hardware/devices/compass/earth-field.js';
import type { CalibrationBench } from './bench.js';
import { type CirclePoint, CircleRecorder } from './compass-circles.js';
import { fitEllipse } from './compass-fit.js';
import { compassSettings } from './compass-settings.js';
import { steadyPose } from './imu.js';
import { type CalibrationContext, type CalibrationStep, prepare, TIMEOUT_S } from './step.js';

const CIRCLES = 2;
const CIRCLES_WITHIN_S = 180;
// Looser than for the IMU's own step, since a boat that is too heavy to lift is turned afloat.
const NEARLY_STILL = { forS: 3, gyroRadps: toRad(2), accelMps2: 0.4 };
// Chips' scales are good to a tenth or two. More than this is steel nearby.
const MAX_STRENGTH_RATIO = 1.5;
const UNCHANGED = 'The compass is not calibrated. Its settings have not been changed.';

const refusal = (reason: string): UserError => new UserError(`${reason} ${UNCHANGED}`, 1);

async function turnCircles({ person }: CalibrationContext, bench: CalibrationBench): Promise<CirclePoint[]> {
  const fail = (message: string) => refusal(bench.problemOf('imu') ?? bench.problemOf('compass') ?? message);
  const fromS = bench.nowS();
  const rest = await bench.until(TIMEOUT_S, () => steadyPose(bench, fromS, NEARLY_STILL));
  if (!rest) throw fail('The craft did not stay still. Set it down, let go, and run this again.');

  const recorder = new CircleRecorder(rest, bench.nowS() - NEARLY_STILL.forS);
  const record = (): void => recorder.add(bench.imuSince(recorder.untilS), bench.compassSince(fromS));
  record();
  person.say('Keep it level, and turn it through two full circles either way, in about half a minute.', {
    kind: 'turn-circles',
  });
  let announced = 0;
  const done = await bench.until(CIRCLES_WITHIN_S, () => {
    record();
    if (recorder.circles >= announced + 1 && ++announced < CIRCLES)
      person.say('That is one circle. Keep turning.');
    return recorder.hasGap || recorder.circles >= CIRCLES;
  });
  person.say('Stop turning.', { kind: 'stop-turning' });
  if (recorder.hasGap)
    throw fail("Some of the gyro's readings were lost. Check its wires, and run this again.");
  if (!done)
    throw fail(
      `The craft turned through ${recorder.circles.toFixed(1)} circles, but this step needs ` +
        `${CIRCLES}. Run it again.`,
    );
  const problem = bench.problemOf('compass');
  if (problem !== null) throw refusal(problem);
  return recorder.points;
}

/** At the GPS's place, or else at the rig file's origin. */
async function findEarthField(
  { rig, person }: CalibrationContext,
  bench: CalibrationBench,
): Promise<Vec3 | null> {
  const { position } = rig.control;
  const fromGps = () => bench.compassSince(0).at(-1)?.earthFieldUt;
  const known = fromGps() ?? (position?.origin && earthFieldUt(position.origin));
  if (known || position?.kind !== 'gps') return known ?? null;
  person.say('Waiting for the GPS to find its position.');
  return bench.until(TIMEOUT_S, fromGps);
}

export const compassStep: CalibrationStep = {
  skipReason: ({ hardware }) =>
    !hardware.compass
      ? 'the rig has no compass'
      : hardware.imu
        ? null
        : 'the rig has no gyro to check it against',

  async run(context) {
    const { rig, person, named } = context;
    const known = rig.hardware.compass;
    const text = 'Calibrate the compass now? It must be done outdoors, with the craft fully loaded.';
    if (
      !known ||
      (!named && !(await person.confirm({ flag: '--outdoors', text, usual: false, optional: true })))
    )
      return { summary: 'Skipped. Run `twinhelm calibrate compass` outdoors.', changes: {}, skipped: true };
    const bench = await context.bench();
    await bench.needSensor('imu');
    await bench.needSensor('compass');

    await prepare(
      person,
      'Set the craft level, 5 m or more from cars and railings. Use a hand compass to point the bow ' +
        'at magnetic north, or along any bearing that you can measure. Then take the hand compass away.',
      { kind: 'face-north' },
    );
    const question = 'Which magnetic bearing does the bow point along, in degrees (0 is north, 90 east)?';
    const bearingDeg = await person.number({ flag: '--bow-deg', text: question, usual: 0 }, 0, 360);
    const ellipse = fitEllipse(await turnCircles(context, bench), -toRad(bearingDeg));
    if (typeof ellipse === 'string') throw refusal(ellipse);

    const earthUt = await findEarthField(context, bench);
    const levelUt = earthUt ? Math.hypot(earthUt.x, earthUt.y) : ellipse.radiusUt;
    if (Math.max(ellipse.radiusUt / levelUt, levelUt / ellipse.radiusUt) > MAX_STRENGTH_RATIO) {
      throw refusal(
        `The horizontal magnetic field reads ${ellipse.radiusUt.toFixed(0)} microtesla, but the ` +
          `Earth's is ${levelUt.toFixed(0)} here. ` +
          'Move away from steel and buildings, and run this again.',
      );
    }

    const settings = compassSettings(ellipse, known, earthUt);
    const { forward, up, yaw_deg: yawDeg, mirrored } = settings;
    const summary = [
      `The compass's ${forward} axis points ${Math.abs(yawDeg)} degrees ` +
        `${yawDeg < 0 ? 'right' : 'left'} of the bow, and its ${up} axis points up.`,
      `It agrees with the gyro to ${toDeg(ellipse.errorRad).toFixed(1)} degrees.`,
      mirrored && 'It turned the opposite way to the gyro, so one axis is mirrored. That is now corrected.',
      mirrored &&
        'If the chip is really mounted the other way up, the heading will ' +
          'still be right while the craft is level.',
      !earthUt &&
        "There was no GPS position, so the compass's vertical offset was not found. " +
          'The heading may be a few degrees out when the craft leans.',
    ];
    return {
      summary: summary.filter(Boolean).join(' '),
      changes: Object.fromEntries(Object.entries(settings).map(([key, value]) => [`compass.${key}`, value])),
    };
  },
};
