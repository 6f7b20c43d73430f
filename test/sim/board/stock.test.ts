import { expect, test } from 'vitest';
import { createVirtualBoard } from '../../../src/sim/board/virtual.js';
import { createAvrBoard, blankFlash } from '../../../src/sim/board/avr.js';
import { loadHex } from '../../../src/sim/board/avr/hex.js';
import { fetchStockFirmata } from '../../../src/benchmarks/unobench/index.js';
import { readFileSync } from 'node:fs';
import { gaps, hex, Probe } from './probe.js';

// With REAL_STOCK=1 these tests run on a real StandardFirmata, to show that the model is true to it.
// That build is version 2.4, so it skips those of what changed in 2.5.
const testOf25 = test.skipIf(process.env.REAL_STOCK);
const create = (options) =>
  process.env.REAL_STOCK
    ? createAvrBoard({
        ...options,
        flash: loadHex(readFileSync(fetchStockFirmata(), 'utf8'), blankFlash('uno')),
      })
    : createVirtualBoard({ ...options, dialect: 'stock' });

function booted() {
  const probe = new Probe(create);
  probe.wait(2.2);
  return probe;
}

const pair = (value) => [value & 0x7f, value >> 7];
const attach = (pin, minUs, maxUs) => [0xf0, 0x70, pin, ...pair(minUs), ...pair(maxUs), 0xf7];
const I2C_ON = [0xf0, 0x78, 0, 0, 0xf7];
const i2c = (address, mode, ...values) => [0xf0, 0x76, address, mode, ...values.flatMap(pair), 0xf7];

/** To the nearest 10 us, since the real sketch's pulses are a few microseconds out. */
function widthAfter(probe, bytes) {
  probe.write(bytes);
  probe.wait(0.05);
  return Math.round(probe.pulsesOn(9).at(-1).exactUs / 10) * 10;
}

testOf25('says nothing while it blinks, then gives its version and name at 57600 baud', () => {
  const probe = new Probe(create);
  probe.wait(2);
  expect(probe.heard).toEqual([]);
  probe.wait(0.2);
  expect(hex(probe.heard)).toMatch(/^f9 02 05 f0 79 02 05 53 00 74 00 .* f7$/);
  expect(probe.board.baud).toBe(57600);
  const pins = probe
    .askFirmata([0xf0, 0x6b, 0xf7], 0.05)
    .slice(6)
    .split('7f')
    .map((pin) => pin.trim());
  expect([pins.length, pins[0], pins[3], pins[18]]).toEqual([
    21,
    '',
    '00 01 0b 01 01 01 03 08 04 0e',
    '00 01 0b 01 01 01 02 0a 04 0e 06 01',
  ]);
  expect(probe.askFirmata([0xf0, 0x69, 0xf7])).toBe(`f0 6a ${'7f '.repeat(14)}00 01 02 03 04 05 f7`);
});

test('starts a servo at 1500 us, takes small values as degrees, and holds the last for ever', () => {
  const probe = booted();
  expect(widthAfter(probe, attach(9, 1000, 2000))).toBe(1500);
  const widths = [1700, 2300, 0, 45, 543].map((value) => widthAfter(probe, [0xe9, ...pair(value)]));
  expect(widths).toEqual([1700, 2000, 1000, 1250, 2000]);
  probe.wait(0.5);
  expect(probe.pulsesOn(9, probe.nowS - 0.1).length).toBe(5);
});

test("reports a pin's mode, and the last width written to it", () => {
  const probe = booted();
  const stateOf = (pin) => probe.askFirmata([0xf0, 0x6d, pin, 0xf7]);
  expect(stateOf(9)).toBe('f0 6e 09 01 00 f7');
  probe.write([...attach(9, 544, 2700), 0xe9, ...pair(1500), ...I2C_ON]);
  expect([stateOf(9), stateOf(18)]).toEqual(['f0 6e 09 04 5c 0b f7', 'f0 6e 12 06 00 f7']);
});

test('wraps a lower limit of 1100 us to 76', () => {
  expect(widthAfter(booted(), [...attach(9, 1100, 1900), 0xe9, 0, 0])).toBe(80);
});

test('resumes the old pulse when a servo is attached again after a system reset', () => {
  const probe = booted();
  widthAfter(probe, [...attach(9, 1000, 2000), 0xe9, ...pair(1800)]);
  probe.askFirmata([0xff]);
  expect(widthAfter(probe, attach(9, 1000, 2000))).toBe(1800);
});

test('swallows commands after a lost end of sysex', () => {
  const probe = booted();
  expect(widthAfter(probe, [...attach(9, 1000, 2000), 0xf0, 0x01, 0xe9, ...pair(1700)])).toBe(1500);
  expect(widthAfter(probe, [0xf7, 0xe9, ...pair(1700)])).toBe(1700);
});

test('writes and reads I2C', () => {
  const probe = booted();
  const answer = probe.askFirmata([...I2C_ON, ...i2c(0x68, 0, 0x3b, 0xff), ...i2c(0x68, 8, 0x3b, 2)]);
  expect(answer).toBe('f0 77 68 00 3b 00 7f 01 3c 00 f7');
});

testOf25('answers for an absent device with a text and an empty reply', () => {
  expect(booted().askFirmata([...I2C_ON, ...i2c(0x11, 8, 2)])).toMatch(
    /^f0 71 49 00 32 00 43 00 .* f7 f0 77 11 00 00 00 f7$/,
  );
});

test('polls I2C at the sampling interval until told to stop', () => {
  const probe = booted();
  probe.write([...I2C_ON, 0xf0, 0x7a, 10, 0, 0xf7, ...i2c(0x68, 0x10, 0x3b, 14)]);
  probe.wait(0.2);
  const readsS = probe.chip.log.filter(({ what }) => what === 'read').map(({ timeS }) => timeS);
  for (const gapS of gaps(readsS.slice(2))) expect(Math.abs(gapS - 0.01)).toBeLessThan(0.0015);
  expect(readsS.length).toBeGreaterThan(17);
  probe.askFirmata(i2c(0x68, 0x18));
  expect(probe.askFirmata([])).toBe('');
});

test('freezes at the last throttle while the bus is stuck', () => {
  const probe = booted();
  probe.write([...attach(9, 1000, 2000), 0xe9, ...pair(1700), ...I2C_ON, ...i2c(0x68, 0x10, 0x3b, 14)]);
  probe.i2cStuck = true;
  probe.wait(0.05);
  expect(widthAfter(probe, [0xe9, ...pair(1500)])).toBe(1700);
});

testOf25('reports analog channels and digital inputs, and drives outputs', () => {
  const probe = booted();
  expect(probe.askFirmata([0xc1, 1, 0xc1, 0])).toBe('e1 66 00');
  expect(probe.askFirmata([0xf4, 2, 0x0b, 0xd0, 1, 0xf5, 7, 1])).toBe('90 00 00');
  probe.killOpen = true;
  expect(probe.askFirmata([])).toBe('90 04 00');
  expect(probe.levels[7]).toBe(true);
});
