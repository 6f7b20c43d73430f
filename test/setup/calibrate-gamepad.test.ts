import { expect, test } from 'vitest';
import { SimulatedSetup } from '../../src/cli/simulated-setup.js';
import { startCraft } from '../../src/runtime/craft.js';
import { doctor } from '../../src/setup/doctor/doctor.js';
import { XPAD_WIRING } from '../../src/sim/devices/pad.js';
import { rigWith } from '../support/rigs.js';
import { simulateSetup } from './simulate-setup.js';

// The same identity as ever, but a trigger has the number that the throttle should have.
const RENUMBERED = {
  axes: { leftX: 0, leftTrigger: 1, leftY: 2, rightTrigger: 3, rightX: 4, rightY: 5, dpadX: 7, dpadY: 6 },
  buttons: { ...XPAD_WIRING.buttons, a: 1, b: 0, start: 9 },
};

function drive(rig, wiring, identity) {
  const { host, clock, pad, world } = new SimulatedSetup({ rig, pad: { wiring, identity } }).workbench;
  const craft = startCraft({ rig, host });
  clock.advance(6);
  const { reason } = craft.telemetry();
  pad.press('start');
  clock.advance(0.5);
  const restingMps = world.truth().speedMps;
  pad.sticks({ thrust: 1 });
  clock.advance(1);
  const aheadMps = world.truth().velocityMps.x;
  pad.press('b');
  clock.advance(0.1);
  return { reason, restingMps, aheadMps, stopped: world.truth().escsNeutral };
}

test('a pad with its axes numbered differently cannot arm, until the wizard has mapped it', async () => {
  const rig = rigWith();
  const before = drive(rig, { ...XPAD_WIRING, axes: RENUMBERED.axes });
  expect(before).toMatchObject({ reason: expect.stringMatching(/stick/i), restingMps: 0, aheadMps: 0 });

  const simulated = new SimulatedSetup({ rig, pad: { wiring: RENUMBERED } });
  const { checks } = await simulated.finish(doctor(rig, simulated.workbench.host));
  expect(checks.find(({ name }) => name === 'gamepad').fix).toContain('calibrate gamepad');

  const mapped = await simulateSetup({ pad: { wiring: RENUMBERED } }).calibrate(['gamepad']);
  expect(mapped.changes['gamepad.mapping.left_y']).toEqual({ axis: 2 });
  const after = drive(mapped.rig, RENUMBERED);
  expect(after).toMatchObject({ restingMps: 0, stopped: true });
  expect(after.aheadMps).toBeGreaterThan(0.5);
});

test('an unknown pad cannot arm, and says so, until the wizard has mapped it', async () => {
  const identity = { name: 'Odd pad', bus: 3, vendor: 0x1234, product: 0x5678, version: 0x0110 };
  const before = drive(rigWith(), XPAD_WIRING, identity);
  expect(before).toMatchObject({ reason: expect.stringMatching(/Odd pad.*calibrate gamepad/), aheadMps: 0 });

  const { rig, changes } = await simulateSetup({ pad: { identity } }).calibrate(['gamepad']);
  expect(changes).toMatchObject({ 'gamepad.mapped_for': '1234:5678', 'gamepad.mapping.b': { button: 1 } });
  expect(drive(rig, XPAD_WIRING, identity).aheadMps).toBeGreaterThan(0.5);
});

test('an old mapping is removed when the pad has the usual layout', async () => {
  const rig = rigWith({ 'gamepad.mapping.start': { button: 9 } });
  const result = await simulateSetup({ rig, pad: {} }).calibrate(['gamepad']);
  expect(result.rig.hardware.gamepad.mapping).toEqual({});
});

test('an odd pad: an inverted stick, a trigger that reads half pressed, a d-pad of buttons, no right stick', async () => {
  const workbench = simulateSetup({
    cooperates: false,
    pad: { identity: null, wiring: { axes: {}, buttons: {} } },
  });
  const axis = (number, ...values) => values.map((value) => [2, number, Math.round(value * 32767)]);
  const button = (number) => [
    [1, number, 1],
    [1, number, 0],
  ];
  const buttons = 'rightTrigger leftBumper rightBumper a b x y back start dpadUp dpadRight dpadDown'.split(
    ' ',
  );
  const gestures = {
    // A thumb that pushes forward strays sideways, and a spring overshoots.
    leftY: [...axis(0, 0.4), ...axis(1, 0.5, 1), ...axis(0, 0), ...axis(1, -0.2, 0)],
    leftX: axis(0, 0.6, 1, 0.05),
    // It is a button as well, which comes home first.
    leftTrigger: [...axis(9, -0.95, 0, 1), ...button(30), ...axis(9, 0, -1)],
    ...Object.fromEntries(buttons.map((control, index) => [control, button(10 + index)])),
  };
  workbench.person.onTask = ({ control }) =>
    gestures[control]?.forEach(([type, number, value], index) => {
      const record = Buffer.from([0, 0, 0, 0, 0, 0, type, number]);
      record.writeInt16LE(value, 4);
      workbench.clock.after(0.5 + 0.05 * index, () => workbench.pad.send(record));
    });
  const { changes } = await workbench.calibrate(['gamepad']);
  expect(changes).toMatchObject({
    'gamepad.mapping.left_y': { axis: 1, inverted: true },
    'gamepad.mapping.left_trigger': { axis: 9 },
    'gamepad.mapping.right_trigger': { button: 10 },
    'gamepad.mapping.dpad_down': { button: 21 },
  });
  expect(Object.keys(changes).join()).not.toMatch(/left_x|right_[xy]/);
});

test('a missing pad fails the step when it was asked for, and a pad that nobody touches changes nothing', async () => {
  await expect(simulateSetup({ pad: { plugged: false } }).calibrate(['gamepad'])).rejects.toThrow(
    'No gamepad',
  );
  await expect(simulateSetup({ cooperates: false }).calibrate(['gamepad'])).rejects.toThrow(
    'showed no new movement',
  );
});
