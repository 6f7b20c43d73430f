// What any board that runs our protocol must do, so that the virtual one cannot drift from the firmware.
import { describe, expect, test } from 'vitest';
import { BOARD_PROFILES } from '../../../src/hardware/profiles.js';
import { LIMITS, NONE, PROTOCOL_VERSION } from '../../../src/hardware/wire/index.js';
import {
  avrBoard,
  driving,
  gaps,
  hex,
  PAN_PIN,
  Probe,
  setupFor,
  STOP_US,
  TILT_PIN,
  virtualBoard,
} from './probe.js';

const STOPPED = [[STOP_US], [STOP_US]];
const DRIVING = [[1700], [1300]];

test.each(['uno', 'mega'])(
  'the virtual %s answers the Firmata handshake with the same bytes as the hex',
  (type) => {
    const [real, virtual] = [avrBoard, virtualBoard].map((create) => new Probe(create, type));
    expect(hex(real.heard)).toMatch(/^f9 02 05 f0 79 01 01 74 00 77 00 .* f7$/);
    expect(virtual.heard).toEqual(real.heard);
    for (const query of [[0xf9], [0xf0, 0x79, 0xf7], [0xf0, 0x6b, 0xf7], [0xf0, 0x69, 0xf7]]) {
      const answer = real.askFirmata(query);
      expect(answer).not.toBe('');
      expect(virtual.askFirmata(query)).toBe(answer);
    }
  },
);

