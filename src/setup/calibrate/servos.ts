import { MAX_TRIM_US } from '../../config/rig-names.js';
import { toRad } from '../../control/math/scalar.js';
import { UserError } from '../../errors.js';
import type { ServoWiring } from '../../hardware/config.js';
import type { Rig } from '../../runtime/types.js';
import type { Person } from '../person.js';
import type { CalibrationBench, ServoName } from './bench.js';
import { markerUnseen, steadyMarker } from './marker.js';
import { prepare, type CalibrationStep } from './step.js';

const WORDS = {
  pan: { ways: { left: 'to the left', right: 'to the right' }, plus: 'left', zero: 'straight ahead' },
  tilt: { ways: { up: 'toward the sky', down: 'toward the deck' }, plus: 'up', zero: 'level' },
} as const;

// Small enough to keep the marker in the picture, or large enough to see from across the room.
const CAMERA_NUDGE_RAD = toRad(8);
const VISIBLE_NUDGE_RAD = toRad(25);
const CENTRED_RAD = toRad(0.7);
const MAX_TRIES = 8;
const FIND_MARKER_S = 6;

/** A way to tell where the turret points: by the camera, or by asking. */
interface PointingGauge {
  readonly nudgeRad: number;
  /** How far left or up the turret is from zero. */
  offRad(): Promise<number>;
  /** Makes the move, and says whether it went left or up. */
  goesPositive(move: () => Promise<void>): Promise<boolean>;
  /** False where a second look would only repeat the same flag. */
  readonly looksAgain: boolean;
}

function cameraGauge(bench: CalibrationBench, name: ServoName, rig: Rig): PointingGauge {
  const { markerId } = rig.control.follow;
  async function offRad(): Promise<number> {
    const fromS = bench.nowS();
    const seen = await bench.until(FIND_MARKER_S, () => steadyMarker(bench, markerId, fromS, 0.3));
    if (!seen) throw new UserError(bench.problemOf('camera') ?? markerUnseen(rig), 1);
    return -(name === 'pan' ? seen.bearingRad : seen.elevationRad);
  }
  return {
    nudgeRad: CAMERA_NUDGE_RAD,
    looksAgain: true,
    offRad,
    async goesPositive(move) {
      const beforeRad = await offRad();
      await move();
      const movedRad = (await offRad()) - beforeRad;
      if (Math.abs(movedRad) > CAMERA_NUDGE_RAD / 4) return movedRad > 0;
      const fix = 'Check its power and its pin, and that pan and tilt are not swapped.';
      throw new UserError(`The ${name} servo did not ${name} the camera. ${fix}`, 1);
    },
  };
}

function askingGauge(person: Person, name: ServoName): PointingGauge {
  const { ways, plus, zero } = WORDS[name];
  return {
    nudgeRad: VISIBLE_NUDGE_RAD,
    looksAgain: false,
    async offRad() {
      const text = `How many degrees ${plus} of ${zero} does the turret point now? (negative for the other way)`;
      return toRad(await person.number({ flag: `--${name}-off-deg`, text, usual: 0 }, -45, 45));
    },
    async goesPositive(move) {
      await move();
      return (
        (await person.choose<string>(
          { flag: `--${name}-went`, text: 'Which way did the turret turn?' },
          ways,
        )) === plus
      );
    },
  };
}

async function calibrateServo(
  bench: CalibrationBench,
  name: ServoName,
  start: ServoWiring,
  gauge: PointingGauge,
): Promise<ServoWiring> {
  const { minRad, maxRad, minUs, maxUs } = start;
  const usPerRad = (maxUs - minUs) / (maxRad - minRad);
  const sense = maxRad >= -minRad ? 1 : -1;
  let wiring = start;

  await bench.point(name, wiring, 0);
  if ((await gauge.goesPositive(() => bench.point(name, start, sense * gauge.nudgeRad))) !== sense > 0) {
    // Reversing moves the zero of a range that is not symmetrical. The trim puts it back where the marker is seen.
    const shiftUs = Math.round((minRad + maxRad) * usPerRad) * (start.reversed ? 1 : -1);
    wiring = { ...start, reversed: !start.reversed, trimUs: start.trimUs + shiftUs };
  }

  let centred = false;
  for (let tries = 0; tries < MAX_TRIES && !centred; tries++) {
    await bench.point(name, wiring, 0);
    const offRad = await gauge.offRad();
    centred = Math.abs(offRad) < CENTRED_RAD;
    if (!centred)
      wiring = {
        ...wiring,
        trimUs: Math.round(wiring.trimUs + offRad * usPerRad * (wiring.reversed ? 1 : -1)),
      };
    centred ||= !gauge.looksAgain;
  }
  if (!centred || Math.abs(wiring.trimUs) >= Math.min(MAX_TRIM_US, (maxUs - minUs) / 2)) {
    const fix = `Take its horn (the arm) off and refit it to point ${WORDS[name].zero}, and run this again.`;
    throw new UserError(`The ${name} servo is too far off centre for a trim to correct. ${fix}`, 1);
  }
  await bench.point(name, wiring, 0);
  return wiring;
}

export const servosStep: CalibrationStep = {
  skipReason: ({ control, hardware: { pan, tilt } }) => {
    if (!control.hasTurret) return 'the rig has no turret';
    return [pan, tilt].every(({ minRad, maxRad }) => minRad <= 0 && maxRad >= 0)
      ? null
      : "a servo's range does not include 0";
  },

  async run({ rig, person, bench: connect }) {
    const bench = await connect();
    const { markerId, standoffM } = rig.control.follow;
    await bench.point('pan', rig.hardware.pan, 0);
    await bench.point('tilt', rig.hardware.tilt, 0);

    let byCamera = false;
    if (rig.hardware.tracker) {
      const text = `Put marker ${markerId} straight ahead of the lens and level with it, about ${standoffM} m away.`;
      await prepare(person, `${text} The turret will move.`, { kind: 'marker', aheadM: standoffM, leftM: 0 });
      const fromS = bench.nowS();
      byCamera = (await bench.until(FIND_MARKER_S, () => steadyMarker(bench, markerId, fromS, 0.3))) !== null;
      if (!byCamera) person.say(bench.problemOf('camera') ?? markerUnseen(rig));
    }
    if (!byCamera)
      await prepare(
        person,
        'Stand behind the craft and watch the turret. It will pan (turn sideways), then tilt.',
        { kind: 'level' },
      );

    const changes: Record<string, boolean | number> = {};
    const summaries: string[] = [];
    for (const name of ['pan', 'tilt'] as const) {
      const was = rig.hardware[name];
      const gauge = byCamera ? cameraGauge(bench, name, rig) : askingGauge(person, name);
      const { reversed, trimUs } = await calibrateServo(bench, name, was, gauge);
      if (reversed !== was.reversed) changes[`turret.${name}.reversed`] = reversed;
      if (trimUs !== was.trimUs) changes[`turret.${name}.trim_us`] = trimUs;
      const way = reversed === was.reversed ? 'the right way' : 'the wrong way';
      summaries.push(`The ${name} servo turned ${way}, and its trim is ${trimUs} us.`);
    }
    return { summary: summaries.join(' '), changes };
  },
};
