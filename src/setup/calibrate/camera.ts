import { toDeg } from '../../control/math/scalar.js';
import { UserError } from '../../errors.js';
import { rounded } from '../statistics.js';
import { measureLens } from './lens.js';
import { markerUnseen, steadyMarker } from './marker.js';
import { TIMEOUT_S, prepare, type CalibrationStep, type CalibrationResult } from './step.js';

// A tape measure and whole pixels are good to about this share, so a smaller difference is left alone.
const AGREES = 0.02;
const STEADY_S = 1;

/**
 * A wrong field of view scales the tangent of every angle by one factor. This finds the factor under which the two
 * bearings are `apartRad` apart, or null if no lens could explain them.
 */
function lensFactor(firstRad: number, secondRad: number, apartRad: number): number | null {
  let factor = 1;
  for (let round = 0; round < 50; round++) {
    const seenRad = Math.atan(factor * Math.tan(secondRad)) - Math.atan(factor * Math.tan(firstRad));
    if (Math.abs(seenRad - apartRad) < 1e-6) return factor > 0.25 && factor < 4 ? factor : null;
    factor *= apartRad / seenRad;
  }
  return null;
}

/** For a tracker that reports boxes: the width of its view, from the marker in two measured places. */
const tapeMeasureStep: CalibrationStep = {
  skipReason({ hardware: { tracker } }) {
    if (!tracker) return 'the rig has no camera';
    return tracker.type === 'json-lines'
      ? 'a tracker that sends JSON lines measures angles and ranges itself'
      : null;
  },

  async run({ rig, person, bench: connect }): Promise<CalibrationResult> {
    const { tracker } = rig.hardware;
    const { markerId, standoffM } = rig.control.follow;
    const oldSizeM = tracker?.markers.find(({ id }) => id === markerId)?.sizeM;
    if (!tracker || oldSizeM === undefined) throw new UserError('The rig has no camera.');
    const bench = await connect();
    await bench.needSensor('camera');
    if (rig.control.hasTurret) {
      await bench.point('pan', rig.hardware.pan, 0);
      await bench.point('tilt', rig.hardware.tilt, 0);
    } else if (rig.hardware.tilt.parkRad !== 0) {
      await prepare(person, 'Prop the craft up so that its camera looks level.', { kind: 'level-camera' });
    }

    const text = "How far from the lens will you put the marker's centre, in metres?";
    const aheadM = await person.number({ flag: '--distance-m', text, usual: standoffM }, 0.2, 50);
    const fail = (message: string) => new UserError(bench.problemOf('camera') ?? message, 1);

    const place = `Put marker ${markerId} straight ahead, level with the lens and exactly ${aheadM} m from it.`;
    await prepare(person, place, { kind: 'marker', aheadM, leftM: 0 });
    const fromS = bench.nowS();
    const look = () => steadyMarker(bench, markerId, fromS, STEADY_S);
    const ahead = await bench.until(TIMEOUT_S, look);
    if (!ahead) throw fail(markerUnseen(rig));
    if (ahead.clipped)
      throw fail('Part of the marker is outside the picture. Put it further away, and run this again.');

    // Half way to the picture's edge.
    const leftM = rounded(aheadM * Math.tan(tracker.horizontalFovRad / 4), aheadM < 1 ? 2 : 1);
    const apartRad = Math.atan(leftM / aheadM);
    const move = `Move the marker exactly ${leftM} m to the craft's left, keeping it the same distance ahead.`;
    await prepare(person, move, { kind: 'marker', aheadM, leftM });
    const aside = await bench.until(TIMEOUT_S, () => {
      const seen = look();
      return seen && Math.abs(seen.bearingRad - ahead.bearingRad) > apartRad / 4 && seen;
    });
    if (!aside)
      throw fail(
        'The marker did not come to rest in its second position, or it left the picture. ' +
          'Run this again, and keep the marker still and in view.',
      );
    if (aside.bearingRad < ahead.bearingRad) {
      throw fail(
        "The marker went right in the picture. If you moved it to the craft's left, the camera is " +
          'upside down or mirrored. Fix that, then calibrate again.',
      );
    }
    const factor = lensFactor(ahead.bearingRad, aside.bearingRad, apartRad);
    if (factor === null)
      throw fail(
        'Those two views do not fit any lens, so a distance is probably wrong. ' +
          'Measure both distances, and try again.',
      );

    const fovDeg = rounded(toDeg(2 * Math.atan(factor * Math.tan(tracker.horizontalFovRad / 2))), 1);
    const radiusRad = Math.atan(factor * Math.tan(Math.asin(Math.min(oldSizeM / 2 / ahead.rangeM, 1))));
    const sizeM = rounded(2 * aheadM * Math.sin(radiusRad), 3);
    const agrees = Math.abs(factor - 1) < AGREES && Math.abs(sizeM / oldSizeM - 1) < AGREES;
    return {
      summary: `The view is ${fovDeg} degrees wide, and the marker looks ${sizeM} m across.`,
      changes: agrees ? {} : { 'tracker.horizontal_fov_deg': fovDeg, 'follow.marker_size_m': sizeM },
    };
  },
};

export const cameraStep: CalibrationStep = {
  skipReason: (rig) =>
    rig.hardware.position?.connection.kind === 'camera' ? null : tapeMeasureStep.skipReason(rig),

  run(context) {
    const { rig, host, source, overhead } = context;
    const isOverhead = overhead === true || tapeMeasureStep.skipReason(rig) !== null;
    const section = isOverhead ? 'position' : 'tracker';
    const connection = rig.hardware[section]?.connection;
    if (connection?.kind !== 'camera') {
      if (!isOverhead && source === undefined) return tapeMeasureStep.run(context);
      const flag = isOverhead ? '--overhead' : '--source';
      throw new UserError(
        `${flag} is for the built-in camera, but ${section}.type is not "camera". Leave it out.`,
      );
    }
    if (host.computer || source !== undefined) return measureLens(context, section, connection.camera);
    const summary = 'The simulator has no calibration board. To practise, name a clip of one with --source.';
    return Promise.resolve({ summary, changes: {}, skipped: true });
  },
};
