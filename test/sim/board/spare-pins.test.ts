// The board's own rules for spare pins, whatever a host may ask of it.
import { describe, expect, test } from 'vitest';
import { BOARD_PROFILES } from '../../../src/hardware/profiles.js';
import { LIMITS, NONE, SPARE_MODES } from '../../../src/hardware/wire/index.js';
import { avrBoard, driving, KILL_PIN, PAN_PIN, Probe, STOP_US, TILT_PIN, virtualBoard } from './probe.js';

const [LAMP, BUTTON, SWITCH] = [8, 3, 4];
const PINS = [
  { pin: BUTTON, mode: 'pull-up' },
  { pin: LAMP, mode: 'output' },
  { pin: SWITCH, mode: 'input' },
  { pin: 3, mode: 'analog' },
  { pin: 0, mode: 'analog' },
];
const ALL_HIGH = { spareLevels: 0xffff };

describe.each([
  ['the virtual Uno', virtualBoard, 'uno'],
  ['the virtual Mega', virtualBoard, 'mega'],
  ["the Uno's hex", avrBoard, 'uno'],
  ["the Mega's hex", avrBoard, 'mega'],
])('%s', (_name, create, type) => {
  const profile = BOARD_PROFILES[type];
  function lit(probe) {
    probe.send({ kind: 'declare', pins: PINS });
    probe.drive(0.03, ALL_HIGH);
    expect(probe.levels).toEqual({ [LAMP]: true });
    return probe;
  }

  test('drives only the declared outputs, and reports the inputs', () => {
    const probe = lit(driving(create, type));
    expect(probe.next('readings')).toMatchObject({ levels: 0b001, analog: [204, 51] });
    probe.inputs = { [BUTTON]: false, [SWITCH]: true };
    probe.drive(0.005, { spareLevels: 0 });
    expect(probe.next('readings').levels).toBe(0b100);
    expect(probe.levels).toEqual({ [LAMP]: false });
    expect(probe.escWidths()).toEqual([
      [STOP_US, 1700],
      [STOP_US, 1300],
    ]);
  });

  test('refuses every pin that has another job, in every mode', () => {
    const probe = driving(create, type);
    const { escPins, i2c, firstAnalogPin, pinCount } = profile;
    const [battery, indicator] = [firstAnalogPin + 1, 7];
    const taken = [0, 1, ...escPins, PAN_PIN, TILT_PIN, KILL_PIN, indicator, battery, i2c.sda, i2c.scl];
    const declarations = [
      ...[...taken, pinCount, NONE].flatMap((pin) => SPARE_MODES.slice(0, 3).map((mode) => [{ pin, mode }])),
      ...[1, 16, ...(type === 'uno' ? [4, 5] : [])].map((pin) => [{ pin, mode: 'analog' }]),
      [PINS[1], PINS[1]],
      [{ pin: firstAnalogPin + 3, mode: 'output' }, PINS[3]],
      [PINS[3], PINS[1]],
      Array.from({ length: LIMITS.spareAnalogPins + 1 }, (_, i) => ({ pin: 2 + i, mode: 'analog' })),
    ];
    for (const pins of declarations) {
      expect(probe.ask({ kind: 'declare', pins }, 'configured').verdict, JSON.stringify(pins)).toBe(
        'bad-pin',
      );
      probe.drive(0.005, ALL_HIGH);
    }
    expect(probe.levels).toEqual({});
    expect(probe.messages.filter(({ kind }) => kind === 'readings')).toEqual([]);
    expect([probe.widths(probe.leftPin), probe.widths(PAN_PIN)]).toEqual([[STOP_US, 1700], [900]]);
  });

  test('lowers its outputs by its own deadline, though disarmed, until commands come again', () => {
    const probe = new Probe(create, type);
    probe.configure();
    lit(probe).wait(0.12);
    expect(probe.levels[LAMP]).toBe(true);
    probe.wait(0.06);
    expect(probe.levels[LAMP]).toBe(false);
    probe.drive(0.01, { ...ALL_HIGH, echoUs: 0 });
    expect(probe.levels[LAMP]).toBe(false);
    probe.drive(0.01, ALL_HIGH);
    expect(probe.levels[LAMP]).toBe(true);
  });

  test('keeps one declaration for a session, and forgets it with the session', () => {
    const probe = lit(driving(create, type));
    probe.send({ kind: 'declare', pins: [{ pin: SWITCH, mode: 'output' }] });
    probe.drive(0.01, ALL_HIGH);
    expect(probe.levels).toEqual({ [LAMP]: true });
    probe.configure();
    const fromS = probe.nowS;
    probe.drive(0.05, ALL_HIGH);
    expect(probe.levels).toEqual({ [LAMP]: false });
    expect(probe.messages.filter(({ kind, arrivedS }) => kind === 'readings' && arrivedS > fromS)).toEqual(
      [],
    );
  });
});

test.each(['on', 'off'])('a hung program lets its outputs fall, with interrupts %s', (interrupts) => {
  const probe = driving(avrBoard, 'uno');
  probe.send({ kind: 'declare', pins: PINS });
  probe.drive(0.01, ALL_HIGH);
  probe.board.core.hang(interrupts);
  probe.drive(0.07, ALL_HIGH);
  expect(probe.levels).toEqual({ [LAMP]: false });
});
