// Whether what the rig asks for reaches the board, and whether the host learns the truth about it.
import { readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { connectHardware } from '../../../src/hardware/index.js';
import { boardMessageParser, encodeBoardMessage } from '../../../src/hardware/wire/index.js';
import { checkFirmware, checkLink } from '../../../src/setup/doctor/board-checks.js';
import { blankFlash } from '../../../src/sim/board/avr.js';
import { loadHex } from '../../../src/sim/board/avr/hex.js';
import { createWorkbench } from '../../../src/sim/workbench.js';
import { FIRST_RELEASE_HEX } from '../../sim/board/probe.js';
import { rigWith } from '../../support/rigs.js';

const firstFirmware = () => loadHex(readFileSync(FIRST_RELEASE_HEX, 'utf8'), blankFlash('uno'));

/** `hear` is given the link's listener for bytes, and returns one to take its place. */
function connect(rig, { hear = (data) => data, ...options } = {}) {
  const bench = createWorkbench({ rig, ...options });
  const { ports } = bench.host;
  const open = (path, baud, listener) => ports.open(path, baud, { ...listener, data: hear(listener.data) });
  const host = { ...bench.host, ports: { list: () => ports.list(), open } };
  const hardware = connectHardware(rig.hardware, { host, allowStockFirmata: true });
  onTestFinished(() => hardware.close());
  const until = (link, withinS) => {
    const endS = bench.clock.nowS() + withinS;
    while (hardware.link.state.link !== link && bench.clock.nowS() < endS) bench.clock.advance(0.002);
    expect(hardware.link.state.link).toBe(link);
  };
  return { bench, hardware, until };
}

describe('the set-up of StandardFirmata', () => {
  const rig = rigWith({
    'imu.type': 'none',
    'tracker.type': 'none',
    'kill_switch.pin': 2,
    battery: { pin: 'A0', divider: 4, low_v: 10.5 },
  });
  const PULSED_PINS = [5, 6, 9, 10];
  const isServoConfig = (bytes) => Buffer.from(bytes).includes(Buffer.of(0xf0, 0x70));

  /** `change` is given each write to the board, and returns what arrives. */
  function onStock(change = (bytes) => bytes) {
    const link = connect(rig, { board: 'stock' });
    const { cable, clock } = link.bench;
    clock.advance(1);
    const { device } = cable;
    cable.device = { baud: device.baud, receive: (bytes) => device.receive(Uint8Array.from(change(bytes))) };
    return { ...link, inject: (...bytes) => device.receive(Uint8Array.from(bytes)) };
  }

  function expectAllWorking({ bench, hardware }) {
    const pulses = bench.pins.record(...PULSED_PINS);
    bench.clock.advance(0.045);
    expect(new Set(pulses.map(({ pin }) => pin))).toEqual(new Set(PULSED_PINS));
    expect(pulses.filter(({ pin, widthUs }) => pin >= 9 && widthUs !== 1500)).toEqual([]);
    bench.clock.advance(0.6);
    hardware.drain();
    expect(hardware.drain().board).toMatchObject({ killSwitchOpen: false, batteryV: expect.any(Number) });
  }

  test('is complete before the link is up, wherever a full buffer drops bytes from it', () => {
    for (let dropFrom = 0; dropFrom < 100; dropFrom += 5) {
      let at = null;
      const link = onStock((bytes) => {
        if (at === null && !isServoConfig(bytes)) return bytes;
        at ??= 0;
        return bytes.filter(() => ++at <= dropFrom || at > dropFrom + 6);
      });
      link.until('up', 5);
      expectAllWorking(link);
    }
  });

  test('survives a message that a stalled start left unfinished', () => {
    let cut = false;
    const link = onStock((bytes) => {
      if (cut || !isServoConfig(bytes)) return bytes;
      cut = true;
      return [0xf0, 0x79, ...bytes];
    });
    link.until('up', 5);
    expectAllWorking(link);
  });

  test('keeps the link down, and names the pin, if the board never takes it', () => {
    const leftEsc = Buffer.of(0xf0, 0x70, 9);
    const { bench, hardware } = onStock((bytes) => {
      const at = Buffer.from(bytes).indexOf(leftEsc);
      return at < 0 ? bytes : [...bytes].toSpliced(at, 8);
    });
    const states = [];
    hardware.link.state$.subscribe(({ link }) => states.push(link));
    bench.clock.advance(4);
    expect(states).not.toContain('up');
    expect(hardware.link.state.reason).toMatch(/set-up of pin 9.*flash/);
  });

  test.each([
    ['a system reset', [0xff]],
    ["a change of an ESC pin's mode", [0xf4, 10, 1]],
    ["a change of the kill switch's mode", [0xf4, 2, 1]],
  ])('is made again, with the link down meanwhile, after noise makes %s', (_what, bytes) => {
    const link = onStock();
    link.until('up', 5);
    link.inject(...bytes);
    link.until('down', 1);
    expect(link.hardware.link.state.reason).toMatch(/lost the set-up of pin/);
    link.until('up', 1);
    expectAllWorking(link);
  });
});

describe('the I2C clock', () => {
  const rigAt = (khz) => rigWith({ 'tracker.type': 'none', 'board.i2c_khz': khz });
  const TWBR = 0xb8;

  test.each([
    ['this', undefined],
    ['the first', firstFirmware()],
  ])("can be lowered to 100 kHz on %s release's firmware, and the IMU keeps its rate", (_which, flash) => {
    const { bench, hardware, until } = connect(rigAt(100), { board: 'firmware', flash });
    until('up', 3);
    bench.clock.advance(0.4);
    hardware.drain();
    bench.clock.advance(0.05);
    expect(hardware.drain().imu.samples.length).toBe(10);
    // The ATmega328P's datasheet: SCL = 16 MHz / (16 + 2 * TWBR).
    expect(16_000 / (16 + 2 * bench.cable.device.core.read(TWBR))).toBe(100);
  });

  test('of StandardFirmata will do for 100 kHz, and for less the user is told to flash', () => {
    connect(rigAt(100), { board: 'stock' }).until('up', 5);
    const { bench, hardware } = connect(rigAt(50), { board: 'stock' });
    bench.clock.advance(4.7);
    expect(hardware.link.state.reason).toMatch(/fixed at 100 kHz.*i2c_khz is 50.*twinhelm flash/);
  });

  test('at 100 kHz still has room for both the IMU and a Pixy2', () => {
    const { bench, hardware, until } = connect(rigWith({ 'board.i2c_khz': 100 }));
    until('up', 3);
    bench.clock.advance(3);
    hardware.drain();
    const counts = { imu: 0, camera: 0 };
    for (let tick = 0; tick < 200; tick++) {
      bench.clock.advance(0.005);
      const { imu, camera } = hardware.drain();
      counts.imu += imu.samples.length;
      counts.camera += camera.samples.length;
    }
    expect(counts.imu).toBeGreaterThan(190);
    expect(counts.camera).toBeGreaterThan(55);
  });

  test.each([49, 401, 100.5])('of %f kHz is refused in the rig file', (khz) => {
    expect(() => rigAt(khz)).toThrow(/i2c_khz/);
  });
});

test.each([
  ['this', undefined, /protocol 1$/],
  ['the first', firstFirmware(), /release 0\.1\.0.*twinhelm flash/],
])("doctor passes %s release's firmware, and says whether there is a newer one", (_which, flash, detail) => {
  const { hardware, until } = connect(rigWith(), { board: 'firmware', flash });
  until('up', 3);
  const check = checkFirmware({ link: hardware.link.state, health: hardware.link.health() }, false);
  expect(check).toMatchObject({ verdict: 'ok', detail: expect.stringMatching(detail) });
});

describe("doctor's verdict on frames that the board lost", () => {
  /** `counts` gives the counters of the board's nth status. */
  function verdictWith(counts) {
    let statuses = null;
    const hear = (data) => {
      const parser = boardMessageParser((message) =>
        data(encodeBoardMessage(message.kind === 'status' ? { ...message, ...counts(++statuses) } : message)),
      );
      return (bytes) => (statuses === null ? data(bytes) : parser.push(bytes));
    };
    const { bench, hardware, until } = connect(rigWith(), { hear });
    until('up', 3);
    statuses = 0;
    bench.clock.advance(1);
    return checkLink({ link: hardware.link.state, dropped: null, health: hardware.link.health() });
  }

  test('counts overruns past the wrap of their counter, and does not blame the cable', () => {
    const { detail, fix } = verdictWith((n) => ({ overrunFrames: Math.min(n, 20) }));
    expect(detail).toMatch(/0 damaged, and 20 lost to overruns/);
    expect(fix).not.toMatch(/cable/);
  });

  test('blames the cable for damage', () => {
    expect(verdictWith(() => ({ badFrames: 2 })).fix).toMatch(/shielded USB cable/);
  });

  test('asks for the current firmware when an older one cannot tell which it was', () => {
    const health = { goodFrames: 900, badFrames: 0, boardBadFrames: 2, boardOverruns: null };
    const { fix } = checkLink({ link: { link: 'up', dialect: 'twinhelm' }, dropped: null, health });
    expect(fix).toMatch(/twinhelm flash/);
    expect(fix).not.toMatch(/cable/);
  });
});
