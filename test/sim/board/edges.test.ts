// The firmware's timers and UART, sabotaged or pressed hard on the emulated chip.
import { readFileSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { blankFlash } from '../../../src/sim/board/avr.js';
import { loadHex } from '../../../src/sim/board/avr/hex.js';
import { avrBoard, driving, FIRST_RELEASE_HEX } from './probe.js';

const [TIFR1, TIMSK1, TCCR1C, OCR1A, OCR1B] = [0x36, 0x6f, 0x82, 0x88, 0x8a];
const [LEFT_US, RIGHT_US] = [1700, 1300];
/** Timer2's backstop, and one other interrupt ahead of it. */
const BACKSTOP_US = 80;

const firstRelease = (options) =>
  avrBoard({ ...options, flash: loadHex(readFileSync(FIRST_RELEASE_HEX, 'utf8'), blankFlash('uno')) });

/** Moves a compare value half of the timer's range away. */
const missMatch = (address) => (probe) => {
  const { cpu } = probe.board.core;
  const low = cpu.data[address];
  cpu.writeData(address + 1, cpu.data[address + 1] ^ 0x80);
  cpu.writeData(address, low);
};

const FAULTS = {
  'a missed match of the left ESC': missMatch(OCR1A),
  'a missed match of the right ESC': missMatch(OCR1B),
  'an extra match': (probe) => probe.board.core.cpu.writeData(TCCR1C, 0xc0),
  'an extra interrupt': ({ board: { core } }) => {
    core.layout.vectors.timers[1].slice(0, 2).forEach((vector, unit) => {
      const mask = 2 << unit;
      const registers = { flagRegister: TIFR1, flagMask: mask, enableRegister: TIMSK1, enableMask: mask };
      core.cpu.setInterruptFlag({ address: vector * 2, ...registers });
    });
  },
  'lost interrupts': (probe) => {
    const { cpu } = probe.board.core;
    const enabled = cpu.data[TIMSK1];
    cpu.writeData(TIMSK1, enabled & 1);
    probe.wait(0.001);
    cpu.writeData(TIFR1, 6);
    cpu.writeData(TIMSK1, enabled);
  },
};

/** Runs on to a time after the start of a pulse. */
function waitForPhase(probe, phaseUs) {
  for (const count = probe.pulsesOn(probe.leftPin).length; probe.pulsesOn(probe.leftPin).length === count;)
    probe.wait(0.0002);
  const { timeS, exactUs } = probe.pulsesOn(probe.leftPin).at(-1);
  probe.clock.advanceTo(timeS + (2500 - exactUs + phaseUs) / 1e6);
}

const longestUs = (probe, pin, fromS) =>
  Math.max(...probe.pulsesOn(pin, fromS).map(({ exactUs }) => exactUs));

describe('no long pulse comes of', () => {
  // Both pins high, one high, and both low.
  const PHASES_US = [600, 1500, 2100];

  test.each(Object.keys(FAULTS))('%s, and the pulses go on', (name) => {
    const probe = driving(avrBoard, 'uno', { escs: { pulseHz: 400 } });
    const fromS = probe.nowS;
    for (const phaseUs of PHASES_US) {
      waitForPhase(probe, phaseUs);
      FAULTS[name](probe);
      probe.drive(0.045);
      expect(probe.escWidths(probe.nowS - 0.005)).toEqual([[LEFT_US], [RIGHT_US]]);
    }
    expect(longestUs(probe, probe.leftPin, fromS)).toBeLessThan(LEFT_US + BACKSTOP_US);
    expect(longestUs(probe, probe.rightPin, fromS)).toBeLessThan(RIGHT_US + BACKSTOP_US);
  });

  test.each(PHASES_US)('a hang with interrupts off, %i us into a period', (phaseUs) => {
    const probe = driving(avrBoard, 'uno', { escs: { pulseHz: 400 } });
    waitForPhase(probe, phaseUs);
    probe.board.core.hang('off');
    probe.wait(0.07);
    expect(probe.escWidths()).toEqual([
      [1500, LEFT_US, 1500],
      [1500, RIGHT_US, 1500],
    ]);
  });
});

describe('the UART', () => {
  /** Keeps the line busy, with each servo's fall swept across the ESCs' edges and the tick. */
  function overrunsWhenBusy(create) {
    const probe = driving(create, 'uno', { escs: { pulseHz: 400 } });
    const tilt = { pin: 6, minUs: 600, parkUs: 1000, maxUs: 2400 };
    probe.configure({ escs: { pulseHz: 400 }, tilt });
    probe.arm();
    for (let step = 0; step < 250; step++) {
      const servoUs = 1000 + (step % 47);
      const command = probe.commandFrame({
        leftUs: 1100 + 3 * step,
        rightUs: 1105 + 3 * step,
        panUs: servoUs,
        tiltUs: servoUs,
      });
      probe.write([...command, ...Array(45).fill(0)]);
      probe.wait(76 * 20e-6);
    }
    return probe.board.overruns;
  }

  test("loses no byte however the interrupts bunch up, where the first release's did", () => {
    expect(overrunsWhenBusy(avrBoard)).toBe(0);
    expect(overrunsWhenBusy(firstRelease)).toBeGreaterThan(0);
  });

  test('a frame that an overrun cuts is counted apart from a damaged one', () => {
    const probe = driving(avrBoard, 'uno');
    const { cpu } = probe.board.core;
    const UCSR0B = 0xc1;
    probe.write(probe.commandFrame());
    probe.wait(0.0002);
    cpu.writeData(UCSR0B, cpu.data[UCSR0B] & 0x7f);
    probe.wait(0.0003);
    cpu.writeData(UCSR0B, cpu.data[UCSR0B] | 0x80);
    expect(probe.next('status')).toMatchObject({ overrunFrames: 1, badFrames: 0 });

    const frame = probe.commandFrame();
    probe.write(frame.with(9, frame[9] ^ 1));
    probe.wait(0.002);
    expect(probe.next('status')).toMatchObject({ overrunFrames: 1, badFrames: 1 });
    expect(driving(firstRelease, 'uno').next('status').overrunFrames).toBeNull();
  });
});
