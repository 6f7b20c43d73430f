import { describe, expect, test } from 'vitest';
import { SimulatedSetup } from '../../src/cli/simulated-setup.js';
import { doctor } from '../../src/setup/doctor/doctor.js';
import { twinhelm } from '../support/cli.js';
import { rigWith } from '../support/rigs.js';

/** Every examination also holds the two promises: a verdict in time, and no pulse but stop. */
async function examine(
  { rig = rigWith(), flags = {}, ...options } = {},
  sabotage = (_workbench) => _workbench,
) {
  const simulated = new SimulatedSetup({ rig, ...options });
  const { workbench } = simulated;
  const { left, right, stopUs } = rig.hardware.escs;
  const pulses = workbench.pins.record(left.pin, right.pin);
  sabotage(workbench);
  const report = await simulated.finish(doctor(rig, workbench.host, flags));
  expect(workbench.clock.nowS()).toBeLessThan(13.1);
  expect(workbench.ports.openCount).toBe(0);
  workbench.clock.advance(0.5);
  expect(pulses.filter(({ widthUs }) => widthUs !== stopUs)).toEqual([]);
  const checks = Object.fromEntries(report.checks.map((check) => [check.name, check]));
  const troubled = report.checks.filter(({ verdict }) => verdict === 'fail' || verdict === 'warning');
  return { passed: report.passed, checks, troubled, pulses };
}

/** A board that runs some other program, and says this twice a second. */
function runInstead({ cable, clock, faults }, baud, bytes) {
  faults.set('board-off');
  cable.device = { baud, receive: () => undefined };
  const speak = () => {
    cable.toHost(Uint8Array.from(bytes));
    clock.after(0.5, speak);
  };
  speak();
}

const FULL_RIG = {
  'kill_switch.pin': 2,
  battery: { pin: 'A0', divider: 4.03, low_v: 10.5 },
  position: { type: 'json-lines', port: '/dev/ttyS1' },
};

test('a healthy craft passes every check', async () => {
  const { passed, checks, pulses } = await examine({ rig: rigWith(FULL_RIG) });
  expect(passed).toBe(true);
  expect(Object.values(checks).filter(({ verdict }) => verdict !== 'ok')).toEqual([]);
  expect(checks.i2c.detail).toBe('0x54, 0x68 answer');
  expect(checks.imu.detail).toMatch(/^MPU-6050 at 0x68, (199|200|201) Hz$/);
  expect(pulses.length).toBeGreaterThan(0);
});

describe('each way that a port can fail has its own message and fix', () => {
  const firmataNamed = (name) => [
    0xf9,
    2,
    5,
    0xf0,
    0x79,
    2,
    5,
    ...[...Buffer.from(name)].flatMap((byte) => [byte, 0]),
    0xf7,
  ];
  const chatter = Buffer.from('temperature = 21.5 C\r\n');
  test.each([
    ['missing', 'port', /does not exist/, /Plug the board in/, ({ cable }) => cable.unplug()],
    ['busy', 'port', /is busy/, /serial monitor/, ({ cable }) => cable.refuse('busy')],
    ['forbidden', 'permission', /no permission/, /dialout/, ({ cable }) => cable.refuse('forbidden')],
    ['silent', 'firmware', /is silent/, /twinhelm flash/, ({ faults }) => faults.set('board-off')],
    [
      'at the wrong baud',
      'firmware',
      /wrong baud/,
      /twinhelm flash/,
      (workbench) => runInstead(workbench, 9600, chatter),
    ],
    [
      'another sketch',
      'firmware',
      /another sketch \(Blink\)/,
      /twinhelm flash/,
      (workbench) => runInstead(workbench, 57600, firmataNamed('Blink')),
    ],
  ])('%s', async (_name, name, detail, fix, sabotage) => {
    const { passed, troubled } = await examine({ rig: rigWith({ 'board.port': '/dev/ttyACM0' }) }, sabotage);
    expect(passed).toBe(false);
    expect(troubled).toEqual([
      { name, verdict: 'fail', detail: expect.stringMatching(detail), fix: expect.stringMatching(fix) },
    ]);
  });

  test('the board is found behind another adapter that is silent', async () => {
    const { checks } = await examine({}, ({ ports, host }) => {
      ports.addCable('/dev/ttyUSB7', '1a86:7523');
      const list = host.ports.list.bind(host.ports);
      host.ports.list = () => [...list()].reverse();
    });
    expect(checks.port.detail).toContain('/dev/ttyACM0');
    expect(checks.imu.verdict).toBe('ok');
  });
});

describe('stock Firmata', () => {
  test('fails unless it is allowed, and the sensors are still checked', async () => {
    const refused = await examine({ board: 'stock' });
    expect(refused.troubled).toMatchObject([{ name: 'firmware', verdict: 'fail' }]);
    expect([refused.checks.imu.verdict, refused.checks.camera.verdict]).toEqual(['ok', 'ok']);
    const allowed = await examine({ board: 'stock', flags: { allowStockFirmata: true } });
    expect([allowed.passed, allowed.checks.firmware.verdict]).toEqual([true, 'warning']);
  });

  test('with forward-only ESCs no pulse leaves their pins', async () => {
    const rig = rigWith({}, 'hovercraft');
    const { checks, pulses } = await examine({ rig, board: 'stock', flags: { allowStockFirmata: true } });
    expect(checks.firmware).toMatchObject({
      verdict: 'fail',
      detail: expect.stringContaining('half throttle'),
    });
    expect(pulses).toEqual([]);
  });
});

