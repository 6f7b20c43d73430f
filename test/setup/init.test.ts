import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { loadRig, parseRig, PRESETS } from '../../src/config/rig.js';
import { composeRig } from '../../src/setup/init.js';
import { launchOnWorkbench } from '../../src/sim/launch.js';
import { scratchDir } from '../support/cli.js';
import { inProcess } from '../support/in-process.js';
import { scriptedPerson } from './simulate-setup.js';

const compose = async (answers, plugged = []) =>
  parseRig(await composeRig('Zoë "II"', scriptedPerson(answers), { list: () => plugged }));

test.each(PRESETS)('the usual answers for a %s give the hull and thrust of its preset', async (craft) => {
  const { name, control } = await compose({ '--craft': craft });
  const preset = loadRig(craft).control;
  expect(name).toBe('Zoë "II"');
  expect(control.craft).toEqual(preset.craft);
  expect(control.thrusters).toEqual({ ...preset.thrusters, pulseHz: 50 });
});

test('every board, ESC and sensor gives a file that loads as answered', async () => {
  for (const board of ['uno', 'nano', 'nano-old', 'mega']) {
    for (const [craft, escs, imu, tracker] of [
      ['hovercraft', 'reversible', 'bno055', 'huskylens'],
      ['boat', 'forward-only', 'none', 'none'],
      ['boat', 'brake-first', 'mpu6050', 'json-lines'],
    ]) {
      const answers = {
        '--craft': craft,
        '--board': board,
        '--escs': escs,
        '--imu': imu,
        '--tracker': tracker,
      };
      const { hardware } = await compose({ ...answers, '--kill-switch': true });
      const types = [
        hardware.board.type,
        hardware.escs.kind,
        hardware.imu?.type ?? 'none',
        hardware.tracker?.type ?? 'none',
      ];
      expect([...types, hardware.killSwitch]).toEqual([board, escs, imu, tracker, { pin: 2 }]);
    }
  }
});

test.each([
  [{}, { minUs: 1100, stopUs: 1500, maxUs: 1900 }],
  [{ '--esc-firmware': 'blheli-s' }, { minUs: 1148, stopUs: 1488, maxUs: 1832 }],
  [{ '--esc-firmware': 'simonk' }, { stopUs: 1460, deadbandUs: 50 }],
  [{ '--escs': 'brake-first', '--neutral-us': 1520 }, { stopUs: 1520 }],
])('%j gives the ESCs their own neutral', async (answers, escs) => {
  expect((await compose(answers)).hardware.escs).toMatchObject(escs);
});

test('a car ESC that needs 0.3 s to reverse is given that long', async () => {
  expect((await compose({ '--escs': 'brake-first' })).control.thrusters.brakeS).toBeGreaterThan(0.3);
});

test.each(['forward-only', 'brake-first'])(
  'an air table with %s ESCs is refused, unless it is only driven by hand',
  async (escs) => {
    const answers = { '--craft': 'air-table', '--escs': escs };
    await expect(compose(answers)).rejects.toThrow(/too little drag.*reversible ESCs/);
    expect((await compose({ ...answers, '--tracker': 'none' })).hardware.escs.kind).toBe(escs);
  },
);

test('a craft with a GPS comes home when its operator is lost', async () => {
  const { text, hardware, control } = await compose({ '--gps': true, '--tracker': 'json-lines' });
  expect(text).toContain('operator_lost = "return"');
  expect(hardware.position).toMatchObject({ type: 'nmea', connection: { path: '/dev/ttyUSB0' } });
  expect(control.home).not.toBeNull();
  expect((await compose({})).text).not.toContain('operator_lost');
});

test('a script need not answer about the firmware or a GPS, and a GPS port alone is enough', async () => {
  const path = join(scratchDir(), 'rig.toml');
  const flags =
    '--craft boat --board uno --escs reversible --mass-kg 3 --separation-m 0.3 --thrust-n 5 --imu mpu6050 ' +
    '--tracker pixy2 --no-kill-switch --gps-port /dev/ttyAMA0';
  expect((await inProcess(['init', path, ...flags.split(' ')])).status).toBe(0);
  expect(loadRig(path).hardware).toMatchObject({
    escs: { stopUs: 1500 },
    position: { connection: { path: '/dev/ttyAMA0' } },
  });
});

