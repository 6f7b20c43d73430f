// What only the real machine code can show.
import { describe, expect, test } from 'vitest';
import { BOARD_PROFILES } from '../../../src/hardware/profiles.js';
import { FrameWriter } from '../../../src/hardware/wire/frame.js';
import { BOOTLOADER_DIR, flashWithBootloader } from '../../../src/sim/board/bootloader.js';
import { CHIP_LAYOUTS } from '../../../src/sim/board/avr/chips.js';
import { loadHex } from '../../../src/sim/board/avr/hex.js';
import { Random } from '../../../src/sim/random.js';
import { packagePath } from '../../../src/package.js';
import { readFileSync } from 'node:fs';
import { testNeeding } from '../../support/programs.js';
import { avrBoard, driving, gaps, PAN_PIN, Probe, STOP_US, TILT_PIN } from './probe.js';

const FUZZ_ROUNDS = Number(process.env.FUZZ_ROUNDS ?? 600);
const whole = (random, below) => Math.floor(random.between(0, below));

function pollSensors(probe) {
  probe.poll(0, 5000);
  probe.poll(1, 16_667, { write: [1, 2, 3, 4, 5, 6], readLength: 62, pauseUs: 100 });
}

describe('pulses', () => {
  test('under full load, each is a commanded width, at the configured rate, and the servos do not jitter', () => {
    const probe = driving(avrBoard, 'uno', { escs: { pulseHz: 400 } });
    const random = new Random(1);
    pollSensors(probe);
    const startS = probe.nowS;
    let wanted = [1700, 1300];
    for (let tick = 0; tick < 200; tick++) {
      const [leftUs, rightUs] = [1100 + whole(random, 801), 1100 + whole(random, 801)];
      const before = wanted;
      wanted = [leftUs, rightUs];
      const fromS = probe.nowS;
      probe.drive(0.005, { leftUs, rightUs });
      probe.wait(random.between(0, 0.001));
      expect(probe.escWidths(fromS).map((widths, i) => widths.filter((us) => us !== before[i]))).toEqual(
        [leftUs, rightUs].map((us, i) => (us === before[i] ? [] : [us])),
      );
    }
    const risesUs = probe.pulsesOn(probe.leftPin).map(({ timeS, exactUs }) => timeS * 1e6 - exactUs);
    for (const gapUs of gaps(risesUs)) expect(Math.abs(gapUs - 2500)).toBeLessThan(41);
    for (const [pin, parkUs] of [
      [PAN_PIN, 900],
      [TILT_PIN, 1800],
    ]) {
      for (const { exactUs } of probe.pulsesOn(pin, startS))
        expect(Math.abs(exactUs - parkUs)).toBeLessThan(1);
    }
    expect(probe.next('status').badFrames).toBe(0);
  });

  test.each([0, 0.0008, 0.0016])(
    'fall into step, so that a command shows in less than a pulse (offset %d s)',
    (offsetS) => {
      const probe = driving(avrBoard, 'uno', { escs: { pulseHz: 400 } });
      probe.wait(offsetS);
      probe.drive(0.2);
      const arrivesS = probe.nowS + 31 * 20e-6;
      probe.drive(0.005, { leftUs: 1600 });
      expect(probe.pulses.find(({ widthUs }) => widthUs === 1600).timeS - arrivesS).toBeLessThan(0.001);
    },
  );

  test("reach every one of the Mega's pins", () => {
    const probe = new Probe(avrBoard, 'mega');
    for (const pin of BOARD_PROFILES.mega.signalPins.filter((each) => each !== TILT_PIN)) {
      const pan = { pin, minUs: 600, parkUs: 1000 + pin, maxUs: 2400 };
      probe.configure({ pan, killPin: null, indicatorPins: [], analogChannels: [] });
      probe.wait(0.022);
      expect(probe.widths(pin)).toEqual([1000 + pin]);
    }
  });
});

const MEGA_PIN_TABLE = '/usr/share/arduino/hardware/arduino/avr/variants/mega/pins_arduino.h';
testNeeding(MEGA_PIN_TABLE)("the emulated Mega's pins are where Arduino's core has them", () => {
  const rows = readFileSync(MEGA_PIN_TABLE, 'utf8').matchAll(/^\s*P[A-L]\s*,\s*\/\/ P([A-L]) (\d)/gm);
  expect(CHIP_LAYOUTS.atmega2560.pins).toEqual([...rows].map(([, port, bit]) => port + bit));
});

