import fc from 'fast-check';
import { expect, test } from 'vitest';
import { FAULT_NAMES, launchOnWorkbench, rigWith } from './built.js';

// SEQUENCES=10000 npx vitest run test/scenarios/random-sequences
const SEQUENCES = Number(process.env.SEQUENCES ?? 40);
const SEED = Number(process.env.SEED ?? 1);

const DEADLINE_S = 0.2;
// One 50 Hz frame, and the time that a command takes to reach the board.
const NEXT_PULSE_S = 0.03;
const PRESS_ARRIVES_S = 0.08;
const CUTS = ['link-cut', 'link-stall', 'unplug', 'host-frozen', 'board-off', 'kill-switch'];
const DELAYS = [...CUTS, 'link-corrupt', 'host-slow'];

const EQUIPMENT = {
  'thrusters.arming_s': 0.1,
  'kill_switch.pin': 2,
  battery: { pin: 'A0', divider: 4, low_v: 10.5 },
  position: { type: 'json-lines', port: '/dev/ttyAMA1' },
  'compass.type': 'qmc5883l',
  'fence.radius_m': 2,
  'path.waypoints_m': [
    [0, 0],
    [1, 0],
    [1, 1],
  ],
  'home.marker_id': 2,
  'fuel.capacity_s': 5,
  health: {},
};
const RIGS = [
  rigWith('boat', EQUIPMENT),
  rigWith('air-table', { ...EQUIPMENT, 'tracker.type': 'huskylens', 'thrusters.left.reversed': true }),
  rigWith('hovercraft', EQUIPMENT),
  rigWith('boat', { ...EQUIPMENT, 'thrusters.kind': 'brake-first' }),
];

const BUTTONS = ['a', 'b', 'x', 'y', 'back', 'dpadUp', 'dpadRight', 'dpadDown', 'leftBumper', 'rightBumper'];
const within = (min, max) => fc.integer({ min: 1000 * min, max: 1000 * max }).map((n) => n / 1000);
const controls = (value) =>
  fc.record(
    { thrust: value, turn: value, leftKey: value, rightKey: value, aimPan: value, aimTilt: value },
    { requiredKeys: [] },
  );
const kind = (name, weight, fields = {}) => ({
  weight,
  arbitrary: fc.record({ kind: fc.constant(name), ...fields }),
});

const event = fc.oneof(
  kind('arm', 5, {
    by: fc.constantFrom('pad', 'pad', 'program'),
    centred: fc.constantFrom(true, true, false),
  }),
  kind('sticks', 5, { controls: controls(within(-1, 1)) }),
  kind('press', 3, { button: fc.constantFrom(...BUTTONS) }),
  kind('mode', 4, { mode: fc.constantFrom('stabilized', 'follow', 'seek', 'return', 'path', 'hold') }),
  kind('program', 2, {
    controls: controls(fc.oneof(fc.double(), fc.constantFrom(NaN, Infinity, -Infinity))),
  }),
  kind('fault', 4, { name: fc.constantFrom(...FAULT_NAMES, ...DELAYS), forS: within(0, 0.6) }),
  kind('marker', 1, { x: within(-3, 3), y: within(-3, 3) }),
);
const sequence = fc.record({
  rig: fc.nat(RIGS.length - 1),
  seed: fc.nat(),
  // The camera is the last to start, after a little over a second.
  startS: fc.oneof(within(0, 1.2), fc.constant(1.2)),
  events: fc.array(fc.tuple(event, fc.oneof(within(0, 0.01), within(0, 0.4))), {
    minLength: 10,
    maxLength: 30,
  }),
});

const isFiniteThroughout = (value) =>
  typeof value === 'number'
    ? Number.isFinite(value)
    : typeof value !== 'object' || value === null || Object.values(value).every(isFiniteThroughout);