describe.each([
  ['the virtual Uno', virtualBoard, 'uno'],
  ['the virtual Mega', virtualBoard, 'mega'],
  ["the Uno's hex", avrBoard, 'uno'],
  ["the Mega's hex", avrBoard, 'mega'],
])('%s', (_name, create, type) => {
  const profile = BOARD_PROFILES[type];
  const configured = (changes) => {
    const probe = new Probe(create, type);
    expect(probe.configure(changes)).toBe('ok');
    return probe;
  };

  describe('starting', () => {
    test('reports every 20 ms, and sends no pulse until it is configured', () => {
      const probe = new Probe(create, type);
      expect(probe.ask({ kind: 'hello', tag: 77 }, 'welcome')).toMatchObject({
        protocol: PROTOCOL_VERSION,
        tag: 77,
        chip: profile.chip,
      });
      probe.drive(0.1, { armKey: 1 });
      const statuses = probe.messages.filter(({ kind }) => kind === 'status');
      for (const gapUs of gaps(statuses.map(({ timeUs }) => timeUs))) expect(gapUs / 1000).toBeCloseTo(20, 0);
      expect(statuses.at(-1)).toMatchObject({ session: 0, armed: false, resetCause: 'power-on', analog: [] });
      expect(probe.pulses).toEqual([]);
    });

    test.each([50, 400])(
      'gives stop pulses at %i Hz and park pulses at 50 Hz, from the very first',
      (pulseHz) => {
        const probe = configured({ escs: { pulseHz, minUs: 1000, stopUs: 1000 } });
        probe.wait(0.09);
        expect(probe.escWidths()).toEqual([[1000], [1000]]);
        expect([probe.widths(PAN_PIN), probe.widths(TILT_PIN)]).toEqual([[900], [1800]]);
        for (const [pin, hz] of [
          [probe.leftPin, pulseHz],
          [PAN_PIN, 50],
        ]) {
          for (const gapS of gaps(probe.pulsesOn(pin).map(({ timeS }) => timeS)))
            expect(gapS * hz).toBeCloseTo(1, 1);
        }
      },
    );

    test("allows just the pins of the board's profile", () => {
      const probe = new Probe(create, type);
      const pins = Array.from({ length: profile.pinCount + 2 }, (_, pin) => pin);
      // The pins are judged first, so with a bad rate nothing is applied either way.
      const allowed = (setupWith) =>
        pins.filter(
          (pin) =>
            probe.configure({
              i2cKhz: 0,
              indicatorPins: [],
              analogChannels: [],
              killPin: null,
              ...setupWith(pin),
            }) === 'bad-i2c-rate',
        );
      const unused = (list) => list.filter((pin) => pin !== PAN_PIN && pin !== TILT_PIN);
      expect(allowed((leftPin) => ({ escs: { leftPin } }))).toEqual([profile.escPins[0]]);
      expect(allowed((killPin) => ({ killPin }))).toEqual(unused(profile.signalPins));
      expect(allowed((pin) => ({ indicatorPins: [null, pin] }))).toEqual(unused(profile.ledPins));
      expect(probe.pulses).toEqual([]);
    });

    test('refuses an impossible configuration, and carries on as it was', () => {
      const probe = driving(create, type);
      const startS = probe.nowS;
      for (const [verdict, changes] of [
        ['bad-pulse', { escs: { stopUs: 1099 } }],
        ['bad-pulse', { escs: { stopUs: NaN } }],
        ['bad-pulse', { escs: { pulseHz: 0 } }],
        ['bad-pulse', { escs: { pulseHz: 401 } }],
        ['bad-pulse', { escs: { pulseHz: 400, maxUs: 2351 } }],
        ['bad-pulse', { pan: { pin: PAN_PIN, minUs: 600, parkUs: 2401, maxUs: 2400 } }],
        ['bad-pin', { pan: { pin: 13, minUs: 600, parkUs: 900, maxUs: 2400 }, indicatorPins: [] }],
        ['bad-pin', { killPin: profile.firstAnalogPin + 1 }],
        ['bad-pin', { analogChannels: [16] }],
        ['bad-pin', { escs: { leftPin: NONE } }],
        ['bad-i2c-rate', { i2cKhz: 401 }],
      ]) {
        expect(probe.configure(changes), JSON.stringify(changes)).toBe(verdict);
        probe.drive(0.005);
      }
      expect(probe.escWidths(startS)).toEqual(DRIVING);
    });

    test('answers a repeated configuration again, without stopping', () => {
      const probe = driving(create, type);
      expect(probe.ask({ kind: 'configure', setup: setupFor(type) }, 'configured').verdict).toBe('ok');
      expect(probe.next('status').armed).toBe(true);
    });

    test('pulses no pin for ESCs or servos that a rig does not have', () => {
      const probe = driving(create, type);
      const noServo = { pin: NONE, minUs: 600, parkUs: 900, maxUs: 2400 };
      for (const [changes, pulsed] of [
        [{ escs: { leftPin: NONE, rightPin: NONE } }, [PAN_PIN, TILT_PIN]],
        [{ pan: noServo, tilt: noServo }, profile.escPins],
      ]) {
        expect(probe.configure(changes)).toBe('ok');
        const fromS = probe.nowS;
        probe.arm();
        probe.drive(0.08);
        const pins = probe.pulses.filter(({ timeS }) => timeS > fromS).map(({ pin }) => pin);
        expect(new Set(pins)).toEqual(new Set(pulsed));
        expect(probe.next('status')).toMatchObject({ armed: true, refusedFrames: 0 });
      }
      expect(new Set(probe.widths(probe.leftPin))).toEqual(new Set([STOP_US, 1700]));
    });

    test('lets a new host take over without a reset: disarmed, on its own stop pulse and pins', () => {
      const probe = driving(create, type);
      probe.poll(0, 5000);
      probe.drive(0.02, { indicators: 1 });
      const { armKey } = probe;
      const startS = probe.nowS;
      const escs = { leftPin: probe.rightPin, rightPin: probe.leftPin, minUs: 1000, stopUs: 1000 };
      probe.configure({ escs, pan: { pin: 8, minUs: 600, parkUs: 700, maxUs: 2400 }, indicatorPins: [] });
      const configuredS = probe.nowS;
      probe.drive(0.06, { armKey });
      for (const widths of probe.escWidths(startS))
        expect(widths.filter((us) => us !== 1700 && us !== 1300)).toEqual([1000]);
      expect(probe.escWidths(configuredS + 0.003)).toEqual([[1000], [1000]]);
      expect([probe.widths(PAN_PIN), probe.widths(PAN_PIN, configuredS), probe.widths(8)]).toEqual([
        [900],
        [],
        [700],
      ]);
      expect(probe.levels[7]).toBe(false);
      expect(probe.replies(0, configuredS)).toEqual([]);
      expect(probe.next('status')).toMatchObject({ armed: false, trip: 'new-session' });

      probe.arm();
      probe.drive(0.03);
      expect(probe.escWidths().map((widths) => widths.at(-1))).toEqual([1300, 1700]);
    });
  });

  describe('commands', () => {
    test('move the servos and indicators while disarmed, but not the ESCs', () => {
      const probe = configured();
      probe.drive(0.05, { panUs: 2001, tiltUs: 100, indicators: 2 });
      expect(probe.escWidths()).toEqual(STOPPED);
      expect([probe.widths(PAN_PIN).at(-1), probe.widths(TILT_PIN).at(-1)]).toEqual([2001, 1200]);
      expect(probe.levels).toEqual({ 13: true });
      probe.drive(0.03, { panUs: NaN, tiltUs: 9000, indicators: 1 });
      expect([probe.widths(PAN_PIN).at(-1), probe.widths(TILT_PIN).at(-1)]).toEqual([2001, 1950]);
      expect(probe.levels).toEqual({ 7: true, 13: false });
    });

    test('set the ESCs in 1 us steps, and give stop for a width outside the limits', () => {
      const probe = driving(create, type, { escs: { pulseHz: 400 } });
      const startS = probe.nowS;
      for (const leftUs of [1100, 1101, 1099, 1900, 1901, 1899, NaN]) probe.drive(0.01, { leftUs });
      expect(probe.widths(probe.leftPin, startS + 0.005)).toEqual([1100, 1101, 1500, 1900, 1500, 1899, 1500]);
      expect(probe.widths(probe.rightPin, startS)).toEqual([1300]);
    });

    test('disarm at once, and that is no trip', () => {
      const probe = driving(create, type);
      const startS = probe.nowS;
      probe.drive(0.03, { armKey: 0 });
      expect(probe.stoppedAfterS(startS)).toBeLessThan(0.023);
      expect(probe.next('status')).toMatchObject({
        armed: false,
        trip: 'none',
        armKey: probe.armKey,
        counter: probe.counter,
      });
    });

    test('are the only thing that moves a pin: plain Firmata does nothing', () => {
      const probe = configured();
      const pin = probe.leftPin;
      probe.write([
        0xf4,
        pin,
        4,
        0xe0 + pin,
        0x6c,
        0x0e,
        0xf0,
        0x6f,
        pin,
        0x6c,
        0x0e,
        0xf7,
        0xf5,
        7,
        1,
        0x90,
        0x7f,
        1,
      ]);
      probe.write([0xf0, 0x70, 3, 0x20, 4, 0x60, 0x12, 0xf7, 0xe0 + PAN_PIN, 0x6c, 0x0e, 0xff]);
      probe.wait(0.05);
      expect(new Set(probe.pulses.map(({ widthUs }) => widthUs))).toEqual(new Set([STOP_US, 900, 1800]));
      expect(probe.levels).toEqual({});
    });

    test('are refused when late, from the future, repeated or from another session', () => {
      const probe = driving(create, type);
      probe.drive(0.06);
      const startS = probe.nowS;
      const { echoUs, counter, session } = probe;
      for (const changes of [
        { echoUs: echoUs - 101_000 },
        { echoUs: echoUs + 50_000 },
        { counter },
        { session: session ^ 1 },
      ]) {
        probe.write(probe.commandFrame({ leftUs: 1900, panUs: 2000, ...changes }));
      }
      probe.wait(0.025);
      expect(probe.escWidths(startS)).toEqual(DRIVING);
      expect(probe.widths(PAN_PIN)).toEqual([900]);
      expect(probe.next('status')).toMatchObject({ refusedFrames: 4, badFrames: 0, counter });
    });

    test('are dropped and counted when damaged, at no cost to the next', () => {
      const probe = driving(create, type);
      const frame = probe.commandFrame({ leftUs: 1900 });
      probe.write([
        ...frame.with(9, frame[9] ^ 4),
        ...frame.slice(0, 12),
        ...frame.with(9, 0x85),
        ...frame.slice(1),
      ]);
      probe.drive(0.03, { leftUs: 1600 });
      expect(probe.widths(probe.leftPin)).toEqual([STOP_US, 1700, 1600]);
      expect(probe.next('status').badFrames).toBe(4);
    });

    test('cannot be replayed after a reset, even whole and with their first timing', () => {
      const probe = driving(create, type);
      probe.board.reset('external');
      const resetS = probe.nowS;
      for (const { bytes, timeS } of probe.said.splice(0)) {
        probe.clock.advanceTo(resetS + timeS);
        probe.write(bytes);
      }
      expect(probe.next('status')).toMatchObject({ session: 0, armed: false });
      expect(probe.pulses.filter(({ timeS }) => timeS > resetS)).toEqual([]);
    });
  });

  describe('trips', () => {
    function expectLatched(probe, trip) {
      const startS = probe.nowS;
      probe.drive(0.03);
      probe.drive(0.005, { armKey: 0 });
      probe.drive(0.03);
      expect(probe.escWidths(startS)).toEqual(STOPPED);
      expect(probe.next('status')).toMatchObject({ armed: false, trip });
      probe.arm();
      probe.drive(0.03);
      expect(probe.escWidths(startS)).toEqual([
        [STOP_US, 1700],
        [STOP_US, 1300],
      ]);
      expect(probe.next('status')).toMatchObject({ armed: true, trip: 'none' });
    }

    test('a silent host gets stop within 200 ms, and it holds until a fresh arm', () => {
      const probe = driving(create, type);
      const silentS = probe.nowS;
      probe.wait(0.2);
      expect(probe.stoppedAfterS(silentS)).toSatisfy((afterS) => afterS > 0.12 && afterS < 0.19);
      expectLatched(probe, 'deadline');
    });

    test('commands delayed on the way do not put off the stop', () => {
      const probe = driving(create, type);
      const [silentS, { echoUs }] = [probe.nowS, probe];
      probe.drive(0.2, { echoUs });
      expect(probe.stoppedAfterS(silentS)).toBeLessThan(0.19);
    });

    test('with I2C stuck and the host silent, stop is on time, and the bus recovers when released', () => {
      const probe = driving(create, type);
      probe.poll(0, 5000);
      probe.drive(0.011);
      const stuckS = probe.nowS;
      probe.i2cStuck = true;
      probe.wait(0.2);
      expect(probe.stoppedAfterS(stuckS)).toBeLessThan(0.19);
      expect(probe.replies(0).at(-1).result).toBe('bus-stuck');
      expect(probe.next('status')).toMatchObject({ i2cStuck: true, trip: 'deadline' });
      probe.i2cStuck = false;
      probe.wait(0.02);
      expect(probe.replies(0).at(-1)).toMatchObject({
        result: 'ok',
        bytes: probe.chip.registers.slice(0, 14),
      });
      expect(probe.next('status')).toSatisfy(({ i2cStuck, i2cTimeouts }) => !i2cStuck && i2cTimeouts > 10);
    });

    test('the kill switch stops within 30 ms, and the first cause is kept', () => {
      const probe = driving(create, type);
      const openedS = probe.nowS;
      probe.killOpen = true;
      probe.drive(0.03);
      expect(probe.stoppedAfterS(openedS)).toBeLessThan(0.03);
      probe.wait(0.17);
      expect(probe.next('status').killOpen).toBe(true);
      probe.killOpen = false;
      expectLatched(probe, 'kill-switch');
    });

    test('closing the kill switch does not start a craft that was armed while it was open', () => {
      const probe = new Probe(create, type);
      probe.killOpen = true;
      probe.configure();
      probe.arm();
      probe.drive(0.03);
      probe.killOpen = false;
      probe.drive(0.03);
      expect(probe.escWidths()).toEqual(STOPPED);
    });

    test('after a brown-out it knows nothing, and says why', () => {
      const probe = driving(create, type);
      probe.board.reset('brown-out');
      const resetS = probe.nowS;
      probe.drive(0.05);
      expect(probe.pulses.filter(({ timeS }) => timeS > resetS)).toEqual([]);
      expect(probe.next('status')).toMatchObject({ session: 0, resetCause: 'brown-out' });
    });
  });

  describe('sensors', () => {
    test('analog channels come in the order configured', () => {
      const top = profile.analogChannels.at(-1);
      const { analog } = configured({ analogChannels: [top, 0] }).next('status');
      expect(analog).toEqual([Math.floor(51.2 * (top + 1)), 51]);
    });

    test('a transfer probes, writes and reads, up to the limits', () => {
      const probe = configured();
      expect(probe.transfer()).toMatchObject({ slot: null, tag: 9, result: 'ok' });
      expect(probe.transfer({ address: 0x11 }).result).toBe('no-answer');
      expect(probe.transfer({ address: 0x11, readLength: 2 })).toMatchObject({
        result: 'no-answer',
        bytes: { length: 0 },
      });
      const values = Array.from({ length: LIMITS.writeBytes - 1 }, (_, i) => 0xff - i);
      expect(probe.transfer({ write: [10, ...values] }).result).toBe('ok');
      const { bytes } = probe.transfer({ write: [10], readLength: LIMITS.readBytes });
      expect([...bytes]).toEqual([...values, ...probe.chip.registers.slice(33, 74)]);
      expect([...probe.transfer({ readLength: 1 }).bytes]).toEqual([74]);
      for (const changes of [{ readLength: 65 }, { write: [0, 0, ...values] }, { address: 0x80 }]) {
        expect(probe.transfer(changes).result).toBe('refused');
      }
    });

    test('a pause puts a stop and a wait between the write and the read', () => {
      const probe = configured();
      probe.transfer({ write: [1], readLength: 1 });
      probe.transfer({ write: [1], readLength: 1, pauseUs: 250 });
      const { log } = probe.chip;
      expect(log.map(({ what }) => what).join(' ')).toBe('write read stop write stop read stop');
      expect(log[5].timeS - log[4].timeS).toBeGreaterThanOrEqual(250e-6);
    });

    test('transfers keep their order, and one too many is refused', () => {
      const probe = configured({ i2cKhz: 100 });
      for (const tag of [1, 2, 3])
        probe.send({ kind: 'transfer', tag, address: 0x68, write: [], readLength: 60, pauseUs: 0 });
      probe.wait(0.03);
      const tagsWith = (result) =>
        probe
          .replies(null)
          .filter((r) => r.result === result)
          .map(({ tag }) => tag);
      expect([tagsWith('ok'), tagsWith('refused')]).toEqual([[1, 2], [3]]);
    });

    test("a camera's polls and the status do not hold up the IMU's", () => {
      const probe = configured();
      probe.poll(3, 16_667, { write: [1, 2, 3, 4, 5, 6], readLength: 62, pauseUs: 100 });
      probe.poll(0, 5000);
      probe.wait(0.02);
      const startS = probe.nowS;
      probe.drive(0.3);
      const imu = probe.replies(0, startS);
      expect(imu.length).toBe(60);
      for (const gapUs of gaps(imu.map(({ timeUs }) => timeUs)))
        expect(Math.abs(gapUs - 5000)).toBeLessThan(300);
      for (const gapS of gaps(imu.map(({ arrivedS }) => arrivedS)))
        expect(Math.abs(gapS - 0.005)).toBeLessThan(0.0009);
      expect(Math.abs(probe.replies(3, startS).length - 18)).toBeLessThanOrEqual(1);
    });

    test('every poll gets its turn on a bus that is too slow for them all', () => {
      const probe = configured({ i2cKhz: 100 });
      for (let slot = 0; slot < LIMITS.pollSlots; slot++) probe.poll(slot, 1000 + slot, { readLength: 20 });
      probe.wait(0.08);
      for (let slot = 0; slot < LIMITS.pollSlots; slot++)
        expect(probe.replies(slot, 0.04).length).toBeGreaterThan(0);
    });

    test('a poll can be repeated harmlessly, replaced and stopped', () => {
      const probe = configured();
      for (const tag of [1, 1, 1, 2]) {
        probe.poll(0, 20_000, { tag });
        probe.wait(0.004);
      }
      probe.send({ kind: 'stop-poll', slot: 0 });
      probe.poll(LIMITS.pollSlots, 5000);
      probe.poll(1, 999);
      probe.wait(0.04);
      expect(probe.replies(0).map(({ tag }) => tag)).toEqual([1, 2]);
      expect([...probe.replies(LIMITS.pollSlots), ...probe.replies(1)].map((r) => r.result)).toEqual([
        'refused',
        'refused',
      ]);
    });
  });
});
