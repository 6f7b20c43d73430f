import { describe } from '../../src/control/status.js';
import { initialState, step } from '../../src/control/step.js';
import { AT_REST } from '../../src/control/sensing/controls.js';

export const sighting = (id, rangeM) => ({ id, rangeM, bearingRad: 0, elevationRad: 0, clipped: false });

/** A live position source never gives quite the same values twice. */
function alive(name, sample, timeS) {
  if (name !== 'position' || !sample.positionM || sample.frozen) return sample;
  return { ...sample, positionM: { ...sample.positionM, y: sample.positionM.y + 1e-9 * timeS } };
}

/** The controller with no world: its sensors read what the test sets, whatever the thrusters do. */
export class ControlHarness {
  timeS = 0;
  events = [];
  command = { left: 0, right: 0 };
  board = { link: 'up', pulsesSinceS: 0, trip: null, killSwitchOpen: false, batteryV: 12 };
  operator = { present: true, controls: AT_REST, heardAtS: 0 };
  /** A sensor that is null sends nothing. */
  imu = { gyroRadps: { x: 0, y: 0, z: 0 }, accelMps2: { x: 0, y: 0, z: 9.81 } };
  camera = { sightings: [sighting(1, 4), sighting(2, 4)] };
  position = { kind: 'metres', positionM: { x: 0, y: 0 }, headingRad: 0 };
  compass = { fieldUt: { x: 20, y: 0, z: -45 }, earthFieldUt: null };
  problems = { imu: null, camera: null, position: null, compass: null };

  constructor(rig, tickS = 0.02) {
    this.tickS = tickS;
    this.config = rig.control;
    this.state = initialState(this.config);
  }

  get status() {
    return describe(this.config, this.state);
  }

  get thrusting() {
    return this.command.left !== 0 || this.command.right !== 0;
  }

  tick(overrides = {}) {
    const { board, operator } = this;
    const timeS = (this.timeS += this.tickS);
    const sensor = (name) => ({
      problem: this.problems[name],
      samples: this[name] ? [{ capturedAtS: timeS, ...alive(name, this[name], timeS) }] : [],
    });
    const sensors = {
      imu: sensor('imu'),
      camera: sensor('camera'),
      position: sensor('position'),
      compass: sensor('compass'),
    };
    const result = step(this.config, this.state, {
      timeS,
      board,
      operator,
      ...sensors,
      actions: [],
      ...overrides,
    });
    this.state = result.state;
    this.command = result.command;
    this.events.push(...result.events);
    return result;
  }

  /** Stops early once `done` holds, and says whether it did. */
  run(forS, done = () => false) {
    for (let ticks = Math.round(forS / this.tickS); ticks > 0; ticks--) {
      this.tick();
      if (done()) return true;
    }
    return false;
  }

  /** Takes actions, the names of actions, or the names of modes, all in one tick. */
  press(...buttons) {
    const actionOf = (name) =>
      ['arm', 'stop', 'reset'].includes(name) ? { kind: name } : { kind: 'mode', mode: name };
    return this.tick({
      actions: buttons.map((button) => (typeof button === 'string' ? actionOf(button) : button)),
    });
  }

  move(controls = {}) {
    this.operator = { present: true, controls: { ...AT_REST, ...controls }, heardAtS: this.timeS };
  }

  start(mode = 'manual') {
    this.run(3, () => this.status.ready);
    this.press('arm', mode === 'guided' ? { kind: 'goto', xM: 8, yM: 0 } : mode);
    if (this.status.mode !== mode) throw new Error(`Not in ${mode}: ${this.status.reason}`);
    return this;
  }
}
