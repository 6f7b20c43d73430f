import { driverTypesOf } from '../../config/driver-types.js';
import { type Changes, formatValue, setKeys, updateRigFile } from '../../config/edit.js';
import { parseRig } from '../../config/rig.js';
import { UserError } from '../../errors.js';
import { type DevicePaths, withDevices } from '../../runtime/real-craft.js';
import type { Rig } from '../../runtime/types.js';
import type { Person } from '../person.js';
import { CalibrationBench, type CalibrationBenchOptions } from './bench.js';
import { cameraStep } from './camera.js';
import { compassStep } from './compass.js';
import { escsStep } from './escs.js';
import { gamepadStep } from './gamepad.js';
import { imuStep } from './imu.js';
import { STEP_NAMES, type StepName } from './names.js';
import { neutralStep } from './neutral.js';
import { radioStep } from './radio.js';
import { servosStep } from './servos.js';
import type { CalibrationStep, LensOptions } from './step.js';
import { thrustersStep } from './thrusters.js';

const STEPS: Record<StepName, CalibrationStep> = {
  gamepad: gamepadStep,
  radio: radioStep,
  imu: imuStep,
  servos: servosStep,
  camera: cameraStep,
  escs: escsStep,
  neutral: neutralStep,
  thrusters: thrustersStep,
  compass: compassStep,
};

export interface CalibrateOptions extends CalibrationBenchOptions, DevicePaths, LensOptions {
  readonly rig: Rig;
  readonly person: Person;
  /** Every step that the rig has a use for, when empty. */
  readonly steps?: readonly StepName[];
  /** False leaves the rig file as it is. */
  readonly save: boolean;
}

function chooseSteps({ rig, steps = [] }: CalibrateOptions): StepName[] {
  for (const name of steps) {
    const needless = STEPS[name].skipReason(rig);
    if (needless) throw new UserError(`The ${name} step does not apply: ${needless}.`);
  }
  return STEP_NAMES.filter((name) =>
    steps.length > 0 ? steps.includes(name) : !STEPS[name].skipReason(rig),
  );
}

/** Runs the steps in order. Each one's results are saved as it ends, so a later failure loses nothing. */
export async function calibrate(options: CalibrateOptions): Promise<{ rig: Rig; changes: Changes }> {
  const { host, person, signal, save, source, overhead } = options;
  const { path } = options.rig;
  if (save && path === null) {
    throw new UserError(
      'A preset cannot be changed. Make a rig file with `twinhelm init`, or add --dry-run.',
    );
  }
  const names = chooseSteps(options);
  const named = Boolean(options.steps?.length);
  let rig = withDevices(options.rig, options);
  let changes: Changes = {};
  const opened: CalibrationBench[] = [];
  const bench = async (): Promise<CalibrationBench> => {
    if (opened[0]) return opened[0];
    const fresh = new CalibrationBench(rig.hardware, options);
    opened.push(fresh);
    person.say('Connecting to the board.');
    await fresh.connect();
    return fresh;
  };

  try {
    for (const [index, name] of names.entries()) {
      if (signal?.aborted) throw new UserError('Stopped at your request.', 1);
      person.say(`\nStep ${index + 1} of ${names.length}: ${name}`);
      const result = await STEPS[name].run({ rig, host, person, signal, named, bench, source, overhead });
      if (result.skipped && named) throw new UserError(result.summary, 1);
      person.say(result.summary);
      const entries = Object.entries(result.changes);
      for (const [key, value] of entries) {
        person.say(`  ${key} ${value === null ? 'is removed' : `= ${formatValue(value)}`}`);
      }
      if (entries.length > 0) {
        const text =
          save && path ? updateRigFile(path, result.changes).text : setKeys(rig.text, result.changes);
        const next = parseRig(text, path, { driverTypes: driverTypesOf(options.drivers) });
        if (save) person.say(`Saved in ${path ?? ''}.`);
        // The board is given its stop pulse on connecting, so the steps to come must connect afresh.
        if (next.hardware.escs.stopUs !== rig.hardware.escs.stopUs) await opened.pop()?.close();
        rig = withDevices(next, options);
        changes = { ...changes, ...result.changes };
      }
      if (result.problem) throw new UserError(result.problem, 1);
    }
  } finally {
    await opened[0]?.close();
  }
  return { rig, changes };
}
