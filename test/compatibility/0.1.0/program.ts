// A user's program, which names every export of the three entry points. It runs from this folder.
import assert from 'node:assert/strict';
import { join } from 'node:path';
import { runRig, UserError } from 'twinhelm';
import type * as Main from 'twinhelm';
import * as control from 'twinhelm/control';
import { launch } from 'twinhelm/sim';
import type * as Sim from 'twinhelm/sim';
import { lsm6ds3 } from './examples/lsm6ds3-driver.js';

const near = (value: number, wanted: number) =>
  assert.ok(Math.abs(value - wanted) < 1e-6, `${value} is not ${wanted}`);

// twinhelm/control
const origin: control.Vec2 = { x: 0, y: 0 };
const body: control.SteeringBody = { position: origin, velocity: origin };
const steering: control.SteeringLaw = { speed: 2, steerForce: 1 };
near(control.stepSteering(body, { x: 10, y: 0 }, steering, 0.5).velocity.x, 0.5);
const turnRate: control.TurnRateLaw = { rotateSpeed: 2 };
near(control.turnRateToward(origin, { x: 1, y: 0 }, { x: 0, y: 1 }, turnRate), 2);
const keys: control.ThrusterKeys = { left: true, right: true };
const thrustLaw: control.ThrustLaw = { thrust: 3, leverArm: 0.5 };
const thrust: control.KeyThrust = control.keyThrust(keys, thrustLaw);
assert.deepEqual([thrust.force, thrust.torque, thrust.fuelRate], [6, 0, 2]);
const damage: control.DamageLaw = { threshold: 0.3, multiplier: 25 };
near(control.impactDamage(1, 1, damage), 25);
const term: control.Term = { wave: 'cos', amplitude: 2, numerator: 1, denominator: 1, phase: 0 };
const cyclic: control.CyclicLaw = {
  x: [term],
  y: [{ ...term, wave: 'sin' }],
  offset: origin,
  speedModifier: 1,
};
const circle: control.TimedPath = control.cyclicPath(cyclic);
near(circle.period, 2 * Math.PI);
near(circle.at(0).position.x, 2);
near(control.constantSpeedLoop([origin, { x: 4, y: 0 }, { x: 4, y: 3 }], 1).at(0).position.x, 0);
const still: control.Vec3 = { x: 0, y: 0, z: 0 };
const level: control.AttitudeSample = { gyroRadps: still, accelMps2: { x: 0, y: 0, z: 9.81 } };
const hints: control.AttitudeHints = {};
const attitude: control.AttitudeState = control.stepAttitude(control.initialAttitude(), level, 0.01, hints);
const orientation: control.Quaternion = control.attitudeQuaternion(attitude);
near(orientation.w, 1);

// twinhelm/sim, with a program as the operator
const options: Sim.LaunchOptions = { rig: 'rigs/boat.toml', seed: 2, board: 'virtual' };
const sim: Sim.Simulation = launch(options);
const craft: Main.Craft = sim.craft;
const events: Main.ControlEvent[] = [];
craft.events$.subscribe((event) => events.push(event));
const modes = new Set<Main.ModeName>();
sim.telemetry$.subscribe(({ mode }: Main.Telemetry) => modes.add(mode));
const patience: Main.OperatorOptions = { timeoutS: 10 };
const me: Main.Operator = craft.addOperator('program', patience);
sim.until('ready', () => craft.telemetry().ready, { withinS: 10, forS: 0.5 });
const actions: Main.Action[] = [
  { kind: 'reset' },
  { kind: 'gains', gains: { yawRate: 1, heading: 1, position: 1 } },
  {
    kind: 'path',
    shape: { kind: 'waypoints', waypoints: [origin, { x: 4, y: 0 }, { x: 4, y: 3 }], origin: null },
  },
  { kind: 'arm' },
];
for (const action of actions) me.act(action);
sim.advance(0.1);
const controls: Main.Controls = { thrust: 0.5, turn: 0, leftKey: 0, rightKey: 0, aimPan: 0, aimTilt: 0 };
me.move(controls);
sim.until('under way', (truth: Sim.Truth) => truth.speedMps > 0.1, { withinS: 3 });
assert.equal(craft.telemetry().operator, 'program');
me.move({});
const follow: Main.DrivingMode = 'follow';
sim.moveMarker(0, { x: 4, y: 0 });
me.act({ kind: 'mode', mode: follow });
sim.until('locked on', () => craft.telemetry().lock === 'green', { withinS: 3, forS: 0.2 });
me.act({ kind: 'stop', reason: 'Done.' });
sim.until('stopped', ({ escsNeutral }) => escsNeutral, { withinS: 0.2, forS: 0.1 });
me.leave('Done.');
assert.deepEqual([...modes], ['disarmed', 'manual', 'follow']);
assert.ok(
  events.some(({ timeS, level, kind, text }) => timeS > 0 && level === 'info' && kind === 'mode' && text),
);

