import { describe, expect, onTestFinished, test } from 'vitest';
import { definitionOf, FAULT_CODES } from '../../../src/control/faults/fault.js';
import { wordedFor } from '../../../src/control/phrases.js';
import { launchOnWorkbench } from '../../../src/sim/launch.js';
import { rigWith } from '../../support/rigs.js';
import { ControlHarness } from '../harness.js';
import { FULLY_FITTED } from '../rigs.js';

const fitted = (keys = FULLY_FITTED) => new ControlHarness(rigWith(keys));

describe('a fault that is over', () => {
  test('is told in the past tense, after what stands in the way now', () => {
    const harness = fitted().start('follow');
    harness.board = { ...harness.board, killSwitchOpen: true };
    harness.run(0.1);
    expect(harness.status.reason).toBe('The kill switch is open. Close it, or check its wire.');
    harness.board = { ...harness.board, killSwitchOpen: false };
    harness.move({ thrust: 1 });
    harness.run(0.1);
    expect(harness.status.reason).toBe(
      'Let go of the throttle before arming. Earlier, the craft stopped because the kill switch was open.',
    );
  });

  test.each([
    ['The radio link is lost: check the transmitter.', /because it lost contact with its operator\.$/],
    ['The gamepad was disconnected: plug it in.', /because the gamepad was disconnected\.$/],
    ['The script has failed: no fuel', /because the script has failed: no fuel\.$/],
  ])('keeps of "%s" only what is still true', (reason, told) => {
    const harness = fitted().start('follow');
    harness.operator = { present: false, reason };
    harness.run(0.1);
    harness.move();
    harness.run(0.1);
    expect(harness.status.reason).toMatch(told);
  });

  test('is not said to be so by a craft that could not return because of it', () => {
    const harness = fitted({ battery: { pin: 'A0', divider: 4, low_v: 10.5, critical_v: 6 } }).start(
      'follow',
    );
    harness.board = { ...harness.board, batteryV: 7.5 };
    harness.run(6);
    expect(harness.status.reason).toMatch(/^The battery is low\. The craft has stopped and cannot return/);
    harness.board = { ...harness.board, batteryV: 12 };
    harness.run(5);
    expect(harness.status.reason).toMatch(
      /^Driving by hand.*the battery was low, and it could not return home\.$/,
    );
  });
});

test('a refusal goes as soon as its cause does', () => {
  const harness = fitted().start();
  harness.move({ turn: 1 });
  harness.press('follow');
  harness.run(0.5);
  expect(harness.status.reason).toBe('Cannot start follow: let go of the steering first.');
  harness.move();
  harness.tick();
  expect(harness.status.reason).toMatch(/^Driving by hand/);
});

test.each([0.2, 0.5, 3])('a computer that froze for %s s is blamed, and nothing else is', (frozenS) => {
  const run = launchOnWorkbench({ rig: 'boat', scenario: 'follow' });
  onTestFinished(() => run.close());
  run.advance(4);
  const said = [];
  run.craft.events$.subscribe(({ text }) => said.push(text));
  run.faults.set('host-frozen');
  run.advance(frozenS);
  run.faults.set('host-frozen', false);
  run.advance(3);
  expect(run.craft.telemetry().reason).toMatch(/^Ready to arm\. Earlier, .* because the computer froze/);
  expect(said.join(' ')).not.toMatch(/cable|wiring/);
});

test('a link that is cut during a freeze is reported once the freeze cannot explain it', () => {
  const run = launchOnWorkbench({ rig: 'boat', scenario: 'follow' });
  onTestFinished(() => run.close());
  run.advance(4);
  run.faults.set('host-frozen');
  run.faults.set('link-cut');
  run.advance(1);
  run.faults.set('host-frozen', false);
  run.advance(3);
  expect(run.craft.telemetry().reason).toMatch(/^[^.]*(cable|silent)/);
});

describe('advice', () => {
  test('names no device until one is known, and has no backticks', () => {
    for (const code of FAULT_CODES) {
      const { text = '', past = '' } = definitionOf(code);
      expect(text + past, code).not.toMatch(/`|stick|\bB\b|Start|\bpad\b/);
    }
  });

  test.each([
    ['keyboard', /let go of the driving keys first/, /arrow key/],
    ['touch', /let go of the Drive stick first/, /Drag the Drive stick/],
    ['gamepad', /let go of the throttle \(left stick\) first/, /left stick/],
    ['radio', /move the throttle to its stop position first/, /transmitter/],
  ])('is worded for a %s, whatever it was worded for before', (device, refusal, driving) => {
    const harness = fitted().start();
    harness.run(0.1);
    expect(wordedFor(device, wordedFor('gamepad', harness.status.reason))).toMatch(driving);
    harness.move({ thrust: 1 });
    harness.press('follow');
    expect(wordedFor(device, wordedFor('radio', harness.status.reason))).toMatch(refusal);
  });

  test('in the telemetry is for the radio while the radio drives', () => {
    const rig = rigWith({ 'rc.protocol': 'crsf', 'rc.port': '/dev/ttyAMA4' });
    const run = launchOnWorkbench({ rig, operator: 'radio' });
    onTestFinished(() => run.close());
    run.operator.arm();
    run.advance(0.5);
    expect(run.craft.telemetry().reason).toMatch(/transmitter/);
  });
});
