import fc from 'fast-check';
import { expect, test } from 'vitest';
import { loadRig, PRESETS } from '../../../src/config/rig.js';
import { Outputs, restCommand } from '../../../src/hardware/link/outputs.js';
import { escPulseUs, servoPulseUs } from '../../../src/hardware/link/pulses.js';

const boat = loadRig('boat').hardware;
const driving = (config, changes) => ({ ...restCommand(config), armed: true, ...changes });

test('zero throttle is the stop pulse, which johnny-five alone would make full reverse', () => {
  expect(new Outputs(boat).frame(driving(boat, {}))).toMatchObject({ leftUs: 1500, rightUs: 1500 });
});

test('throttles span the configured pulses, and a reversed thruster mirrors them', () => {
  const widths = (reversed) =>
    [-1, -0.5, 0.5, 1].map((throttle) => escPulseUs(boat.escs, { pin: 9, reversed }, throttle));
  expect(widths(false)).toEqual([1100, 1300, 1700, 1900]);
  expect(widths(true)).toEqual([1900, 1700, 1300, 1100]);
});

test('the dead band is as wide in reverse when the spans differ', () => {
  const escs = { ...boat.escs, minUs: 1300 };
  const edge = escs.deadbandUs / 400;
  expect([edge, -edge, -1].map((throttle) => escPulseUs(escs, escs.left, throttle))).toEqual([
    1525, 1475, 1300,
  ]);
});

test('a forward-only ESC never gets a reverse demand', () => {
  const { escs } = loadRig('hovercraft').hardware;
  expect([-1, -0.01, 0, 1].map((throttle) => escPulseUs(escs, escs.left, throttle))).toEqual([
    1000, 1000, 1000, 2000,
  ]);
});

test('servo angles map to pulses, with trim and direction', () => {
  expect(servoPulseUs(boat.pan, Math.PI / 4)).toBe(1950);
  expect(servoPulseUs({ ...boat.pan, reversed: true, trimUs: 20 }, Math.PI / 4)).toBe(1070);
});

test("every whole microsecond survives johnny-five's scaling", () => {
  const outputs = new Outputs(boat);
  for (let pulseUs = 600; pulseUs <= 2400; pulseUs++) {
    const panRad = ((pulseUs - 1500) / 1800) * Math.PI;
    expect(outputs.frame(driving(boat, { panRad })).panUs).toBe(pulseUs);
  }
});

test.each(PRESETS)('on the %s no number whatever gives a pulse outside its limits', (preset) => {
  const config = loadRig(preset).hardware;
  const outputs = new Outputs(config);
  const any = fc.oneof(
    fc.double(),
    fc.double({ min: -2, max: 2 }),
    fc.constantFrom(NaN, Infinity, -Infinity),
  );
  const commands = fc.record({ armed: fc.boolean(), left: any, right: any, panRad: any, tiltRad: any });
  const check = (command) => {
    const frame = outputs.frame({ ...command, lock: 'off' });
    const limits = { leftUs: config.escs, rightUs: config.escs, panUs: config.pan, tiltUs: config.tilt };
    for (const [name, { minUs, maxUs }] of Object.entries(limits)) {
      expect(frame[name]).toBeGreaterThanOrEqual(minUs);
      expect(frame[name]).toBeLessThanOrEqual(maxUs);
    }
    if (!command.armed || !Number.isFinite(command.left)) expect(frame.leftUs).toBe(config.escs.stopUs);
  };
  fc.assert(fc.property(commands, check), { seed: 1, numRuns: 300 });
});

test('the lock light shows one colour at a time', () => {
  const config = { ...boat, lockLed: { redPin: 7, greenPin: 11 } };
  const outputs = new Outputs(config);
  const shown = ['red', 'green', 'off'].map((lock) => outputs.frame(driving(config, { lock })));
  expect(shown.map(({ red, green }) => [red, green])).toEqual([
    [true, false],
    [false, true],
    [false, false],
  ]);
});
