// What rate of control loop this computer holds, found by running one.
import { initialState, step } from '../../control/step.js';
import { busDevicesOf, maxLoopHz } from '../../hardware/bus-budget.js';
import type { Clock } from '../../hardware/host.js';
import type { Hardware } from '../../hardware/index.js';
import { restCommand } from '../../hardware/link/outputs.js';
import { LOOP_HZ } from '../../hardware/loop-rate.js';
import { MIN_TICK_SHARE } from '../../runtime/overload-monitor.js';
import type { Rig } from '../../runtime/types.js';
import { sleep } from '../waiting.js';
import { type CheckVerdict, ok, skip, warning } from './check.js';

/** The last rate that was tried. */
export interface LoopTrial {
  readonly hz: number;
  readonly sampleHz: number;
  readonly held: boolean;
}

// The first ticks run code that is not yet compiled.
const WARM_UP_S = 0.4;
const SETTLE_S = 0.1;
const MEASURE_S = 0.4;
const NOBODY = { present: false, reason: '' } as const;

/** Runs the controller for each of the IMU's samples. Its commands are dropped, and the board is told to rest. */
export class TrialLoop {
  private tick: (() => void) | null = null;

  constructor(
    private readonly rig: Rig,
    private readonly clock: Clock,
  ) {}

  readonly onImuSample = (): void => this.tick?.();

  /** Goes down from the highest rate that the rig allows. Null if no trial could be finished. */
  async findRate(hardware: Hardware, endS: number): Promise<LoopTrial | null> {
    const { clock, rig } = this;
    const { board } = rig.hardware;
    const topHz = maxLoopHz(busDevicesOf(rig.hardware), board.i2cKhz);
    const rates = new Set([topHz, board.loopHz, 200, 100, LOOP_HZ.min].sort((a, b) => b - a));
    let state = initialState(rig.control);
    const count = { ticks: 0, samples: 0 };
    this.tick = () => {
      const readings = hardware.drain();
      ({ state } = step(rig.control, state, {
        timeS: clock.nowS(),
        ...readings,
        operator: NOBODY,
        actions: [],
      }));
      hardware.send(restCommand(rig.hardware));
      count.ticks++;
      count.samples += readings.imu.samples.length;
    };

    let trial: LoopTrial | null = null;
    for (const hz of rates) {
      const waitS: number = trial ? SETTLE_S : WARM_UP_S;
      if (trial?.held || clock.nowS() + waitS + MEASURE_S > endS) break;
      hardware.loopRate.next(hz);
      await sleep(clock, waitS);
      const fromS = clock.nowS();
      count.ticks = count.samples = 0;
      await sleep(clock, MEASURE_S);
      if (count.samples === 0) break;
      const spanS = clock.nowS() - fromS;
      const held = count.ticks >= MIN_TICK_SHARE * Math.min(count.samples, hz * spanS);
      trial = { hz, sampleHz: count.samples / spanS, held };
    }
    this.tick = null;
    return trial;
  }
}

export function checkLoop(
  trial: LoopTrial | null,
  imuProblem: string | null,
  { hardware }: Rig,
): CheckVerdict {
  const { loopHz } = hardware.board;
  if (!hardware.imu) return skip(`With no IMU the loop runs at ${LOOP_HZ.min} Hz.`);
  if (imuProblem !== null) return skip('Not checked, because this needs both the board and the IMU.');
  if (trial === null || (!trial.held && trial.hz > loopHz))
    return skip('There was not enough time left to measure it.');

  const { hz, sampleHz, held } = trial;
  const asked = `the rig file asks for ${loopHz} Hz`;
  if (!held || hz < loopHz) {
    const holds = held ? `can keep up with only ${hz} Hz` : `cannot keep up with ${hz} Hz`;
    const lower = held ? `, or set loop_hz = ${hz} under [board]` : '';
    return warning(
      `This computer ${holds}, and ${asked}.`,
      `Close any busy programs and fix any latency warning above${lower}. ` +
        'An overloaded control loop slows down by itself.',
    );
  }
  if (sampleHz >= MIN_TICK_SHARE * hz) return ok(`This computer can keep up with ${hz} Hz, and ${asked}`);
  const limited = `This computer can keep up with the ${Math.round(sampleHz)} Hz that the IMU gives, and ${asked}`;
  return loopHz > LOOP_HZ.usual && sampleHz < MIN_TICK_SHARE * loopHz
    ? warning(
        `${limited}.`,
        'Lower board.loop_hz. ' +
          'StandardFirmata gives at most 100 readings a second, and some IMU drivers have a limit too.',
      )
    : ok(limited);
}
