import { mkdirSync, realpathSync, symlinkSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { explainPort } from '../../src/hardware/devices/serial-context.js';
import { connectHardware } from '../../src/hardware/index.js';
import { describeComputer } from '../../src/hardware/node/computer.js';
import { nodePorts } from '../../src/hardware/node/ports.js';
import { checkComputer } from '../../src/setup/doctor/computer-check.js';
import { SimClock } from '../../src/sim/clock.js';
import { scratchDir } from '../support/cli.js';
import { rigWith } from '../support/rigs.js';

const withGps = (port) => rigWith({ position: { type: 'nmea', port } }).hardware;

test("the search for the board finds an FT-X adapter, and never opens a sensor's port that is named by a link", () => {
  const dir = realpathSync(scratchDir());
  const [gps, board, link] = ['ttyUSB0', 'ttyUSB1', 'by-id'].map((name) => join(dir, name));
  writeFileSync(gps, '');
  symlinkSync(gps, link);
  const clock = new SimClock();
  const opened = new Set();
  const ports = {
    realPath: nodePorts().realPath,
    list: () => [
      { path: gps, usbId: '1a86:7523' },
      { path: board, usbId: '0403:6015' },
    ],
    open(path, _baud, listener) {
      opened.add(path);
      return { close: clock.after(0, () => listener.failed({ kind: 'busy', detail: '' })) };
    },
  };
  const hardware = connectHardware(withGps(link), { host: { clock, ports } });
  clock.advance(5);
  void hardware.close();
  expect(opened).toEqual(new Set([link, board]));
});

test.each([
  ['/dev/serial0', 'missing', /raspi-config.*Pi 5.*ttyAMA0/],
  ['/dev/ttyS0', 'forbidden', /login console/],
  ['/dev/ttyUSB0', 'missing', /brltty/],
  ['/dev/serial/by-id/gps', 'busy', /ModemManager/],
  ['/home/pi/pipe', 'missing', /in the rig file\.$/],
])('when %s is %s, the message says %s', (path, kind, advice) => {
  expect(explainPort('GPS', path, { kind, detail: '' })).toMatch(advice);
});

function computerWith({
  model = 'Raspberry Pi 4 Model B',
  cmdline = 'console=tty1 quiet',
  program = 'bash',
}) {
  const procDir = scratchDir();
  for (const [file, text] of Object.entries({
    'device-tree/model': `${model}\0`,
    cmdline,
    '7/comm': `${program}\n`,
  })) {
    mkdirSync(dirname(join(procDir, file)), { recursive: true });
    writeFileSync(join(procDir, file), text);
  }
  return describeComputer(procDir);
}

test.each([
  [
    'a console on the UART',
    { cmdline: 'console=ttyS0,115200 console=tty1', works: true },
    /login console.*raspi-config/,
  ],
  ['a UART that is off', { device: '/dev/serial0' }, /off by default.*raspi-config/],
  [
    "a Pi 5's debug port",
    { model: 'Raspberry Pi 5 Model B', cmdline: 'console=ttyAMA10', device: '/dev/ttyAMA10' },
    /debug.*ttyAMA0/,
  ],
  ['brltty', { program: 'brltty', works: true, boardPath: null }, /apt remove brltty/],
  [
    'ModemManager',
    { program: 'ModemManager', path: '/dev/ttyUSB1', device: '/dev/ttyUSB1' },
    /disable --now ModemManager/,
  ],
  [
    'nothing while every port works',
    { program: 'ModemManager', works: true },
    /^No login console or other program/,
  ],
])(
  'doctor names %s',
  (
    _,
    { path = '/dev/serial0', device = '/dev/ttyS0', works, boardPath = '/dev/ttyACM0', ...computer },
    text,
  ) => {
    const observations = {
      link: boardPath ? { link: 'up', path: boardPath } : { link: 'down', kind: 'missing', path: null },
      sensors: { position: { path, name: works ? 'GPS' : null } },
    };
    const ports = { realPath: (given) => (given === path ? device : given) };
    const { detail, fix } = checkComputer(observations, withGps(path), ports, computerWith(computer));
    expect(`${detail} ${fix}`).toMatch(text);
  },
);
