import { expect, test } from 'vitest';
import { SimulatedSetup } from '../../src/cli/simulated-setup.js';
import { parseRig } from '../../src/config/rig.js';
import { checkComputer } from '../../src/setup/doctor/computer-check.js';
import { doctor } from '../../src/setup/doctor/doctor.js';
import { composeRig } from '../../src/setup/init.js';
import { rigWith } from '../support/rigs.js';
import { scriptedPerson, simulateSetup } from './simulate-setup.js';

const withRadio = (keys = {}) =>
  rigWith({
    'imu.type': 'none',
    'tracker.type': 'none',
    rc: { protocol: 'crsf', port: '/dev/serial0', ...keys },
  });

test("init gives the receiver a port that the GPS has not taken, and says how it's wired", async () => {
  const text = await composeRig('a', scriptedPerson({ '--rc': 'sbus', '--gps': true }), { list: () => [] });
  expect(parseRig(text).hardware.rc).toMatchObject({ protocol: 'sbus', path: '/dev/ttyUSB0' });
  expect(text).toMatch(/Receiver SBUS.*inverter/);
});

test.each([
  [
    'all is well',
    {},
    () => undefined,
    'ok',
    /CRSF at \/dev\/serial0, 50 Hz, link quality 100% at -62 dBm.*manual/,
  ],
  ['it is off', {}, (radio) => radio.power(false), 'warning', /silent/],
  ['it is unplugged', {}, (radio) => radio.cable.unplug(), 'fail', /Waiting for the radio receiver/],
  ['it speaks SBUS', { protocol: 'sbus' }, () => undefined, 'fail', /not CRSF/],
  [
    'its throttle has no spring',
    { throttle: 'forward-only' },
    () => undefined,
    'warning',
    /channel 2 reads 1000/,
  ],
  ['its arm switch is on', {}, (radio) => radio.armSwitch(true), 'warning', /arm switch/],
])('doctor judges a radio when %s', async (_, built, change, verdict, detail) => {
  const rig = withRadio();
  const simulated = new SimulatedSetup({ rig, trueRig: withRadio(built), pad: { plugged: false } });
  const { radio, host, ports } = simulated.workbench;
  change(radio);
  const { checks } = await simulated.finish(doctor(rig, host));
  expect(checks.filter(({ name }) => name === 'radio' || name === 'gamepad')).toMatchObject([
    { verdict: 'skip' },
    { verdict, detail: expect.stringMatching(detail) },
  ]);
  expect(ports.openCount).toBe(0);
});

test("doctor warns of a Pi's mini UART", () => {
  const observations = { link: { link: 'up', path: '/dev/ttyACM0' }, sensors: {}, radio: { absence: null } };
  const computer = { model: 'Raspberry Pi 4 Model B', consolePaths: [], programs: [] };
  const check = (real) =>
    checkComputer(observations, withRadio().hardware, { realPath: () => real }, computer);
  expect(check('/dev/ttyS0').fix).toMatch(/disable-bt/);
  expect(check('/dev/ttyAMA0').verdict).toBe('ok');
});

test.each([
  [{ protocol: 'sbus', thrust: { channel: 4, reversed: true, min_us: 1100, centre_us: 1520, max_us: 1940 } }],
  [
    {
      throttle: 'forward-only',
      thrust: { channel: 3 },
      arm: { channel: 6, reversed: true },
      mode: { channel: 5 },
    },
  ],
])('calibrate finds the transmitter %j', async (built) => {
  const trueRig = withRadio({ turn: { channel: 2, reversed: true }, ...built });
  const { calibrate } = simulateSetup({
    rig: withRadio({ protocol: trueRig.hardware.rc.protocol }),
    trueRig,
  });
  expect((await calibrate(['radio'])).rig.hardware.rc).toEqual(trueRig.hardware.rc);
});

test('calibrate fails a receiver that goes on sending with the transmitter off', async () => {
  const { calibrate, radio, faults } = simulateSetup({ rig: withRadio() });
  faults.set('board-off');
  radio.power = () => undefined;
  await expect(calibrate(['radio'])).rejects.toThrow(/no pulses/);
});
