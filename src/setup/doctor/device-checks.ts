import { GRAVITY_MPS2, toDeg, toRad } from '../../control/math/scalar.js';
import { length3 } from '../../control/math/space.js';
import { RECORDING } from '../../camera/source.js';
import { hex } from '../../hardware/devices/bytes.js';
import { layoutFor, padName } from '../../hardware/gamepad/layouts.js';
import type { Rig } from '../../runtime/types.js';
import { mean3 } from '../statistics.js';
import { causeAndFix, fail, NEEDS_BOARD, ok, skip, type CheckVerdict, warning } from './check.js';
import { type Observations, type SensorName, USUAL_DEVICES } from './examine.js';

const MAX_LEAN_RAD = toRad(30);
// Slower than this, one lost frame is a gap that pauses the thrust.
const MIN_CAMERA_HZ = 9;
const EARTH_FIELD_UT = [22, 67] as const;
const CALIBRATE_COMPASS = 'twinhelm calibrate compass';
const REMAP = 'twinhelm calibrate gamepad';

/** `judge` is asked only about a sensor that works, and is given its name, place and rate. */
function checkSensor(
  observations: Observations,
  name: SensorName,
  judge: (found: string) => CheckVerdict,
): CheckVerdict {
  const sensor = observations.sensors[name];
  if (!sensor) return skip('The rig file has none.');
  if (sensor.path === null && (observations.link.link === 'down' || observations.dropped !== null))
    return NEEDS_BOARD;
  if (sensor.problem !== null) {
    // A GPS that answers but has no fix is only indoors.
    return (name === 'position' && sensor.name !== null ? warning : fail)(...causeAndFix(sensor.problem));
  }
  const place = sensor.address === null ? (sensor.path ?? '') : hex(sensor.address);
  const where = ['auto', 'pi'].includes(place) ? '' : ` at ${place}`;
  const verdict = judge(`${sensor.name ?? sensor.type}${where}, ${Math.round(sensor.hz)} Hz`);
  if (sensor.name === RECORDING) {
    const fix = 'Before the craft is launched, set its source to "auto" in the rig file.';
    return warning(`${verdict.detail}. A recording does not show where the craft is.`, fix);
  }
  if (sensor.type === 'camera' && sensor.hz < MIN_CAMERA_HZ) {
    const fix = 'Give the camera more light, or lower picture_px in the rig file.';
    return warning(`${verdict.detail}. That is too slow to steer by.`, fix);
  }
  return verdict;
}

export const checkImu = (observations: Observations): CheckVerdict =>
  checkSensor(observations, 'imu', (found) => {
    const forceMps2 = mean3(observations.imuSamples.map(({ accelMps2 }) => accelMps2));
    const sizeG = length3(forceMps2) / GRAVITY_MPS2;
    if (Math.abs(sizeG - 1) > 0.25) {
      const fix = 'Keep the craft still and try again. If you get the same result, replace the IMU.';
      return warning(`${found}, but gravity reads ${sizeG.toFixed(2)} g.`, fix);
    }
    const leanRad = Math.acos(forceMps2.z / length3(forceMps2));
    if (leanRad > MAX_LEAN_RAD) {
      const fix = 'If the craft is level, run `twinhelm calibrate imu`.';
      return warning(`${found}, but it leans by ${Math.round(toDeg(leanRad))} degrees.`, fix);
    }
    return ok(found);
  });

export const checkCamera = (observations: Observations, { control, hardware }: Rig): CheckVerdict =>
  checkSensor(observations, 'camera', (found) => {
    const { markerId } = control.follow;
    const seen = observations.frames
      .flatMap(({ sightings }) => sightings)
      .findLast(({ id }) => id === markerId);
    const connection = hardware.tracker?.connection;
    const camera = connection?.kind === 'camera' ? connection.camera : null;
    const marker =
      camera?.marker === 'ball'
        ? `the ${camera.ballColour} ball`
        : `${camera ? 'tag' : 'marker'} ${markerId}`;
    return ok(`${found}; ${marker} is ${seen ? `${seen.rangeM.toFixed(1)} m away` : 'not in view'}`);
  });

export const checkPosition = (observations: Observations): CheckVerdict =>
  checkSensor(observations, 'position', ok);

/** Null if the rig has no compass and none answers. */
export function checkCompass(observations: Observations, { control }: Rig): CheckVerdict | null {
  if (!control.compass) {
    const address = observations.scan?.answering.find((at) => USUAL_DEVICES.get(at)?.section === 'compass');
    const fix = 'To use it, add [compass] with type = "auto".';
    return address === undefined
      ? null
      : skip(`The rig file has none, but one may be at ${hex(address)}. ${fix}`);
  }
  const { calibrated } = control.compass;
  return checkSensor(observations, 'compass', (found) => {
    const { compassSamples: samples } = observations;
    const fieldUt = mean3(samples.map((sample) => sample.fieldUt));
    const sizeUt = length3(fieldUt);
    const reads = `${found}, ${sizeUt.toFixed(0)} microtesla`;
    if (!calibrated)
      return warning(`${reads}, but it is not calibrated.`, `Outdoors, run \`${CALIBRATE_COMPASS}\`.`);
    const earthUt = samples.at(-1)?.earthFieldUt;
    const [minUt, maxUt] = earthUt ? [0.8 * length3(earthUt), 1.2 * length3(earthUt)] : EARTH_FIELD_UT;
    if (sizeUt < minUt || sizeUt > maxUt) {
      const expected = earthUt ? `${length3(earthUt).toFixed(0)} here` : `${minUt} to ${maxUt}`;
      const fix = `Move the craft away from steel and magnets. If it reads the same outdoors, run \`${CALIBRATE_COMPASS}\`.`;
      return warning(`${reads}, but the Earth's field is ${expected}.`, fix);
    }
    const bearingDeg = Math.round(toDeg(Math.atan2(fieldUt.y, fieldUt.x)) + 360) % 360;
    return ok(`${reads}; the bow points ${bearingDeg} degrees magnetic`);
  });
}

export function checkGamepad({ pad }: Observations, { hardware: { gamepad, rc } }: Rig): CheckVerdict {
  if (pad.absence !== null && rc && gamepad.path === null)
    return skip('No gamepad is connected. You do not need one to drive by radio.');
  if (pad.absence !== null) return warning(...causeAndFix(pad.absence));
  const layout = layoutFor(pad.identity, gamepad);
  if (layout.problem !== null) return warning(...causeAndFix(layout.problem));
  const name = pad.identity ? padName(pad.identity) : 'A gamepad';
  const how = layout.mapped ? 'mapped by the rig file' : `${layout.name ?? 'unknown'} layout`;
  const found = `${name} at ${pad.path ?? ''}, ${how}`;
  const held = pad.notAtRest(layout.bindings, gamepad.deadZone);
  if (held) {
    const fix = `Move each stick and trigger once, and let go. If that does not fix it, run \`${REMAP}\`.`;
    return warning(`${found}, but ${held} seems to be held, so the craft will not arm.`, fix);
  }
  return ok(found);
}