sim.operator.arm();
sim.operator.choose('stabilized');
sim.operator.move({ thrust: 0.5 });
sim.until('driving', ({ escsNeutral }) => !escsNeutral, { withinS: 1 });
const faults: Sim.Faults = sim.faults;
const cut: Sim.FaultName = 'link-cut';
assert.ok(faults.available().some(({ name, label }) => name === cut && label));
faults.set(cut);
assert.deepEqual(faults.active(), [cut]);
sim.advance(0.25);
sim.always('stopped', ({ escsNeutral }) => escsNeutral, { forS: 0.2 });
sim.operator.stop();
const pacer: Sim.Pacer = sim.realTime();
pacer.speed = 2;
pacer.paused = true;
pacer.stop();
assert.equal(sim.result().seed, 2);
await sim.close();

const scripted = launch({ rig: 'boat', scenario: 'scenarios/pad-lost.toml' });
const result: Sim.Result = scripted.finish();
assert.ok(scripted.ended && result.passed && result.checks.every((check: Sim.CheckResult) => check.passed));
await scripted.close();

// Drivers. The simulated board has an MPU-6050, which the example must turn down and this one reads.
const mpu: Main.ImuDriver = {
  name: 'own MPU',
  i2c: {
    addresses: [0x68],
    *run(device: Main.I2cContext<unknown, Main.ImuSample>): Main.Steps {
      yield* device.writeRegister(0x6b, 0);
      yield* device.sleep(0.01);
      const identify: Main.I2cExchange = { write: [0x75], readLength: 1 };
      const reply: Main.TimedBytes = yield* device.transfer(identify);
      assert.equal(reply.bytes[0], 0x68);
      device.found('own MPU');
      device.poll(identify, 0.005, ({ atS }) => device.emit({ ...level, capturedAtS: atS }));
    },
  },
};
function sendFixes(device: Main.DeviceContext<unknown, Main.PositionFix>): void {
  device.emit({ kind: 'metres', capturedAtS: device.nowS(), positionM: origin, headingRad: 0 });
}
const overhead: Main.PositionDriver = {
  name: 'own overhead tracker',
  serial: {
    baud: 115200,
    run(device: Main.SerialContext<unknown, Main.PositionFix>) {
      device.found('own overhead tracker');
      device.onLine(() => sendFixes(device));
      return undefined;
    },
  },
};
const sighting: Main.Sighting = { id: 1, bearingRad: 0, elevationRad: 0, rangeM: 3, clipped: false };
const camera: Main.TrackerDriver = {
  name: 'own camera',
  i2c: {
    addresses: [0x54],
    *run(device) {
      device.found('own camera');
      for (;;) {
        const frame: Main.CameraFrame = { capturedAtS: device.nowS(), sightings: [sighting] };
        device.emit(frame);
        yield* device.sleep(0.02);
      }
    },
  },
};
async function sensorsWith(imu: Main.ImuDriver) {
  const drivers: Main.Drivers = { imu: { lsm6ds3: imu }, tracker: { camera }, position: { overhead } };
  const run = launch({ rig: 'rigs/own-driver.toml', trueRig: 'rigs/own-driver-as-built.toml', drivers });
  run.advance(3);
  const { sensors } = run.craft.telemetry();
  await run.close();
  return sensors;
}
const own = await sensorsWith(mpu);
assert.deepEqual(
  [own.imu.state, own.camera.state, own.position.state],
  ['ok', 'ok', 'ok'],
  JSON.stringify(own),
);
assert.match((await sensorsWith(lsm6ds3)).imu.problem ?? '', /is no LSM6DS3/);
export type AnyDriver = Main.Driver<unknown, unknown>;

// twinhelm, with no devices plugged in
await assert.rejects(
  runRig({ rig: 'absent.toml' }),
  (error) => error instanceof UserError && error.exitStatus === 2,
);
const runOptions: Main.RunOptions = {
  rig: 'rigs/boat.toml',
  port: join(process.cwd(), 'no-board'),
  joystick: join(process.cwd(), 'no-pad'),
  path: 'waypoints/metres.csv',
  allowStockFirmata: true,
  drivers: { imu: { lsm6ds3 } },
};
const real = await runRig(runOptions);
await new Promise<void>((resolve) =>
  real.telemetry$.subscribe(({ reason }) => reason.includes('no-board') && resolve()),
);
assert.equal(real.telemetry().link, 'down');
await real.close();
console.log('Finished.');
