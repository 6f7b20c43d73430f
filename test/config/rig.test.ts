import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { setKeys } from '../../src/config/edit.js';
import { loadRig, parseRig, PRESETS } from '../../src/config/rig.js';
import { UserError } from '../../src/errors.js';
import { scratchDir } from '../support/cli.js';

const boat = loadRig('boat');
const meaning = ({ name, control, hardware }) => ({ name, control, hardware });
const changed = (changes, options = {}) => parseRig(setKeys(boat.text, changes), 'rig.toml', options);

function loadBytes(bytes) {
  const path = join(scratchDir(), 'rig.toml');
  writeFileSync(path, bytes);
  return loadRig(path);
}

function refusal(load) {
  try {
    load();
  } catch (error) {
    expect(error).toBeInstanceOf(UserError);
    expect(error.exitStatus).toBe(2);
    return error.message;
  }
  throw new Error('It loaded.');
}

describe('presets', () => {
  test.each(PRESETS)('%s has only the parts that it names', (name) => {
    expect(loadRig(name)).toMatchObject({
      name,
      path: null,
      control: { home: null, position: null, fuel: null, health: null, battery: null, path: { shape: null } },
      hardware: { killSwitch: null, battery: null, lockLed: null, position: null, board: { port: null } },
    });
  });

  test('the stop pulse and dead band follow the kind of ESC', () => {
    const hovercraft = loadRig('hovercraft');
    expect([boat.hardware.escs.stopUs, boat.control.thrusters.deadband]).toEqual([1500, 25 / 400]);
    expect([hovercraft.hardware.escs.stopUs, hovercraft.control.thrusters.deadband]).toEqual([1000, 0.06]);
    expect(hovercraft.control.thrusters.maxReverseN).toBe(0);
  });

  test('degrees become radians', () => {
    expect(boat.hardware.tilt.maxRad).toBeCloseTo(Math.PI / 4);
    expect(boat.control.camera.horizontalFovRad).toBeCloseTo(Math.PI / 3);
    expect(changed({ 'imu.gyro_bias_dps': [0, 0, 18] }).hardware.imu.gyroBiasRadps.z).toBeCloseTo(
      Math.PI / 10,
    );
  });

  test('a slip in the name gets the right one', () => {
    expect(refusal(() => loadRig('baot'))).toContain('Did you mean boat?');
    expect(refusal(() => loadRig('./none.toml'))).toContain('does not exist');
    expect(refusal(() => loadRig(scratchDir()))).toContain('is a folder');
  });
});

describe('optional keys', () => {
  test('a craft may have no IMU and no camera', () => {
    expect(changed({ 'imu.type': 'None', 'tracker.type': 'none' })).toMatchObject({
      control: { hasImu: false, camera: null },
      hardware: { imu: null, tracker: null },
    });
  });

  test('a path file is named from the folder of the rig file, and not read', () => {
    const rig = parseRig(setKeys(boat.text, { 'path.file': 'pond.gpx' }), '/nowhere/rig.toml');
    expect([rig.pathFile, rig.control.path.shape]).toEqual(['/nowhere/pond.gpx', null]);
  });

  test("a driver's own type name needs the program's word, or a replay", () => {
    const changes = { 'imu.type': 'My-IMU' };
    expect(refusal(() => changed(changes))).toContain('imu.type is "My-IMU", but must be "mpu6050"');
    expect(changed(changes, { driverTypes: ['my-imu'] }).hardware.imu.type).toBe('my-imu');
    expect(changed(changes, { driverTypes: 'any' }).hardware.imu.type).toBe('My-IMU');
  });
});

describe('files as people save them', () => {
  const { text } = boat;
  test.each([
    ['a byte order mark', `\uFEFF${text}`],
    ['CRLF', text.replaceAll('\n', '\r\n')],
    ['CR', text.replaceAll('\n', '\r')],
    ['UTF-16', Buffer.from(`\uFEFF${text}`, 'utf16le')],
    ['big-endian UTF-16 with no mark', Buffer.from(text, 'utf16le').swap16()],
    ['Windows-1252', Buffer.from(`# 90° Zoë\n${text}`, 'latin1')],
    ['capitals throughout', text.toUpperCase().replace('BOAT', 'boat')],
    ["the maker's spelling", text.replace('mpu6050', 'MPU-6050').replace('"pixy2"', '" Pixy 2"')],
    ['numbers and flags in quotes', text.replace(/= ([\d.]+|false)/g, '= "$1"')],
    ['no-break spaces', text.replaceAll(' = ', '\u00a0= ')],
    ['a table over several lines', text.replace('{ pin = 9, reversed = false }', '{\n  pin = 9,\n}')],
  ])('%s', (_name, bytes) => {
    expect(meaning(loadBytes(bytes))).toEqual(meaning(boat));
  });

  test.each([
    ['mass_kg = 2,5', 'with a point'],
    ['mass_kg = 2.5 kg', 'number alone'],
    ['mass_kg = “2.5”', 'straight quotes'],
    ['mass_kg = heavy', 'in quotes'],
    ['mass_kg: 2.5', 'equals sign'],
    ['mass_kg = nan', 'must be a number'],
    ['mass_kg = inf', 'must be a number'],
    ['mass_kg = "2,5"', 'must be a number'],
    ['mass_g = 2500', 'Did you mean mass_kg?'],
  ])('%s gets its line and the fix', (line, fix) => {
    const message = refusal(() => parseRig(text.replace('mass_kg = 2.5', line), 'rig.toml'));
    expect(message).toMatch(/^rig.toml:9: /);
    expect(message).toContain(fix);
  });

  test.each([
    ['a key twice, in two cases', `NAME = "b"\n${text}`, 'given twice'],
    ['a file of too many values', `${text}\nlist = [${'1,'.repeat(200_000)}]`, 'too many values'],
    ['a file over 1 MB', text + '#'.repeat(2 ** 20), 'over 1 MB'],
    ['a picture', Buffer.from([0x89, 0x50, 0x4e, 0x47, 13, 10, 26, 10, 0, 0, 0, 13]), 'not a text file'],
    ['an empty file', '', 'is empty'],
    ['a file of comments', '# to do', 'board is missing'],
    ['deep nesting', `a = ${'['.repeat(20_000)}${']'.repeat(20_000)}`, 'nested'],
    ['a key that names a prototype', `__proto__.x = 1\n${text}`, '__proto__ is not a known key'],
    [
      'thousands of unknown keys',
      Array.from({ length: 3000 }, (_, i) => `k${i} = 1\n`).join('') + text,
      '2950 more',
    ],
  ])('%s is refused', (_name, bytes, cause) => {
    expect(refusal(() => loadBytes(bytes))).toContain(cause);
  });

  test('a damaged file either loads with finite values or gets a message', () => {
    const edit = fc.tuple(
      fc.nat(text.length),
      fc.nat(12),
      fc.string({ unit: fc.constantFrom(...'[]{}=.,"#\n-09ex '), maxLength: 3 }),
    );
    const loadsOrExplains = ([at, cut, added]) => {
      try {
        const rig = parseRig(text.slice(0, at) + added + text.slice(at + cut));
        expect(JSON.parse(JSON.stringify(rig.control))).toEqual(rig.control);
      } catch (error) {
        if (!(error instanceof UserError)) throw error;
      }
    };
    fc.assert(fc.property(edit, loadsOrExplains), { seed: 1, numRuns: 200 });
  });
});