describe('when the program hangs', () => {
  function expectStopPulseResumes(probe, interrupts, withinS) {
    const hungS = probe.nowS;
    probe.board.core.hang(interrupts);
    probe.drive(0.25);
    expect(probe.stoppedAfterS(hungS)).toBeLessThan(withinS);
    expect(probe.escWidths(hungS + withinS)).toEqual([[STOP_US], [STOP_US]]);
    expect(probe.pulsesOn(probe.leftPin, probe.nowS - 0.1).length).toBeGreaterThanOrEqual(4);
    return probe.next('status');
  }

  test.each(['uno', 'mega'])('the %s restarts, cuts no pulse short, and can be armed again', (type) => {
    const probe = driving(avrBoard, type, { escs: { pulseHz: 400 } });
    const status = expectStopPulseResumes(probe, 'on', 0.04);
    expect(status).toMatchObject({ session: 0, resetCause: 'watchdog', trip: 'watchdog' });
    expect(probe.widths(probe.leftPin)).toEqual([STOP_US, 1700, STOP_US]);
    probe.configure();
    probe.arm();
    probe.drive(0.03);
    expect(probe.widths(probe.leftPin).at(-1)).toBe(1700);
  });

  test.each(['uno', 'mega'])('with interrupts off too, the watchdog resets the %s', (type) => {
    const status = expectStopPulseResumes(driving(avrBoard, type), 'off', 0.07);
    expect(status).toMatchObject({ resetCause: 'watchdog', trip: 'watchdog' });
  });

  test('the deadline acts by itself, even with the watchdog out of action', () => {
    const probe = driving(avrBoard, 'uno');
    const { cpu } = probe.board.core;
    const WDTCSR = 0x60;
    for (const value of [0x18, 0]) cpu.writeData(WDTCSR, value);
    const hungS = probe.nowS;
    probe.board.core.hang('on');
    probe.drive(0.2);
    expect(probe.stoppedAfterS(hungS)).toSatisfy((afterS) => afterS > 0.12 && afterS < 0.19);
  });

  function behindBootloader(type, waitS, changes) {
    const memory = flashWithBootloader(type);
    loadHex(readFileSync(packagePath(BOARD_PROFILES[type].hexFile), 'utf8'), memory.flash);
    const probe = new Probe((options) => avrBoard({ ...options, ...memory }), type);
    probe.wait(waitS);
    probe.configure(changes);
    probe.arm();
    probe.drive(0.03);
    return probe;
  }

  testNeeding(BOOTLOADER_DIR)(
    'the stop pulse resumes behind Optiboot, which wipes the cause of a reset',
    () => {
      expect(expectStopPulseResumes(behindBootloader('uno', 0), 'off', 0.07).resetCause).toBe('unknown');
    },
  );

  testNeeding(BOOTLOADER_DIR)(
    "the old Nano's bootloader, which would reset for ever, is kept out of it",
    () => {
      const probe = behindBootloader('nano-old', 1.5, { watchdogMayReset: false });
      expect(expectStopPulseResumes(probe, 'on', 0.06).resetCause).toBe('watchdog');
    },
  );
});

describe('fuzzing', () => {
  /** Noise, damaged commands, and intact frames of nonsense, which get past the CRC to the code behind it. */
  function garbage(random, probe) {
    const noise = (length, below = 256) => Array.from({ length }, () => whole(random, below));
    const command = probe.commandFrame({ leftUs: 1900, panUs: 2000 });
    const at = whole(random, command.length - 1);
    const frame = (id, bytes) => new FrameWriter().begin(id).u16(probe.session).bytes(bytes).end();
    const makers = [
      () => noise(whole(random, 80)),
      () => [0xf0, ...noise(whole(random, 150), 128), 0xf7],
      () => command.with(at, command[at] ^ (1 + whole(random, 255))),
      () => [...command.slice(0, at + 1), 0, ...command.slice(at + 1)].with(0, at ? 0xf0 : 0),
      () => frame(whole(random, 16), noise(whole(random, 50))),
      () => frame(4, [0, 0x68, ...noise(2 + whole(random, 30), 80)]),
      () =>
        frame(5, [
          whole(random, 8),
          ...noise(2),
          0,
          0,
          whole(random, 256),
          0x68,
          ...noise(2 + whole(random, 30), 80),
        ]),
      () => frame(6, [whole(random, 8)]),
      () =>
        frame(
          7,
          Array.from({ length: whole(random, 3) }, () => [whole(random, 24), whole(random, 5)]).flat(),
        ),
      () => frame(7, noise(whole(random, 40), 4)),
    ];
    return makers[whole(random, makers.length)]();
  }

  test('no bytes move a pin, restart the Uno or fill half of its memory', () => {
    const probe = driving(avrBoard, 'uno');
    const { data } = probe.board.core.cpu;
    const [RAM_START, PAINT] = [0x100, 0xa7];
    const half = RAM_START + 1024;
    data.fill(PAINT, half, data.length - 200);
    data.fill(PAINT, data.length - 200, probe.board.core.cpu.SP);
    const random = new Random(2);
    for (let round = 0; round < FUZZ_ROUNDS; round++) {
      // Until then, nonsense may be declared. From then on the board is sure to report spare pins.
      if (round === FUZZ_ROUNDS >> 1)
        probe.send({
          kind: 'declare',
          pins: [
            { pin: 8, mode: 'output' },
            { pin: 3, mode: 'analog' },
          ],
        });
      const bytes = garbage(random, probe);
      probe.write([...bytes, ...probe.commandFrame({ spareLevels: whole(random, 0x10000) })]);
      probe.wait((bytes.length + 33) * 25e-6);
      probe.heard.length = probe.said.length = 0;
      probe.messages = probe.messages.slice(-1);
    }
    expect(probe.escWidths()).toEqual([
      [STOP_US, 1700],
      [STOP_US, 1300],
    ]);
    expect(probe.pulsesOn(PAN_PIN).filter(({ exactUs }) => Math.abs(exactUs - 900) >= 1)).toEqual([]);
    expect(probe.next('status')).toMatchObject({
      session: probe.session,
      armed: true,
      resetCause: 'power-on',
    });
    expect(probe.next('readings').session).toBe(probe.session);
    expect(probe.parser.badFrames).toBe(0);
    // scripts/build-firmware.js allows this much for the stack when it checks that half of the RAM is free.
    const stackBytes = data.length - data.findIndex((byte, address) => address >= half && byte !== PAINT);
    expect(stackBytes).toBeLessThanOrEqual(160);
  }, 0);
});
