// The real controller on the shipped hex, judged at the emulated pins.
import { readFileSync } from 'node:fs';
import { describe, expect, onTestFinished, test } from 'vitest';
import { parseRig } from '../../../src/config/rig.js';
import { boardMessageParser, hostMessageParser } from '../../../src/hardware/wire/index.js';
import { packagePath } from '../../../src/package.js';
import { launchOnWorkbench } from '../../../src/sim/launch.js';
import { PAN_PIN, STOP_US, TILT_PIN } from './probe.js';

/** The full check is CORRUPT_S=600. */
const CORRUPT_S = Number(process.env.CORRUPT_S ?? 2);
const [LEFT_PIN, RIGHT_PIN] = [9, 10];

const boat = readFileSync(packagePath('rigs/boat.toml'), 'utf8').replace('arming_s = 2.0', 'arming_s = 0.1');
const rig = parseRig(`${boat}\n[kill_switch]\npin = 2\n`);

function start() {
  const run = launchOnWorkbench({ rig, board: 'firmware' });
  onTestFinished(() => run.close());
  return run;
}

function getUnderWay(run) {
  run.operator.move({ thrust: 0 });
  run.operator.arm();
  run.operator.move({ thrust: 0.6 });
  run.until('under way', (truth) => !truth.escsNeutral, { withinS: 1, forS: 0.05 });
}

test('the thrusters stop on time for each loss of the host, and stay stopped until armed again', () => {
  const run = start();
  for (const [withinS, ...faults] of [
    [0.2, 'host-frozen'],
    [0.2, 'link-cut'],
    [0.2, 'link-stall'],
    [0.2, 'unplug'],
    [0.2, 'host-frozen', 'i2c-stuck'],
    [0.03, 'kill-switch'],
  ]) {
    getUnderWay(run);
    const pulses = run.pins.record(LEFT_PIN, RIGHT_PIN);
    const faultS = run.clock.nowS();
    for (const fault of faults) run.faults.set(fault);
    run.advance(0.25);
    for (const fault of faults) run.faults.set(fault, false);
    run.advance(0.3);

    const firstStop = pulses.findLastIndex(({ widthUs }) => Math.round(widthUs) !== STOP_US) + 1;
    expect(firstStop, `${faults}`).toBeGreaterThan(withinS > 0.1 ? 10 : -1);
    expect(pulses[firstStop + 1].timeS - faultS, `${faults}`).toBeLessThan(withinS);
    expect(run.craft.telemetry().armed, `${faults}`).toBe(false);
  }
});

describe('on a link that corrupts bytes', () => {
  /** Listens on both sides of the damage, and lists each pulse and each message that nobody sent. */
  function tap(run) {
    const found = { pulses: 0, thrustPulses: 0, messages: 0, wrong: [] };
    const commanded = new Map([PAN_PIN, TILT_PIN, LEFT_PIN, RIGHT_PIN].map((pin) => [pin, []]));
    const note = (pin, us) => commanded.get(pin).push({ us, timeS: run.clock.nowS() });
    const fromHost = hostMessageParser(({ kind, setup, panUs, tiltUs, leftUs, rightUs }) => {
      if (kind === 'configure') [setup.pan, setup.tilt].forEach(({ pin, parkUs }) => note(pin, parkUs));
      if (kind === 'command')
        [...commanded.keys()].forEach((pin, i) => note(pin, [panUs, tiltUs, leftUs, rightUs][i]));
    });
    let lastSent;
    const asSent = boardMessageParser((message) => (lastSent = JSON.stringify(message)));
    const asHeard = boardMessageParser((message) => {
      found.messages++;
      if (JSON.stringify(message) !== lastSent) found.wrong.push(message);
    });
    const carry = run.cable.carry.bind(run.cable);
    run.cable.carry = (bytes, session) => {
      const carried = carry(bytes, session);
      const hostFrames = fromHost.goodFrames;
      fromHost.push(bytes);
      if (fromHost.goodFrames > hostFrames) return carried;
      asSent.push(bytes);
      asHeard.push(carried);
      return carried;
    };

    const lastUs = new Map();
    run.pins.watch((pulse) => {
      const { pin, widthUs, timeS } = pulse;
      const isEsc = pin === LEFT_PIN || pin === RIGHT_PIN;
      const is = (us) => Math.abs(widthUs - us) < 1;
      // Only recent commands count, or in time every width would have been commanded. A servo may hold its last.
      commanded.set(
        pin,
        commanded.get(pin).filter((command) => command.timeS > timeS - 0.2),
      );
      const resting = isEsc ? is(STOP_US) : is(lastUs.get(pin) ?? widthUs);
      const wanted = commanded.get(pin).find(({ us }) => is(us));
      if (!resting && !wanted) found.wrong.push(pulse);
      if (wanted) lastUs.set(pin, wanted.us);
      found.pulses++;
      if (isEsc && !resting) found.thrustPulses++;
    });
    return found;
  }

  function steer(run, durationS, eachStep) {
    for (let step = 0; step < durationS * 10; step++) {
      run.operator.move({
        thrust: 0.5 + 0.2 * Math.sin(step / 3),
        turn: 0.2 * Math.sin(step / 7),
        aimPan: Math.sin(step / 5),
      });
      run.advance(0.1);
      eachStep();
    }
  }

  test('at one in 100, every pulse is a commanded one or stop, and no damaged sample is believed', () => {
    const run = start();
    getUnderWay(run);
    const found = tap(run);
    run.advance(0.01);
    run.faults.set('link-corrupt', true, 0.01);

    steer(run, CORRUPT_S, () => {
      if (!run.craft.telemetry().armed) getUnderWay(run);
    });
    expect(found.wrong).toEqual([]);
    expect(found.thrustPulses).toBeGreaterThan(50 * CORRUPT_S);
    expect(found.messages).toBeGreaterThan(100 * CORRUPT_S);
    expect(run.craft.telemetry().linkErrors).toBeGreaterThan(30 * CORRUPT_S);
  }, 0);

  test('at one in 1000, the craft keeps driving', () => {
    const run = start();
    getUnderWay(run);
    run.faults.set('link-corrupt', true, 0.001);
    const pulses = run.pins.record(LEFT_PIN, RIGHT_PIN);
    steer(run, CORRUPT_S, () => expect(run.craft.telemetry().armed).toBe(true));
    expect(pulses.length).toBeGreaterThan(99 * CORRUPT_S);
    expect(pulses.filter(({ widthUs }) => widthUs < STOP_US + 25)).toEqual([]);
  }, 0);
});
