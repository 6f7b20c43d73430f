import { describe, expect, onTestFinished, test } from 'vitest';
import { loadRig } from '../../../src/config/rig.js';
import { connectHardware } from '../../../src/hardware/index.js';
import { restCommand } from '../../../src/hardware/link/outputs.js';
import { launchOnWorkbench } from '../../../src/sim/launch.js';
import { createWorkbench } from '../../../src/sim/workbench.js';
import { rigWith } from '../../support/rigs.js';

const allAtStop = (pulses) =>
  pulses.length > 0 && pulses.every(({ widthUs }) => Math.abs(widthUs - 1500) < 1);

function fly(options = {}) {
  const run = launchOnWorkbench({ rig: 'boat', ...options });
  onTestFinished(() => run.close());
  return run;
}

function underWay(options) {
  const run = fly(options);
  run.operator.arm();
  run.operator.move({ thrust: 0.7 });
  const pulses = run.pins.record(9, 10);
  run.advance(0.6);
  expect(pulses.at(-1).widthUs).toBeGreaterThan(1600);
  return run;
}

function secondsUntil(run, holds) {
  const fromS = run.clock.nowS();
  run.until('the telemetry to change', () => holds(run.craft.telemetry()), { withinS: 20 });
  return run.clock.nowS() - fromS;
}

function connect(rig, { prepare = () => undefined, allowStockFirmata = false, ...options } = {}) {
  const bench = createWorkbench({ rig, ...options });
  prepare(bench);
  const pulses = bench.pins.record(9, 10);
  const hardware = connectHardware(rig.hardware, { host: bench.host, allowStockFirmata });
  onTestFinished(() => hardware.close());
  bench.clock.advance(4.7);
  return { bench, hardware, pulses };
}

describe('each way that a port can fail has its own message and fix', () => {
  const rig = rigWith({ 'board.port': '/dev/ttyACM0' });
  const sketch =
    (baud, bytes) =>
    ({ faults, cable, clock }) => {
      faults.set('board-off');
      cable.plugIn();
      cable.device = { baud, receive: () => undefined };
      cable.onOpen = () =>
        [1, 2, 3, 4].forEach((atS) => clock.after(atS, () => cable.toHost(Buffer.from(bytes))));
    };
  const otherFirmata = [
    0xf9,
    2,
    6,
    0xf0,
    0x79,
    2,
    6,
    ...[...Buffer.from('Blink.ino')].flatMap((c) => [c, 0]),
    0xf7,
  ];

  test.each([
    ['missing', /does not exist.*plug/, ({ cable }) => cable.unplug()],
    ['busy', /busy.*close/, ({ cable }) => cable.refuse('busy')],
    ['forbidden', /permission.*dialout/, ({ cable }) => cable.refuse('forbidden')],
    ['silent', /silent.*flash/, ({ faults }) => faults.set('link-cut')],
    ['wrong-baud', /baud.*flash/, sketch(9600, 'temperature 21.5\r\n')],
    ['other-sketch', /another sketch.*flash/, sketch(57600, 'temperature 21.5\r\n')],
    ['other-sketch', /another sketch \(Blink\.ino\)/, sketch(57600, otherFirmata)],
  ])('%s: %s', (kind, reason, prepare) => {
    expect(connect(rig, { prepare }).hardware.link.state).toMatchObject({
      kind,
      reason: expect.stringMatching(reason),
    });
  });

  test('a Mega where the rig file says Uno', () => {
    const trueRig = rigWith({ 'board.type': 'mega', 'thrusters.left.pin': 11, 'thrusters.right.pin': 12 });
    const { hardware, pulses } = connect(rig, { trueRig });
    expect(hardware.link.state).toMatchObject({ kind: 'wrong-board' });
    expect(pulses).toEqual([]);
  });
});

describe('stock Firmata', () => {
  test('is refused with the reason, and no pin moves', () => {
    const { hardware, pulses } = connect(loadRig('boat'), { board: 'stock' });
    expect(hardware.link.state.reason).toMatch(/cannot stop the thrusters.*--allow-stock-firmata/);
    expect(pulses).toEqual([]);
  });

  test('is refused with forward-only ESCs even when allowed', () => {
    const { hardware, pulses } = connect(loadRig('hovercraft'), { board: 'stock', allowStockFirmata: true });
    expect(hardware.link.state.reason).toMatch(/half throttle/);
    expect(pulses).toEqual([]);
  });

  test('carries the same drivers when allowed, and shows only the stop pulse', () => {
    const { bench, hardware, pulses } = connect(loadRig('boat'), { board: 'stock', allowStockFirmata: true });
    hardware.drain();
    let [samples, frames] = [0, 0];
    for (let tick = 0; tick < 100; tick++) {
      bench.clock.advance(0.01);
      const { imu, camera } = hardware.drain();
      samples += imu.samples.length;
      frames += camera.samples.length;
    }
    expect(samples).toBeGreaterThan(95);
    expect(frames).toBeGreaterThan(20);
    expect(allAtStop(pulses)).toBe(true);
  });

  test('reads the kill switch and the battery, and drives the lock light', () => {
    const rig = rigWith({
      'kill_switch.pin': 2,
      'lock_led.green_pin': 7,
      battery: { pin: 'A0', divider: 4, low_v: 10.5, critical_v: 9.9 },
    });
    const { bench, hardware } = connect(rig, { board: 'stock', allowStockFirmata: true });
    hardware.send({ ...restCommand(rig.hardware), lock: 'green' });
    expect(hardware.drain().board).toMatchObject({ killSwitchOpen: false });
    bench.faults.set('kill-switch');
    bench.faults.set('battery-low', true, 10.2);
    bench.clock.advance(0.1);
    expect(hardware.drain().board).toMatchObject({ killSwitchOpen: true, batteryV: expect.closeTo(10.2, 1) });
    expect(bench.pins.level(7)).toBe(true);
  });
});

