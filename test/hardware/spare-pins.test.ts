// johnny-five's own components on the simulated board, judged at its pins. `five` stands for a user's own copy.
import { readFileSync } from 'node:fs';
import five from 'johnny-five';
import { describe, expect, onTestFinished, test } from 'vitest';
import { Button, Led, Sensor, UserError } from '../../src/index.js';
import { blankFlash } from '../../src/sim/board/avr.js';
import { loadHex } from '../../src/sim/board/avr/hex.js';
import { launchOnWorkbench } from '../../src/sim/launch.js';
import { FIRST_RELEASE_HEX } from '../sim/board/probe.js';
import { rigWith } from '../support/rigs.js';

const JOBS = { 'kill_switch.pin': 2, 'lock_led.red_pin': 7, battery: { pin: 'A0', divider: 4, low_v: 10.5 } };
const SPARE = { outputs: [8, 15], inputs: [4], pullups: [3], analog: ['A3', 'A2'] };
const rig = rigWith({ ...JOBS, spare_pins: SPARE, 'thrusters.arming_s': 0.1 });

function start(options = {}) {
  const run = launchOnWorkbench({ rig, ...options });
  onTestFinished(() => run.close());
  return { run, board: run.craft.board, pins: run.sparePins };
}

const untilLink = (run, link) =>
  run.until(`with its link ${link}`, () => run.craft.telemetry().link === link, { withinS: 10 });

function lit() {
  const { run, board, pins } = start();
  const led = new Led({ board, pin: 8 }).on();
  run.until('lit', () => pins.isHigh(8), { withinS: 5 });
  return { run, pins, led };
}

describe('the rig file', () => {
  test.each([
    [{ outputs: [9] }, 'outputs has 9, but thrusters.left.pin uses that pin too. Pin 3 is free.'],
    [{ inputs: [5] }, 'inputs has 5, but turret.pan.pin uses'],
    [{ outputs: [2] }, 'outputs has 2, but kill_switch.pin uses'],
    [{ pullups: [7] }, 'pullups has 7, but lock_led.red_pin uses'],
    [{ outputs: [14] }, 'battery.pin is "A0", but spare_pins.outputs uses'],
    [{ analog: ['a0'] }, 'analog has "A0", but battery.pin uses that pin too. Use "A1", "A2" or "A3".'],
    [{ outputs: [1] }, 'pins 0 and 1 carry the USB link'],
    [{ outputs: [18] }, 'A4 is part of the I2C bus'],
    [{ analog: ['A4'] }, 'the Uno cannot read a voltage there'],
    [{ outputs: [20] }, 'the Uno has no such pin'],
    [{ pullups: [13] }, 'the bootloader blinks that pin'],
    [{ outputs: [8, 8] }, 'outputs has 8, but it is listed twice'],
    [{ outputs: [8], inputs: [8] }, 'inputs has 8, but spare_pins.outputs uses'],
    [{ outputs: [16], analog: ['A2'] }, 'analog has "A2", but spare_pins.outputs uses'],
    [{ outputs: 8 }, 'must be a list'],
  ])('refuses %j', (spare, message) => {
    expect(() => rigWith({ ...JOBS, spare_pins: spare })).toThrow(message);
  });

  test('takes as many pins as the board does, and no more', () => {
    const mega = { 'board.type': 'mega', 'thrusters.left.pin': 11, 'thrusters.right.pin': 12 };
    const outputs = Array.from({ length: 16 }, (_, index) => 22 + index);
    expect(() => rigWith({ ...mega, spare_pins: { outputs, analog: ['A9'] } })).toThrow('has 17 pins');
    const { run, board, pins } = start({ rig: rigWith({ ...mega, spare_pins: { outputs } }) });
    new Led({ board, pin: 37 }).on();
    run.until('lit', () => pins.isHigh(37), { withinS: 5 });
    expect(outputs.filter((pin) => pins.isHigh(pin))).toEqual([37]);
  });
});

test.each(['virtual', 'firmware'])('Led, Button and Sensor work on the %s board', async (kind) => {
  const { run, board, pins } = start({ board: kind });
  const lamp = new Led({ board, pin: 'A1' });
  const pulled = new Button({ board, pin: 3, isPullup: true });
  const driven = new Button({ board, pin: 4 });
  const events = [];
  for (const event of ['press', 'release']) {
    pulled.on(event, () => events.push(`pulled ${event}`));
    driven.on(event, () => events.push(`driven ${event}`));
  }
  pulled.on('press', () => lamp.on());
  untilLink(run, 'up');
  pins.setVolts('A3', 5);
  run.advance(0.05);
  const sensors = ['A2', 3].map((pin) => new Sensor({ board, pin }));
  const changes = [];
  sensors[1].on('change', (counts) => changes.push(counts));

  pins.press(3);
  pins.setVolts('A2', 1.25);
  await pins.settle();
  expect([pulled.isDown, driven.isDown, pins.isHigh(15), pins.isHigh(8)]).toEqual([true, false, true, false]);
  expect(sensors.map(({ value }) => value)).toEqual([256, 1023]);
  pins.release(3);
  pins.press(4);
  await pins.settle();
  expect(events.sort()).toEqual(['driven press', 'pulled press', 'pulled release']);
  expect(changes).toEqual([1023]);
  expect(run.craft.telemetry().batteryV).toBeGreaterThan(10.5);
});

