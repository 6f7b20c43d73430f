// A board that was flashed by an older release, under today's host, in lockstep on the emulated chip.
import { describe, expect, onTestFinished, test } from 'vitest';
import { blankFlash } from '../../src/sim/board/avr.js';
import { loadHex } from '../../src/sim/board/avr/hex.js';
import { launchOnWorkbench } from '../../src/sim/launch.js';
import { rigWith } from '../support/rigs.js';
import { RELEASES } from './releases.js';

describe.each(RELEASES)('the firmware of $version', (release) => {
  test.each([
    ['uno', 9, 10],
    ['mega', 11, 12],
  ])('on the %s arms, drives, and stops by its own deadline', (type, leftPin, rightPin) => {
    const rig = rigWith({
      'board.type': type,
      'thrusters.left.pin': leftPin,
      'thrusters.right.pin': rightPin,
      'thrusters.arming_s': 0.1,
    });
    const flash = loadHex(release.read('firmware', `${type}.hex`), blankFlash(type));
    const run = launchOnWorkbench({ rig, board: 'firmware', flash });
    onTestFinished(() => run.close());

    run.operator.arm();
    run.operator.move({ thrust: 0.6 });
    run.until('under way', ({ left, right }) => left.pulseUs > 1600 && right.pulseUs > 1600, {
      withinS: 1,
      forS: 0.2,
    });
    expect(run.craft.telemetry().sensors).toMatchObject({ imu: { state: 'ok' }, camera: { state: 'ok' } });

    const stopped = ({ left, right }) => [left, right].every(({ pulseUs }) => Math.round(pulseUs) === 1500);
    run.faults.set('host-frozen');
    run.until('stopped', stopped, { withinS: 0.2 });
    run.faults.set('host-frozen', false);
    run.always('stopped until armed again', stopped, { forS: 0.3 });
    expect(run.craft.telemetry().armed).toBe(false);
  });

  const onUno = (rig) => {
    const flash = loadHex(release.read('firmware', 'uno.hex'), blankFlash('uno'));
    const run = launchOnWorkbench({ rig, board: 'firmware', flash });
    onTestFinished(() => run.close());
    return run;
  };

  test('drives a rig with no turret, given two unused pins', () => {
    const run = onUno(rigWith({ 'thrusters.arming_s': 0.1 }, 'fixed-camera'));
    run.operator.arm();
    run.operator.move({ thrust: 0.6 });
    run.until('under way', ({ left, right }) => left.pulseUs > 1600 && right.pulseUs > 1600, { withinS: 1 });
    expect(run.craft.telemetry().armed).toBe(true);
  });

  test('is too old for a rig with no thrusters and no unused pins', () => {
    const run = onUno(rigWith({ 'board.unused_pins': null }, 'desk-turret'));
    run.advance(1);
    expect(run.craft.telemetry().reason).toMatch(/too old for a rig with no thrusters: .*flash/);
  });
});
