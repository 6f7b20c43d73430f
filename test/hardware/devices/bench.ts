import { BehaviorSubject } from 'rxjs';
import { toRad } from '../../../src/control/math/scalar.js';
import { startSensors } from '../../../src/hardware/devices/sensors.js';
import { I2cWires } from '../../../src/sim/board/i2c-wires.js';
import { SimClock } from '../../../src/sim/clock.js';
import { createSimSensors } from '../../../src/sim/devices/sim-sensors.js';
import { Random } from '../../../src/sim/random.js';

export const NONE = { x: 0, y: 0, z: 0 };
export const PERFECT = {
  gyroBiasRadps: NONE,
  accelBiasMps2: NONE,
  gyroNoiseRadps: 0,
  accelNoiseMps2: 0,
  pixelNoisePx: 0,
  frameDropShare: 0,
};
export const I2C = { kind: 'i2c', address: null };
export const SERIAL = { kind: 'serial', path: '/dev/serial0', baud: null };

export const imuOf = (type, changes = {}) => ({
  type,
  connection: I2C,
  forward: '+x',
  up: '+z',
  gyroBiasRadps: NONE,
  ...changes,
});
export const trackerOf = (type, connection, changes = {}) => ({
  type,
  connection,
  horizontalFovRad: toRad(60),
  delayS: 0.03,
  algorithm: 'colour',
  markers: [{ id: 1, sizeM: 0.25 }],
  ...changes,
});
export const positionOf = (type, delayS) => ({ type, connection: SERIAL, delayS });

export const bytesOf = (text) => text.split(' ').map((byte) => parseInt(byte, 16));
export function ballAt(rangeM, bearingRad = 0, elevationRad = 0, id = 1) {
  const levelM = rangeM * Math.cos(elevationRad);
  const offsetM = {
    x: levelM * Math.cos(bearingRad),
    y: levelM * Math.sin(bearingRad),
    z: rangeM * Math.sin(elevationRad),
  };
  return { id, key: id, sizeM: 0.25, offsetM };
}

/** An I2C device that answers whatever was last written to it by `answer(bytes)`. */
export function scriptedDevice(address, answer) {
  let written = [];
  let unread = [];
  return {
    start(wanted, read) {
      if (wanted !== address) return false;
      if (read && written.length > 0) unread = [...answer(written)];
      written = [];
      return true;
    },
    write: (byte) => written.push(byte),
    read: () => unread.shift() ?? 0,
    stop() {},
  };
}

/** A bus with no board or link behind it. */
function plainBus(clock, devices, polls) {
  const wires = new I2cWires({ i2c: devices });
  function exchange({ address, write, readLength }) {
    const heard = write.length === 0 || wires.writeAll(address, write);
    const bytes = heard && (readLength > 0 ? wires.readAll(address, readLength) : new Uint8Array());
    wires.stop();
    return bytes ? { ok: true, bytes, atS: clock.nowS() } : { ok: false, problem: 'no-answer' };
  }
  return {
    maxWriteBytes: 16,
    maxReadBytes: 32,
    slow: false,
    transfer: (request, done) => clock.after(0.001, () => done(exchange(request))),
    poll(request, periodS, each) {
      const tick = () => {
        cancel = clock.after(periodS, tick);
        each(exchange(request));
      };
      let cancel = clock.after(periodS, tick);
      polls.add(tick);
      return () => {
        polls.delete(tick);
        cancel();
      };
    },
  };
}

/**
 * The real drivers, wired straight to simulations of the `fitted` sensors (or to `devices`), in a world
 * that the test sets through `truth`.
 */
export function sensorBench(
  rig,
  { fitted = rig, flaws, devices, drivers, origin, onImuSample, seed = 1 } = {},
) {
  const clock = new SimClock();
  const all = (config) => ({ imu: null, tracker: null, position: null, compass: null, ...config });
  const truth = {
    inertial: () => ({ gyroRadps: NONE, accelMps2: { x: 0, y: 0, z: 9.81 } }),
    view: () => [ballAt(2)],
    pose: () => ({ positionM: { x: 0, y: 0 }, velocityMps: { x: 0, y: 0 }, headingRad: 0 }),
    // Level, with the bow to the east.
    magnetic: (fieldUt) => ({ fieldUt, currentShare: 0 }),
  };
  const simSensors = createSimSensors({
    clock,
    random: new Random(seed),
    hardware: all(fitted),
    truth,
    flaws,
    origin,
  });
  const polls = new Set();
  const newBus = () => plainBus(clock, devices ?? simSensors.i2c, polls);
  const bus$ = new BehaviorSubject(newBus());

  // A port with no simulated sensor is a pipe, into which the test writes.
  let pipe;
  const sent = [];
  function open(path, baud, listener) {
    if (simSensors.serial.has(path)) return simSensors.serial.get(path).open(baud, listener);
    pipe = listener;
    return {
      write: (bytes) => sent.push([...bytes]),
      setBaud() {},
      close: clock.after(0, () => listener.opened()),
    };
  }
  const sensors = startSensors(all(rig), { host: { clock, ports: { open } }, bus$, drivers, onImuSample });

  return {
    clock,
    truth,
    simSensors,
    sensors,
    polls,
    /** What the drivers have written to the pipe. */
    sent,
    write: (data) => pipe.data(Buffer.from(data)),
    disconnect: () => bus$.next(null),
    connect: () => bus$.next(newBus()),
    /** Ticks at 200 Hz. Gives each sensor's samples, the problems seen, and the problem at the end. */
    run(durationS) {
      const fresh = () => ({ samples: [], problems: new Set(), problem: null });
      const seen = { imu: fresh(), camera: fresh(), position: fresh(), compass: fresh() };
      for (let tick = 0; tick < Math.round(durationS / 0.005); tick++) {
        clock.advance(0.005);
        for (const [name, { samples, problem }] of Object.entries(sensors.drain())) {
          seen[name].samples.push(...samples);
          seen[name].problem = problem;
          if (problem) seen[name].problems.add(problem);
        }
      }
      return seen;
    },
  };
}

/** True if a log could store the value and give back the very same. */
export const survivesJson = (value) =>
  typeof value === 'number'
    ? Number.isFinite(value) && !Object.is(value, -0)
    : value === null || typeof value !== 'object'
      ? value !== undefined
      : Object.values(value).every(survivesJson);