describe('impossible rigs', () => {
  const gps = { 'position.type': 'nmea', 'position.port': '/dev/serial0' };
  test.each([
    [{ 'thrusters.right.pin': 9 }, 'thrusters.left.pin uses that pin too. Pin 10 is free'],
    [{ 'board.type': 'mega' }, 'drives its ESCs from pins 11 and 12'],
    [{ 'turret.pan.pin': 13 }, 'the bootloader blinks'],
    [{ 'turret.pan.pin': 18 }, 'A4 is part of the I2C bus'],
    [{ 'kill_switch.pin': 1 }, 'carry the USB link'],
    [{ 'lock_led.red_pin': 40 }, 'the Uno has no such pin'],
    [{ battery: { pin: 'A6', divider: 4, low_v: 10 } }, 'cannot read the battery there'],
    [
      { battery: { pin: 'a0', divider: 4, low_v: 10 }, 'kill_switch.pin': 14 },
      'kill_switch.pin uses that pin too',
    ],
    [{ battery: { pin: 'A0', divider: 2, low_v: 10.5 } }, 'over 5 V on the pin'],
    [{ 'thrusters.neutral_us': 1900 }, 'must lie between min_us and max_us'],
    [{ 'thrusters.neutral_us': null }, 'a reversible ESC needs it'],
    [{ 'thrusters.min_us': 2000 }, 'must be below max_us'],
    [{ 'thrusters.deadband_us': 400 }, 'below the 400 us'],
    [{ 'thrusters.kind': 'forward-only' }, 'a forward-only ESC stops at min_us'],
    [{ 'thrusters.kind': 'brake-first', 'thrusters.left.reversed': true }, "swap two of the motor's wires"],
    [{ 'thrusters.slew_per_s': 101 }, 'at most 100'],
    [{ 'turret.tilt.min_deg': 50 }, 'add reversed = true'],
    [{ 'turret.tilt.park_deg': 50 }, 'from min_deg to max_deg'],
    [{ 'imu.forward': '-z' }, 'a different axis from up'],
    [{ 'tracker.type': 'json-lines' }, 'tracker.port is missing'],
    [{ ...gps, 'tracker.port': '/dev/serial0' }, 'a port of its own'],
    [{ 'follow.marker_size_m': 9 }, 'inside the marker'],
    [{ 'home.marker_id': 1 }, 'an id of its own'],
    [{ 'home.type': 'arming position' }, 'needs a [position] section'],
    [{ 'fence.radius_m': 5 }, 'needs a position source'],
    [{ 'path.waypoints_m': [0, 0, 0].map(() => [1, 1]) }, 'does not make a loop'],
    [{ 'path.file': 'a.csv', 'path.x_terms': [{ wave: 'sin', amplitude_m: 1 }] }, 'Keep one'],
    [{ 'gamepad.mapping.a': { axis: 1, button: 1 } }, 'either an axis or a button'],
    [{ 'craft.standoff_m': 1 }, 'belongs under [follow]'],
    [{ format: 2 }, 'newer twinhelm'],
  ])('%j', (changes, advice) => {
    expect(refusal(() => changed(changes))).toContain(advice);
  });

  test('problems of every kind are listed together, in order, and each only once', () => {
    const faulty = boat.text
      .replace('mass_kg = 2.5', 'mass_kg = -1')
      .replace('pin = 10', 'pin = 9')
      .replace('neutral_us', 'nuetral_us')
      .replace('"steering"', '"stearing"');
    const lines = refusal(() => parseRig(faulty, 'rig.toml')).split('\n');
    expect(lines.map((line) => line.split(' is ')[0])).toEqual([
      'rig.toml has 4 problems:',
      'rig.toml:9: craft.mass_kg',
      'rig.toml:20: thrusters.right.pin',
      'rig.toml:28: thrusters.nuetral_us',
      'rig.toml:51: follow.law',
    ]);
  });
});