describe.each(['virtual', 'stock'])('on the %s board', (board) => {
  test('silence with the port open is a fault within 300 ms, and the craft comes back disarmed', () => {
    const run = underWay({ board });
    run.faults.set('link-cut');
    expect(secondsUntil(run, ({ link, armed }) => link === 'down' && !armed)).toBeLessThan(0.3);
    expect(run.craft.telemetry().reason).toMatch(/servos/);
    run.operator.move();
    run.advance(1);
    run.faults.set('link-cut', false);
    run.advance(0.4);
    const pulses = run.pins.record(9, 10);
    expect(secondsUntil(run, ({ ready }) => ready)).toBeLessThan(3);
    expect(allAtStop(pulses)).toBe(true);
  });

  test('a brown-out disarms, blames the servos, and the board is configured again', () => {
    const run = underWay({ board });
    run.faults.set('board-reset');
    const pulses = run.pins.record(9, 10);
    expect(secondsUntil(run, ({ armed }) => !armed)).toBeLessThan(0.3);
    expect(run.craft.telemetry().reason).toMatch(/servos/);
    run.operator.move();
    expect(secondsUntil(run, ({ ready }) => ready)).toBeLessThan(7.7);
    expect(allAtStop(pulses)).toBe(true);
    run.operator.arm();
    run.operator.move({ thrust: 0.7 });
    run.advance(0.5);
    expect(pulses.at(-1).widthUs).toBeGreaterThan(1600);
  });

  test('closing stops both thrusters in one write, and leaves nothing open', async () => {
    const run = underWay({ board });
    const { device } = run.cable;
    let writes = 0;
    run.cable.device = { baud: device.baud, receive: (bytes) => writes++ === 0 && device.receive(bytes) };
    await run.craft.close();
    run.clock.advance(0.045);
    const pulses = run.pins.record(9, 10);
    run.clock.advance(0.05);
    expect(allAtStop(pulses)).toBe(true);
    expect(run.ports.openCount).toBe(0);
  });
});

test.each([3, 16, 19, 22, 31])('after a cut of %i s the craft is ready again within 8 s', (cutS) => {
  const run = underWay();
  run.faults.set('link-cut');
  run.operator.move();
  run.advance(cutS);
  run.faults.set('link-cut', false);
  expect(secondsUntil(run, ({ ready }) => ready)).toBeLessThan(8);
});

test('fifty replugs under changing paths each reconnect, disarmed, and leak nothing', () => {
  const run = fly();
  const pulses = run.pins.record(9, 10);
  const timers = [];
  for (let replug = 0; replug < 50; replug++) {
    run.operator.arm();
    run.cable.unplug();
    run.advance(0.5);
    expect(run.craft.telemetry()).toMatchObject({ link: 'down', armed: false });
    run.cable.plugIn(`/dev/ttyACM${(replug + 1) % 4}`);
    secondsUntil(run, ({ ready }) => ready);
    expect(run.craft.telemetry().armed).toBe(false);
    timers.push(run.clock.pending);
  }
  expect(run.ports.openCount).toBe(1);
  expect(Math.max(...timers.slice(25))).toBeLessThanOrEqual(Math.max(...timers.slice(0, 25)) + 2);
  expect(allAtStop(pulses)).toBe(true);
});

test('a board that is heard but no longer hears is a fault too', () => {
  const run = underWay();
  run.cable.device = { baud: run.cable.device.baud, receive: () => undefined };
  expect(secondsUntil(run, ({ link }) => link === 'down')).toBeLessThan(0.3);
});

test('with two adapters on USB, the one that answers is found', () => {
  const prepare = ({ ports, cable }) => {
    const other = ports.addCable('/dev/ttyUSB7', '1a86:7523');
    const list = [other.info, cable.info];
    ports.list = () => list;
  };
  const { bench, hardware } = connect(loadRig('boat'), { prepare });
  bench.clock.advance(2);
  expect(hardware.link.state).toMatchObject({ link: 'up', path: '/dev/ttyACM0' });
});

test('an arming from before a reconnection does not carry over', () => {
  const rig = loadRig('boat');
  const { bench, hardware, pulses } = connect(rig);
  const drive = (forS) => {
    for (let atS = 0; atS < forS; atS += 0.01) {
      hardware.send({ ...restCommand(rig.hardware), armed: true, left: 0.5 });
      bench.clock.advance(0.01);
    }
  };
  drive(0.2);
  expect(allAtStop(pulses)).toBe(false);
  bench.faults.set('board-reset');
  pulses.length = 0;
  drive(4);
  expect(hardware.link.state.link).toBe('up');
  expect(allAtStop(pulses)).toBe(true);
});