test('the board is ready once the link is up, for early and late listeners alike', async () => {
  const { run, board } = start();
  const links = [];
  const listen = () => board.on('ready', () => links.push(run.craft.telemetry().link));
  listen();
  expect(board.isReady).toBe(false);
  run.operator.arm();
  expect(links).toHaveLength(1);
  listen();
  await Promise.resolve();
  expect(links).toHaveLength(2);
});

test('a program is refused every pin that is not spare, and no pulse changes', () => {
  const { run, board, pins } = start();
  run.operator.arm();
  const pulses = run.pins.record(9, 10);
  const uses = [
    (pin) => new Led({ board, pin }),
    (pin) => new Button({ board, pin }),
    (pin) => new five.Relay({ board, pin }).close(),
    (pin) => board.digitalWrite(pin, 1),
    (pin) => board.pinMode(pin, 1),
  ];
  for (const [pin, why] of [
    [9, 'Pin D9 is kept for an ESC'],
    ['10', 'Pin D10 is kept for an ESC'],
    [5, 'servo'],
    [2, 'kill switch'],
    [7, 'lock LED'],
    ['A0', 'battery'],
    [19, 'I2C'],
    [1, 'USB'],
    [12, /Pin D12 is not a spare pin. Add 12 to spare_pins/],
    [16, 'Pin A2 is in spare_pins.analog'],
    [20, 'The Uno has no pin 20'],
    [-1, 'no pin'],
    [8.5, 'no pin'],
  ]) {
    for (const use of uses) expect(() => use(pin), `${use} on ${pin}`).toThrow(why);
  }
  expect(() => new Sensor({ board, pin: 'A0' })).toThrow('battery');
  expect(() => new Led({ board, pin: 3 })).toThrow('needs it in spare_pins.outputs');
  expect(() => new Button({ board, pin: 3 })).toThrow('isPullup: true');
  expect(() => new Button({ board, pin: 4, isPullup: true })).toThrow('needs it in spare_pins.pullups');
  for (const pin of [8, 9]) {
    expect(() => new five.ESC({ board, pin })).toThrow(UserError);
    expect(() => board.servoWrite(pin, 2000)).toThrow('servo pulses');
    expect(() => board.analogWrite(pin, 128)).toThrow('PWM');
  }
  expect(() => pins.press(2)).toThrow('not among the inputs or pullups');
  expect(() => pins.setVolts('A2', 12)).toThrow('from 0 to 5');
  run.advance(0.1);
  expect(new Set(pulses.map(({ widthUs }) => widthUs))).toEqual(new Set([1500]));
});

test("a component that names no board gets the open craft's spare pins, and never its ESCs", async () => {
  const first = start();
  // Other tests in this process may have left a craft open.
  const { cache } = first.board.constructor;
  const others = cache.splice(0, cache.indexOf(first.board));
  onTestFinished(() => void cache.unshift(...others));
  await first.run.close();
  const { run, pins } = start();
  expect(() => new Led(9)).toThrow('kept for an ESC');
  new Led(8).on();
  run.until('lit', () => pins.isHigh(8), { withinS: 5 });
});

test.each(['link-cut', 'host-frozen'])('an output falls at %s, and comes back with the link', (fault) => {
  const { run, pins } = lit();
  run.faults.set(fault);
  run.until('dark', () => !pins.isHigh(8), { withinS: 0.2, forS: 1 });
  run.faults.set(fault, false);
  run.until('lit again', () => pins.isHigh(8), { withinS: 10 });
});

test('an output outlasts a stop, and falls at once when the craft closes', async () => {
  const { run, pins } = lit();
  run.operator.arm();
  run.operator.stop();
  run.always('lit', () => pins.isHigh(8), { forS: 0.3 });
  const closed = run.craft.close();
  run.advance(0.01);
  expect(pins.isHigh(8)).toBe(false);
  await closed;
});

test("closing ends johnny-five's timers, and raises no event", async () => {
  const { run, board, pins } = start();
  const heard = [];
  new Led({ board, pin: 8 }).blink(1, () => heard.push('blink'));
  new Sensor({ board, pin: 'A2', freq: 1 }).on('data', () => heard.push('data'));
  const button = new Button({ board, pin: 4, holdtime: 1 });
  for (const event of ['hold', 'release']) button.on(event, () => heard.push(event));
  pins.press(4);
  untilLink(run, 'up');
  await pins.settle();
  expect(new Set(heard.splice(0))).toEqual(new Set(['blink', 'data', 'hold']));
  await run.close();
  heard.length = 0;
  // Listeners that come later would hear any timer that was left.
  for (const component of board.register) component.on?.('data', () => heard.push('late'));
  button.on('hold', () => heard.push('late'));
  await new Promise((resolve) => setTimeout(resolve, 30));
  expect(heard).toEqual([]);
});

test.each([
  [
    'the firmware of 0.1.0',
    () => ({ board: 'firmware', flash: loadHex(readFileSync(FIRST_RELEASE_HEX, 'utf8'), blankFlash('uno')) }),
  ],
  ['StandardFirmata, though allowed', () => ({ board: 'stock' })],
])('%s is told to flash, and no pin moves', (_name, options) => {
  const { run, board, pins } = start(options());
  const pulses = run.pins.record();
  new Led({ board, pin: 8 }).on();
  run.until('refused', () => /\[spare_pins\].*twinhelm flash/.test(run.craft.telemetry().reason), {
    withinS: 6,
    forS: 0.1,
  });
  expect([pulses, pins.isHigh(8), board.isReady]).toEqual([[], false, false]);
});