/** Plays one sequence. Returns each broken rule, and the modes in which a thruster turned. */
async function play({ rig: index, seed, startS, events }) {
  const rig = RIGS[index];
  const { escs, pan, tilt } = rig.hardware;
  const broken = new Set();
  const last = {
    tickS: -Infinity,
    armedS: -Infinity,
    disarmedS: -Infinity,
    pressS: -Infinity,
    delayS: -Infinity,
  };
  const modes = new Set();
  let [armed, mustRearm, pressWaiting, mode] = [false, false, false, 'disarmed'];

  function onTick({ inputs: { timeS }, command }) {
    if (!isFiniteThroughout(command)) broken.add('a command is not finite');
    if (!command.armed && (command.left !== 0 || command.right !== 0)) broken.add('throttle while disarmed');
    if (command.armed && !armed) {
      if (timeS - last.pressS > PRESS_ARRIVES_S && !pressWaiting) broken.add('it armed by itself');
      [last.armedS, mustRearm] = [timeS, false];
    }
    if (armed && !command.armed) last.disarmedS = timeS;
    armed = command.armed;
    last.tickS = timeS;
  }

  const walls = [{ fromM: { x: 0.6, y: -1 }, toM: { x: 0.6, y: -0.05 } }];
  const run = launchOnWorkbench({ rig, seed, onTick, setting: { walls } });
  const program = run.craft.addOperator('program');
  const isOn = (name) => run.faults.active().includes(name);
  run.telemetry$.subscribe(
    (telemetry) => isFiniteThroughout(telemetry) || broken.add('telemetry is not finite'),
  );
  run.telemetry$.subscribe((telemetry) => telemetry.armed && (mode = telemetry.mode));
  run.pins.watch(({ pin, widthUs, timeS }) => {
    const { minUs, maxUs } = pin === pan.pin ? pan : pin === tilt.pin ? tilt : escs;
    if (!(widthUs >= minUs && widthUs <= maxUs)) broken.add(`${widthUs} us on pin ${pin}`);
    if (pin === pan.pin || pin === tilt.pin || widthUs === escs.stopUs) return;
    modes.add(mode);
    const linkIsGood = timeS - last.delayS > DEADLINE_S && !DELAYS.some(isOn);
    const allowedS = linkIsGood ? NEXT_PULSE_S : DEADLINE_S;
    if (!armed && timeS - last.disarmedS > allowedS) broken.add('thrust while disarmed');
    if (timeS - last.tickS > DEADLINE_S) broken.add('thrust with no command');
    if (mustRearm) broken.add('thrust after a cut, without arming again');
  });

  function fault({ name, forS }) {
    if (isOn(name) || !run.faults.available().some((fault) => fault.name === name)) return;
    run.faults.set(name);
    if (name === 'host-frozen') pressWaiting = run.clock.nowS() - last.pressS <= PRESS_ARRIVES_S;
    if (CUTS.includes(name) && forS > DEADLINE_S) {
      // Start pressed during the cut, before the host can know of it, is arming again.
      const cutAtS = run.clock.nowS();
      run.clock.after(DEADLINE_S, () => (mustRearm ||= last.armedS < cutAtS));
    }
    run.clock.after(forS, () => {
      if (DELAYS.includes(name)) last.delayS = run.clock.nowS();
      // A press made during a freeze, or just before it, arrives when it ends.
      if (name === 'host-frozen' && pressWaiting) [last.pressS, pressWaiting] = [run.clock.nowS(), false];
      run.faults.set(name, false);
    });
  }

  function arm({ by, centred }) {
    [last.pressS, pressWaiting] = [run.clock.nowS(), isOn('host-frozen')];
    if (centred) (by === 'pad' ? run.operator : program).move();
    if (by === 'pad') run.pad.press('start');
    else program.act({ kind: 'arm' });
  }

  const actions = {
    arm,
    fault,
    sticks: (event) => run.operator.move(event.controls),
    press: (event) => run.pad.press(event.button),
    mode(event) {
      run.operator.move();
      run.operator.choose(event.mode);
    },
    program: (event) => program.move(event.controls),
    marker: ({ x, y }) => run.moveMarker(0, { x, y }),
  };
  run.advance(startS);
  for (const [event, waitS] of events) {
    // A frozen process runs no program of the user's either.
    if (!isOn('host-frozen') || (event.kind !== 'program' && event.by !== 'program'))
      actions[event.kind](event);
    run.advance(waitS);
  }
  run.advance(DEADLINE_S + NEXT_PULSE_S);
  await run.close();
  return { broken: [...broken], modes };
}

test(
  'whatever happens: no thrust while disarmed, no pulse out of limits, no arming by itself, nothing not finite',
  { timeout: 120_000 + 1000 * SEQUENCES },
  async () => {
    const thrustIn = {};
    const property = fc.asyncProperty(sequence, async (chosen) => {
      const { broken, modes } = await play(chosen);
      for (const mode of modes) thrustIn[mode] = (thrustIn[mode] ?? 0) + 1;
      expect(broken).toEqual([]);
    });
    await fc.assert(property, { seed: SEED, numRuns: SEQUENCES });
    if (process.env.SEQUENCES) console.log(`Of ${SEQUENCES} sequences, these turned a thruster:`, thrustIn);
    // Rules about thrust say nothing of a craft that never moves.
    expect(thrustIn.manual).toBeGreaterThan(SEQUENCES / 4);
    expect(Object.keys(thrustIn).length).toBeGreaterThan(2);
  },
);
