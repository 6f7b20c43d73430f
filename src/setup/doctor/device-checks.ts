import { GRAVITY_MPS2, toDeg, toRad } from '../../control/math/scalar.js';
import { length3 } from '../../control/math/space.js';
import { hex } from '../../hardware/devices/bytes.js';
import { layoutFor } from '../../hardware/gamepad/layouts.js';
import type { Rig } from '../../runtime/types.js';
import { mean3 } from '../figures.js';
import { causeAndFix, fail, NEEDS_BOARD, ok, skip, type Verdict, warning } from './check.js';
import type { Findings, SensorName } from './examine.js';

const MAX_LEAN_RAD = toRad(30);
const REMAP = 'twinhelm calibrate gamepad';

/** `judge` is asked only about a sensor that works, and is given its name, place and rate. */
function checkSensor(findings: Findings, name: SensorName, judge: (found: string) => Verdict): Verdict {
  const sensor = findings.sensors[name];
  if (!sensor) return skip('The rig file has none.');
  if (sensor.path === null && (findings.link.link === 'down' || findings.dropped !== null))
    return NEEDS_BOARD;
  if (sensor.problem !== null) {
    // A GPS that answers but has no fix is only indoors.
    return (name === 'position' && sensor.name !== null ? warning : fail)(...causeAndFix(sensor.problem));
  }
  const place = sensor.address === null ? (sensor.path ?? '') : hex(sensor.address);
  return judge(`${sensor.name ?? sensor.type} at ${place}, ${Math.round(sensor.hz)} Hz`);
}

export const checkImu = (findings: Findings): Verdict =>
  checkSensor(findings, 'imu', (found) => {
    const forceMps2 = mean3(findings.imuSamples.map(({ accelMps2 }) => accelMps2));
    const sizeG = length3(forceMps2) / GRAVITY_MPS2;
    if (Math.abs(sizeG - 1) > 0.25) {
      const fix = 'Keep the craft still and try again. If it reads the same, replace the IMU.';
      return warning(`${found}, but gravity reads ${sizeG.toFixed(2)} g.`, fix);
    }
    const leanRad = Math.acos(forceMps2.z / length3(forceMps2));
    if (leanRad > MAX_LEAN_RAD) {
      const fix = 'If the craft is level, run `twinhelm calibrate imu`.';
      return warning(`${found}, but it leans by ${Math.round(toDeg(leanRad))} degrees.`, fix);
    }
    return ok(found);
  });

export const checkCamera = (findings: Findings, { control }: Rig): Verdict =>
  checkSensor(findings, 'camera', (found) => {
    const { markerId } = control.follow;
    const seen = findings.frames.flatMap(({ sightings }) => sightings).findLast(({ id }) => id === markerId);
    return ok(`${found}; marker ${markerId} is ${seen ? `${seen.rangeM.toFixed(1)} m away` : 'not in view'}`);
  });

export const checkPosition = (findings: Findings): Verdict => checkSensor(findings, 'position', ok);

export function checkGamepad({ pad }: Findings, { hardware: { gamepad } }: Rig): Verdict {
  if (pad.absence !== null) return warning(...causeAndFix(pad.absence));
  const layout = layoutFor(pad.identity);
  const mapped = Object.keys(gamepad.mapping).length > 0;
  const name = pad.identity?.name.replace(/\p{Cc}/gu, '') ?? 'A pad';
  const found = `${name} at ${pad.path ?? ''}, ${mapped ? 'mapped by the rig file' : `${layout.name} layout`}`;
  const held = pad.notAtRest(gamepad.mapping, gamepad.deadZone);
  if (held) {
    const fix = `Move each stick and trigger once, and let go. If that does not cure it, run \`${REMAP}\`.`;
    return warning(`${found}, but ${held} seems to be held, so the craft will not arm.`, fix);
  }
  return pad.identity && !layout.known && !mapped
    ? warning(`${found}, which is a guess.`, `Run \`${REMAP}\`.`)
    : ok(found);
}
