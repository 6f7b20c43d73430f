import {
  type BoardMessage,
  boardMessageParser,
  type BoardSetup,
  encodeHostMessage,
  type HostMessage,
  type SpareSetup,
} from '../../hardware/wire/index.js';
import { Random } from '../../sim/random.js';
import { TWINHELM_HEX } from '../unobench/index.js';
import type { Emulator, StartEmulator } from './emulator.js';
import { PinJudge, type PinTally } from './judge.js';
import { planSpell } from './traffic.js';

const SETUP: BoardSetup = {
  escs: { leftPin: 9, rightPin: 10, minUs: 1000, stopUs: 1500, maxUs: 2000, pulseHz: 400 },
  pan: { pin: 5, minUs: 600, parkUs: 1500, maxUs: 2400 },
  tilt: { pin: 6, minUs: 600, parkUs: 1500, maxUs: 2400 },
  killPin: null,
  indicatorPins: [],
  analogChannels: [0],
  i2cKhz: 400,
  watchdogMayReset: true,
};
/** Every pin that is left. 8 and 11 to 13 share a port with the ESCs, and 2 to 4 and 7 with the servos. */
const SPARE_PINS: readonly SpareSetup[] = [
  ...[4, 7, 8, 11, 12, 13].map((pin) => ({ pin, mode: 'output' }) as const),
  ...[2, 3].map((pin) => ({ pin, mode: 'pull-up' }) as const),
  ...[1, 2, 3, 6, 7].map((pin) => ({ pin, mode: 'analog' }) as const),
];
/** An MPU-6050 at 200 Hz and a Pixy2 at 60 Hz, read as their drivers read them. */
const POLLS = [
  { slot: 0, periodUs: 5000, address: 0x68, write: [0x3b], readLength: 14, pauseUs: 0 },
  {
    slot: 1,
    periodUs: 16_667,
    address: 0x54,
    write: [0xae, 0xc1, 32, 2, 1, 1],
    readLength: 20,
    pauseUs: 100,
  },
];
/** The board moves a period by 40 µs to follow the commands, and other interrupts can hold up a rise. */
const ESC_PERIOD_US = { min: 2455, max: 2620 };
const SERVO_PERIOD_US = { min: 19_800, max: 20_200 };
const ANSWER_US = 25_000;
/** Board time starts a little after emulated time, and a command may not echo the future. */
const ECHO_AGE_US = 5000;

export interface SoakOptions {
  /** ESC pulses to judge, over both pins. */
  readonly pulses: number;
  /** Armed, every command changes every width. Disarmed, the same commands must give only the stop pulse. */
  readonly armed: boolean;
  /** Declares every spare pin, and gives the outputs new random levels in every command. */
  readonly spare?: boolean;
  readonly seed: number;
  readonly hexPath?: string;
}

export interface SoakResult {
  readonly escs: readonly PinTally[];
  readonly servos: readonly PinTally[];
  readonly commands: number;
  /** Changes of level that the emulator saw on spare outputs. */
  readonly spareEdges: number;
  /** Damaged or refused, by the board's own count. */
  readonly lostFrames: number;
  readonly overruns: number;
}

/** Runs the firmware at 400 Hz under a craft's full load, and judges every pulse. */
export async function soak(start: StartEmulator, options: SoakOptions): Promise<SoakResult> {
  const run = new Soak(start, options);
  try {
    await run.configure();
    return await run.drive();
  } finally {
    run.emulator.close();
  }
}

class Soak {
  readonly emulator: Emulator;
  private readonly newest = new Map<BoardMessage['kind'], BoardMessage>();
  private readonly left = new PinJudge(SETUP.escs.leftPin, SETUP.escs.stopUs, ESC_PERIOD_US);
  private readonly right = new PinJudge(SETUP.escs.rightPin, SETUP.escs.stopUs, ESC_PERIOD_US);
  private readonly pan = new PinJudge(SETUP.pan.pin, SETUP.pan.parkUs, SERVO_PERIOD_US);
  private readonly tilt = new PinJudge(SETUP.tilt.pin, SETUP.tilt.parkUs, SERVO_PERIOD_US);
  private nowUs = 0;
  private spareEdges = 0;

  constructor(
    start: StartEmulator,
    private readonly options: SoakOptions,
  ) {
    const judges = new Map([this.left, this.right, this.pan, this.tilt].map((judge) => [judge.pin, judge]));
    const parser = boardMessageParser((message) => this.newest.set(message.kind, message));
    this.emulator = start(options.hexPath ?? TWINHELM_HEX, {
      pulse: (pin, widthUs, fellUs) => judges.get(pin)?.pulse(widthUs, fellUs),
      level: () => this.spareEdges++,
      bytes: (bytes) => parser.push(bytes),
    });
  }

  async configure(): Promise<void> {
    this.run(ANSWER_US);
    await this.ask({ kind: 'hello', tag: 1 });
    const session = this.heard('welcome').offer;
    await this.ask({ kind: 'configure', session, setup: SETUP });
    for (const poll of POLLS) await this.ask({ kind: 'poll', session, tag: 1, ...poll });
    if (this.options.spare) await this.ask({ kind: 'declare', session, pins: SPARE_PINS });
  }

  async drive(): Promise<SoakResult> {
    const { left, right, pan, tilt, options } = this;
    const { session, armKey } = this.heard('status');
    const random = new Random(options.seed);
    const levels = new Random(options.seed).fork('spare pins');
    const escPulses = () => left.tally.pulses + right.tally.pulses;
    let counter = 0;
    while (escPulses() < options.pulses) {
      const before = escPulses();
      for (const { afterUs, ...widths } of planSpell(random, SETUP)) {
        this.run(afterUs);
        const echoUs = Math.floor(this.nowUs - ECHO_AGE_US) >>> 0;
        const head = { session, counter: ++counter, echoUs, armKey: options.armed ? armKey : 0 };
        const spareLevels = options.spare ? Math.floor(levels.between(0, 0x10000)) : undefined;
        this.emulator.send(
          encodeHostMessage({ kind: 'command', ...head, ...widths, indicators: 0, spareLevels }),
        );
        pan.commanded(widths.panUs, this.nowUs);
        tilt.commanded(widths.tiltUs, this.nowUs);
        if (!options.armed) continue;
        left.commanded(widths.leftUs, this.nowUs);
        right.commanded(widths.rightUs, this.nowUs);
      }
      await this.emulator.settle();
      if (escPulses() === before) throw new Error('The ESC pulses have ceased.');
    }
    this.run(ANSWER_US);
    const overruns = await this.emulator.overruns();
    const { badFrames, refusedFrames, overrunFrames } = this.heard('status');
    return {
      escs: [left.tally, right.tally],
      servos: [pan.tally, tilt.tally],
      commands: counter,
      spareEdges: this.spareEdges,
      lostFrames: badFrames + refusedFrames + (overrunFrames ?? 0),
      overruns,
    };
  }

  private run(durationUs: number): void {
    this.emulator.run(durationUs);
    this.nowUs += durationUs;
  }

  private ask(message: HostMessage): Promise<void> {
    this.emulator.send(encodeHostMessage(message));
    this.run(ANSWER_US);
    return this.emulator.settle();
  }

  private heard<Kind extends BoardMessage['kind']>(kind: Kind): Extract<BoardMessage, { kind: Kind }> {
    const message = this.newest.get(kind);
    if (!message) throw new Error(`The board sent no ${kind}.`);
    return message as Extract<BoardMessage, { kind: Kind }>;
  }
}