describe('faults beyond the port', () => {
  const later = (fault, amount) => (workbench) =>
    workbench.clock.after(2.5, () => workbench.faults.set(fault, true, amount));
  const set = (fault) => (workbench) => workbench.faults.set(fault);
  test.each([
    ['a stuck bus', 'i2c', 'fail', /short circuit on SDA \(A4\)/, {}, set('i2c-stuck')],
    ['a noisy cable', 'link', 'warning', /shielded/, {}, later('link-corrupt', 0.0004)],
    ['a board that browns out', 'link', 'fail', /own power/, {}, later('board-reset')],
    [
      'an FTDI that holds data back',
      'latency',
      'warning',
      /udev rule/,
      {},
      ({ cable }) => (cable.info = { ...cable.info, latencyTimerS: 0.016 }),
    ],
    ['another IMU than the file says', 'i2c', 'warning', /type = "bno055"/, { 'imu.type': 'bno055' }],
    ['an IMU upside down', 'imu', 'warning', /calibrate imu/, { 'imu.up': '-z' }],
    ['no camera', 'camera', 'fail', /PixyMon/, { 'tracker.type': 'none' }],
    [
      'a Mega in place of an Uno',
      'firmware',
      'fail',
      /board type/,
      { 'board.type': 'mega', 'thrusters.left.pin': 11, 'thrusters.right.pin': 12 },
    ],
    ['no gamepad', 'gamepad', 'warning', /Plug one in/, {}, set('pad-unplugged')],
    ['a low battery', 'battery', 'warning', /Charge/, {}, set('battery-low')],
    ['a flat battery', 'battery', 'fail', /Charge/, {}, set('battery-flat')],
    ['no wire to the battery', 'battery', 'fail', /divider on A0/, { battery: null }],
    ['an open kill switch', 'kill-switch', 'warning', /Close it/, {}, set('kill-switch')],
    ['a position source on another port', 'position', 'fail', /./, { 'position.port': '/dev/ttyS2' }],
  ])('%s', async (_name, name, verdict, fix, built, sabotage) => {
    const { checks } = await examine(
      { rig: rigWith(FULL_RIG), trueRig: rigWith({ ...FULL_RIG, ...built }) },
      sabotage,
    );
    expect(checks[name]).toMatchObject({ verdict, fix: expect.stringMatching(fix) });
  });
});

test('the command fails for a missing port, and only warns of a missing gamepad', async () => {
  const args = ['doctor', '--rig', 'boat', '--port', '/nowhere/tty', '--joystick', '/nowhere/js', '--json'];
  const { status, stdout } = await twinhelm(args);
  const verdicts = Object.fromEntries(JSON.parse(stdout).checks.map(({ name, verdict }) => [name, verdict]));
  expect([status, verdicts.port, verdicts.gamepad]).toEqual([1, 'fail', 'warning']);
});

describe('the compass', () => {
  const CALIBRATED = { 'compass.type': 'auto', 'compass.hard_iron_ut': [10, 20, 30] };
  const rig = rigWith(CALIBRATED);

  test.each([
    [
      'that works',
      { rig },
      'ok',
      /^QMC5883L at 0x0D, 2\d Hz, (48|49|50) microtesla; the bow points (8[6-9]|9[0-2]) /,
    ],
    [
      'that is not calibrated',
      { rig: rigWith({ 'compass.type': 'ak8963' }) },
      'warning',
      /^AK8963.*not calibrated/,
    ],
    [
      'beside a new magnet',
      { rig, trueRig: rigWith({ ...CALIBRATED, 'compass.hard_iron_ut': [10, 90, 30] }) },
      'warning',
      /Earth's field is 22 to 67/,
    ],
    ['that is missing', { rig, trueRig: rigWith() }, 'fail', /does not answer/],
    ['that the rig file leaves out', { trueRig: rig }, 'skip', /may be at 0x0D/],
  ])('%s', async (_how, options, verdict, detail) => {
    expect((await examine(options)).checks.compass).toMatchObject({
      verdict,
      detail: expect.stringMatching(detail),
    });
  });

  test('of another type is named', async () => {
    const { checks } = await examine({ rig: rigWith({ 'compass.type': 'hmc5883l' }), trueRig: rig });
    expect(checks.i2c.fix).toContain('type = "qmc5883l" under [compass]');
  });
});

test('a GPS at another baud is found in time, and the baud is named', async () => {
  const rig = rigWith({ position: { type: 'nmea', port: '/dev/serial0' } });
  const { checks } = await examine({ rig, flaws: { gpsBaud: 19_200, gpsHz: 1 } });
  expect(checks.position).toMatchObject({ verdict: 'ok', detail: expect.stringContaining('19200 baud') });
});
