// A reversible ESC stops within a band of pulses that its firmware and its own clock decide. The signal wire gives
// no answer, so the pulse creeps across the band and back, and a person says when the motors stop and start. Their
// reaction makes each edge late in the direction of travel, so it cancels between the two crossings.
import { mean } from '../../control/math/statistics.js';
import { UserError } from '../../errors.js';
import type { EscConfig } from '../../hardware/config.js';
import type { Person } from '../person.js';
import type { CalibrationBench } from './bench.js';
import { confirmMotors, NO_THRUSTERS, STOPPED_BY_KEY, withStops } from './motors.js';
import type { CalibrationResult, CalibrationStep } from './step.js';

// Offsets from the rig file's neutral. They reach past SimonK's band, 1410 to 1510 us, with 2% of clock error.
const MAX_OFFSET_US = 140;
const ARMING_OFFSET_US = 100;
// An ESC arms only after some time in its band, and the narrowest known band is about 40 us wide.
const NARROW_BAND_US = 30;
const MIN_ARMING_S = 2;
const CREEP_US_PER_S = 10;
// Far enough past an edge for the motors to be plainly turning before the pulse comes back.
const OVERRUN_US = 20;
const MIN_BAND_US = 8;
// Two reactions of over a second each.
const MAX_DISAGREEMENT_US = 25;
const MAX_SWEEP_S = 600;

/** The throttles that put the same pulse on both wires. */
function throttlesFor(escs: EscConfig, offsetUs: number): readonly [number, number] {
  const { minUs, stopUs, maxUs, deadbandUs, left, right } = escs;
  const forwardUs = maxUs - stopUs;
  const edge = deadbandUs / forwardUs;
  const beyond = (-offsetUs - deadbandUs) / (stopUs - minUs - deadbandUs);
  const demand = offsetUs >= -deadbandUs ? offsetUs / forwardUs : -edge - beyond * (1 - edge);
  return [left.reversed ? -demand : demand, right.reversed ? -demand : demand];
}

/** The pulse's way: up to arm the ESCs, down across the band, and up across it again. */
class Sweep {
  offsetUs = -ARMING_OFFSET_US;
  /** Where each key was pressed. */
  readonly edgesUs: number[] = [];
  private phase: 'arming' | 'down' | 'up' = 'arming';

  constructor(
    private readonly armingUsPerS: number,
    private readonly person: Person,
  ) {}

  /** False for a key that was not asked for. */
  mark(): boolean {
    const wanted = { arming: 0, down: 2, up: 4 }[this.phase];
    if (this.edgesUs.length >= wanted) return false;
    this.edgesUs.push(this.offsetUs);
    return true;
  }

  /** False once it is over. */
  advance(dtS: number): boolean {
    const { phase, edgesUs } = this;
    const usPerS = { arming: this.armingUsPerS, down: -CREEP_US_PER_S, up: CREEP_US_PER_S }[phase];
    this.offsetUs += usPerS * dtS;
    if (phase === 'arming' && this.offsetUs >= ARMING_OFFSET_US)
      this.turn('down', 'Both motors should be turning now.');
    const [, startUs] = edgesUs;
    if (
      phase === 'down' &&
      startUs !== undefined &&
      this.offsetUs <= Math.max(startUs - OVERRUN_US, -MAX_OFFSET_US)
    )
      this.turn('up', 'Once more.');
    const isPastLimit = this.offsetUs * (this.phase === 'down' ? -1 : 1) > MAX_OFFSET_US;
    return edgesUs.length < 4 && !isPastLimit;
  }

  private turn(phase: 'down' | 'up', text: string): void {
    this.phase = phase;
    this.person.say(`${text} Press a key when both motors have stopped, and again when either starts.`, {
      kind: 'watch-motors',
    });
  }
}

function bandOf(edgesUs: readonly number[]): { centreUs: number; halfWidthUs: number } {
  const [downStop = NaN, downStart = NaN, upStop = NaN, upStart = NaN] = edgesUs;
  if (edgesUs.length < 4) {
    throw new UserError(
      'This step needs a key press each time the motors stop and start, twice over. ' +
        'Check that the ESCs have power and are set to be reversible, and press the keys in a ' +
        'terminal. If the two motors never stop together, give both ESCs the same settings.',
      1,
    );
  }
  const widthsUs = [downStop - downStart, upStart - upStop];
  const disagreementUs = Math.max(Math.abs(upStart - downStop), Math.abs(upStop - downStart));
  if (Math.min(...widthsUs) < MIN_BAND_US || disagreementUs > MAX_DISAGREEMENT_US)
    throw new UserError(
      'The two measurements do not agree. Run this again, and press a key once for each stop and each start.',
      1,
    );
  return { centreUs: mean(edgesUs), halfWidthUs: mean(widthsUs) / 2 };
}

async function run(bench: CalibrationBench, escs: EscConfig, sweep: Sweep): Promise<void> {
  let lastS = bench.nowS();
  await bench.drive(MAX_SWEEP_S, () => {
    const goesOn = sweep.advance(bench.nowS() - lastS);
    lastS = bench.nowS();
    return goesOn ? throttlesFor(escs, sweep.offsetUs) : null;
  });
}

const NEEDLESS = {
  reversible: null,
  'forward-only': 'forward-only ESCs have no neutral, and learn their range in the escs step',
  'brake-first': "a car ESC learns its neutral from its own set-up button, as its maker's manual says",
};

export const neutralStep: CalibrationStep = {
  skipReason: ({ control, hardware }) => (control.hasThrusters ? NEEDLESS[hardware.escs.kind] : NO_THRUSTERS),

  async run(context): Promise<CalibrationResult> {
    const { rig, person, named } = context;
    const { escs } = rig.hardware;
    const text =
      'Find the exact pulse that stops the motors (neutral)? Do this if a motor creeps or an ESC never arms.';
    if (!named && !(await person.confirm({ flag: '--find-neutral', text, usual: false, optional: true })))
      return {
        summary: `Skipped. The ESCs are assumed to stop at ${escs.stopUs} us.`,
        changes: {},
        skipped: true,
      };

    person.say(
      'The motors will turn slowly both ways for about a minute. Take the propellers off, then power the ESCs.',
    );
    await confirmMotors(person, { flag: '--propellers-off', text: 'Are both propellers off their motors?' });
    const bench = await context.bench();
    const { armingS } = rig.control.thrusters;
    const sweep = new Sweep(NARROW_BAND_US / Math.max(armingS, MIN_ARMING_S), person);
    const measure = async (): Promise<void> => {
      person.say(
        'Keep your hands clear while the ESCs arm. ' +
          'To stop the motors at any time, press B on the gamepad or Ctrl-C.',
      );
      await bench.readyMotors(armingS);
      await run(bench, escs, sweep);
    };
    await withStops(context, bench, measure, () => {
      if (!sweep.mark()) bench.halt(STOPPED_BY_KEY);
    });

    const { centreUs, halfWidthUs } = bandOf(sweep.edgesUs);
    const [neutralUs, deadbandUs] = [Math.round(escs.stopUs + centreUs), Math.round(halfWidthUs)];
    return {
      summary:
        `Both motors stand still within ${deadbandUs} us of ${neutralUs} us. ` +
        'The board keeps sending the old stop pulse until twinhelm next connects to it.',
      changes: { 'thrusters.neutral_us': neutralUs, 'thrusters.deadband_us': deadbandUs },
    };
  },
};
