import { length3, subtract3 } from '../../control/math/space.js';
import { UserError } from '../../errors.js';
import { mean3, spread3 } from '../statistics.js';
import type { CalibrationBench } from './bench.js';
import { confirmMotors, NO_THRUSTERS, STOPPED_BY_KEY, withStops } from './motors.js';
import type { CalibrationStep } from './step.js';

// An ESC learns its range only if it sees full throttle as it powers up. To one that already has power the same
// pulse means full thrust. So the pulse rises slowly, while the IMU watches for any sign of a live motor.
const RISE_S = 3;
const MOVED_RADPS = 0.1;
const SHAKEN_MPS2 = 0.3;
const MAX_HIGH_S = 20;
// BLHeli stores the bottom after 3 s.
const LOW_S = 5;

/** Makes a test of whether the craft has turned, been pushed or shaken since now. With no IMU it never has. */
function watchForMotion(bench: CalibrationBench): () => boolean {
  const recent = (forS: number) => bench.imuSince(bench.nowS() - forS);
  const before = recent(0.5);
  return () => {
    const now = recent(0.1);
    if (before.length === 0 || now.length === 0) return false;
    const changed = (reading: 'gyroRadps' | 'accelMps2', limit: number) => {
      const was = mean3(before.map((sample) => sample[reading]));
      const readings = now.map((sample) => sample[reading]);
      return length3(subtract3(mean3(readings), was)) > limit || spread3(readings) > limit;
    };
    return changed('gyroRadps', MOVED_RADPS) || changed('accelMps2', SHAKEN_MPS2);
  };
}

export const escsStep: CalibrationStep = {
  skipReason: ({ control, hardware }) => {
    if (!control.hasThrusters) return NO_THRUSTERS;
    return hardware.escs.kind === 'forward-only' ? null : 'only forward-only ESCs learn their range this way';
  },

  async run(context) {
    const { rig, person } = context;
    const { minUs, maxUs } = rig.hardware.escs;
    person.say(
      'This step could run the motors at full speed, because the ESCs learn ' +
        'their range from a full-throttle pulse.',
    );
    await confirmMotors(person, { flag: '--propellers-off', text: 'Are both propellers off their motors?' });
    person.say("Disconnect the ESCs' battery. Leave the board on USB.", { kind: 'disconnect-escs' });
    await confirmMotors(person, { flag: '--escs-unpowered', text: "Is the ESCs' battery disconnected?" });
    const bench = await context.bench();
    await bench.readyMotors(1);

    const progress = { high: false, beeped: false };
    const onKey = (): void => {
      if (progress.high) progress.beeped = true;
      else bench.halt(STOPPED_BY_KEY);
    };
    const teach = async (): Promise<void> => {
      person.say(
        'Keep your hands clear while the pulse rises to full throttle. ' +
          'To stop, press B on the gamepad, any key or Ctrl-C.',
      );
      await bench.wait(1);
      const moved = watchForMotion(bench);
      const startS = bench.nowS();
      await bench.drive(RISE_S + MAX_HIGH_S, () => {
        const throttle = Math.min((bench.nowS() - startS) / RISE_S, 1);
        if (!progress.high && moved()) {
          throw new UserError(
            'The craft moved, so the ESCs may have power. Disconnect their battery first.',
            1,
          );
        }
        if (!progress.high && throttle === 1) {
          progress.high = true;
          const text =
            'Connect the battery now, and press a key after the beeps. ' +
            `The full-throttle pulse ends in ${MAX_HIGH_S} s.`;
          person.say(text, { kind: 'connect-escs' });
        }
        return progress.beeped ? null : [throttle, throttle];
      });
      person.say('Sending the stop pulse. Listen for the ESCs to beep again.');
      await bench.wait(LOW_S + rig.control.thrusters.armingS);
    };
    await withStops(context, bench, teach, onKey);
    return {
      summary:
        `The ESCs were sent pulses of ${maxUs} and ${minUs} us. ` +
        'An ESC that beeped both times has stored that range.',
      changes: {},
    };
  },
};