test('a compass, a home, a fence and a standoff are written as answered', async () => {
  const path = join(scratchDir(), 'rig.toml');
  const flags = '--yes --gps --compass auto --home marker --fence-m 60 --standoff-m 2.5 --max-speed-mps 0.7';
  const { status, stderr } = await inProcess(['init', path, ...flags.split(' ')]);
  expect([status, stderr]).toEqual([0, expect.stringMatching(/Compass SDA, SCL +A4, A5/)]);
  expect(loadRig(path).control).toMatchObject({
    craft: { maxSpeedMps: 0.7 },
    compass: { calibrated: false },
    home: { kind: 'marker', markerId: 2 },
    position: { fence: { radiusM: 60 } },
    follow: { standoffM: 2.5 },
  });
});

test('a craft with a GPS and no home holds its place when its operator is lost', async () => {
  const { control } = await compose({ '--gps': true, '--home': 'none' });
  expect(control).toMatchObject({ home: null, compass: null, safety: { operatorLost: 'hold' } });
});

test.each([
  [80, 0.79, 120],
  [5, 0.3, 20],
  [16.7, 0.41, 2.3],
])(
  'a boat of %f kg and %f m with %f N is given a speed that it can reach with thrust to spare',
  async (...given) => {
    const [massKg, separationM, thrustN] = given;
    const rig = await compose({ '--mass-kg': massKg, '--separation-m': separationM, '--thrust-n': thrustN });
    const run = launchOnWorkbench({ rig, setting: { markers: [] } });
    run.operator.arm();
    run.operator.move({ thrust: 1 });
    run.advance(10);
    const share = rig.control.craft.maxSpeedMps / run.truth().speedMps;
    expect(share).toBeGreaterThan(0.5);
    expect(share).toBeLessThan(0.75);
    await run.close();
  },
);

test('a larger hull gets more inertia, and the board on USB gets its own pins in the wiring table', async () => {
  const rig = await compose({ '--mass-kg': 5, '--separation-m': 0.44 }, [{ usbId: '2341:0042' }]);
  expect(rig.control.craft.inertiaKgm2).toBeCloseTo(0.08 * 2 * 4);
  expect(rig.text).toMatch(/Left ESC signal +D11\n[^]*IMU SDA, SCL +D20, D21/);
});

test('the sections that are commented out load once they are uncommented', async () => {
  const { text } = await compose({});
  const at = text.indexOf('# [kill_switch]');
  const { hardware } = parseRig(text.slice(0, at) + text.slice(at).replace(/^# /gm, ''));
  expect(hardware).toMatchObject({ killSwitch: { pin: 2 }, battery: { channel: 0 }, lockLed: { redPin: 7 } });
});

test('a file is replaced only with --force', async () => {
  const path = join(scratchDir(), 'rig.toml');
  writeFileSync(path, 'mine');
  const refused = await inProcess(['init', path, '--yes']);
  expect([refused.status, readFileSync(path, 'utf8')]).toEqual([2, 'mine']);
  expect(refused.stderr).toContain('--force');
  const forced = await inProcess([
    'init',
    path,
    '--yes',
    '--force',
    '--board',
    'Nano_Old',
    '--mass-kg',
    '3,5',
  ]);
  expect(forced.status).toBe(0);
  expect(loadRig(path)).toMatchObject({
    hardware: { board: { type: 'nano-old' } },
    control: { craft: { massKg: 3.5 } },
  });
});

test.each([
  [[], 'Give the answer with --craft'],
  [['--yes', '--fence-m', '50'], 'A fence needs a GPS'],
  [['--yes', '--escs', 'forward-only', '--neutral-us', '1480'], 'has no --neutral-us'],
  [['--yes', '--home', 'launch'], 'launch point needs --gps'],
  [['--yes', '--mass-kg', 'heavy'], '--mass-kg is heavy, but must be from'],
])('with no terminal, %j names the flag and writes nothing', async (flags, message) => {
  const path = join(scratchDir(), 'rig.toml');
  const { status, stderr } = await inProcess(['init', path, ...flags]);
  expect([status, existsSync(path)]).toEqual([2, false]);
  expect(stderr).toContain(message);
});
