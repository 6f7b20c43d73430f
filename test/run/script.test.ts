import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { ScriptInterrupted } from '../../src/index.js';
import { packagePath } from '../../src/package.js';
import { launch } from '../../src/sim/index.js';
import { scratchDir } from '../support/cli.js';
import { rigWith } from '../support/rigs.js';

const awayM = ({ positionM }, { xM, yM }) => Math.hypot(positionM.x - xM, positionM.y - yM);
const FAR = { xM: 30, yM: 20 };
const START = { xM: 0, yM: 0 };

function start(rig = packagePath('examples/gps-boat.toml')) {
  const sim = launch({ rig });
  onTestFinished(() => sim.close());
  const events = [];
  sim.craft.events$.subscribe((event) => events.push(event));
  return { sim, craft: sim.craft, events };
}

test('a script goes there, waits, comes home, and leaves the craft disarmed', async () => {
  const { sim, craft } = start();
  const place = { xM: 8, yM: 4 };
  const waitedS = await craft.runScript(async (pilot) => {
    await pilot.arm();
    await pilot.goTo(place);
    const arrived = sim.truth();
    expect(awayM(arrived, place)).toBeLessThan(3);
    await pilot.wait(2);
    const { timeS } = sim.truth();
    await pilot.returnHome();
    return timeS - arrived.timeS;
  });
  expect(waitedS).toBeCloseTo(2, 0);
  expect(awayM(sim.truth(), START)).toBeLessThan(3);
  sim.advance(0.1);
  expect(sim.truth().escsNeutral).toBe(true);
  expect(craft.telemetry()).toMatchObject({
    armed: false,
    reason: expect.stringMatching(/script has ended/),
  });
});

test('full astern on the pad takes over, and the script cannot take the craft back', async () => {
  const { sim, craft, events } = start();
  const script = craft.runScript(async (pilot) => {
    await pilot.arm();
    const going = pilot.goTo(FAR);
    await pilot.wait(2);
    sim.operator.move({ thrust: -1 });
    await expect(going).rejects.toMatchObject({ code: 'takeover' });
    await expect(pilot.stop()).rejects.toMatchObject({ code: 'takeover' });
    await pilot.arm();
  });
  await expect(script).rejects.toThrow(ScriptInterrupted);
  sim.until('going astern', ({ left, right }) => left.forceN < -1 && right.forceN < -1, { withinS: 1 });
  expect(craft.telemetry()).toMatchObject({ mode: 'manual', operator: 'gamepad' });
  expect(events.filter(({ kind }) => kind === 'takeover')).toHaveLength(1);
});

test('a radio stops a script while its arm switch is off, and takes over by its stick', async () => {
  const rig = join(scratchDir(), 'rig.toml');
  writeFileSync(rig, rigWith({ 'rc.protocol': 'crsf', 'rc.port': '/dev/ttyAMA2' }).text);
  const { sim, craft } = start(rig);
  const drive = (meanwhile) => async (pilot) => {
    await pilot.arm();
    await pilot.steer({ speedMps: 0.3, yawRateRadps: 0 }, 0.5);
    meanwhile();
    await pilot.steer({ speedMps: 0.3, yawRateRadps: 0 }, 5);
  };
  sim.radio.power(true);
  await expect(craft.runScript(drive(() => undefined))).rejects.toThrow(/arm switch is off/);
  sim.radio.armSwitch(true);
  sim.advance(0.5);
  await expect(craft.runScript(drive(() => undefined))).rejects.toThrow(/radio armed the craft/);
  sim.operator.stop();
  sim.advance(0.5);
  const astern = craft.runScript(drive(() => sim.radio.sticks({ thrust: -1 })));
  await expect(astern).rejects.toThrow('The radio has taken over from the script.');
  sim.until('going astern', ({ left, right }) => left.forceN < -1 && right.forceN < -1, { withinS: 1 });
});

test('a script may go on after a refusal, a time limit or a mistake, but not after a stop', async () => {
  const { sim, craft } = start('boat');
  await craft.runScript(async (pilot) => {
    await expect(pilot.choose('follow')).rejects.toMatchObject({ code: 'refused' });
    await expect(pilot.wait('5')).rejects.toThrow(/number of seconds/);
    await expect(pilot.arm(60)).rejects.toThrow(/withinS: 60/);
    await pilot.arm();
    await expect(pilot.goTo(FAR)).rejects.toThrow(/Cannot go there.*position/);
    await expect(pilot.until(() => false, { withinS: 0.2 })).rejects.toMatchObject({ code: 'timeout' });
    await expect(pilot.until((telemetry) => telemetry.no.such)).rejects.toThrow(TypeError);
    await expect(craft.runScript(async () => undefined)).rejects.toThrow(/is running/);
    const replaced = pilot.steer({ speedMps: 0, yawRateRadps: 1 }, 9);
    await pilot.steer({ speedMps: 0.3, yawRateRadps: 0 }, 1.5);
    await expect(replaced).rejects.toMatchObject({ code: 'replaced' });
    expect(sim.truth().speedMps).toBeCloseTo(0.3, 1);
    await pilot.stop();
    await pilot.arm();
    sim.operator.stop();
    await expect(pilot.wait(1)).rejects.toMatchObject({ code: 'stopped' });
    await expect(pilot.arm()).rejects.toMatchObject({ code: 'stopped' });
  });
  expect(craft.telemetry().armed).toBe(false);
});

test('a stop that is pressed while the craft is disarmed keeps the script from arming it', async () => {
  const { sim, craft, events } = start('boat');
  const script = craft.runScript(async (pilot) => {
    await pilot.arm();
    await pilot.stop();
    events.length = 0;
    sim.operator.stop();
    await pilot.wait(1);
    await pilot.arm();
  });
  await expect(script).rejects.toMatchObject({ code: 'stopped' });
  expect(events.filter(({ kind }) => kind === 'mode')).toEqual([]);
});

test('a steer is refused for its own reason, however soon after another refusal', async () => {
  const { craft } = start('desk-turret');
  await craft.runScript(async (pilot) => {
    await pilot.arm();
    await expect(pilot.goTo(FAR)).rejects.toThrow(/Cannot go there/);
    for (let attempt = 0; attempt < 2; attempt++) {
      await expect(pilot.steer({ speedMps: 0.3, yawRateRadps: 0 }, 0.5)).rejects.toMatchObject({
        code: 'refused',
        message: expect.stringMatching(/Cannot steer: this craft has no thrusters/),
      });
    }
  });
});

test('a script that throws is a lost operator, and its error waits until the craft has come home', async () => {
  const { sim, craft } = start();
  const script = craft.runScript(async (pilot) => {
    await pilot.arm();
    await pilot.driveRoute([{ xM: 0, yM: 8 }]);
    expect(awayM(sim.truth(), START)).toBeGreaterThan(5);
    throw new Error('Oops');
  });
  await expect(script).rejects.toThrow('Oops');
  expect(awayM(sim.truth(), START)).toBeLessThan(3);
});

test('with a person at the controls in real time, it settles only once they have disarmed', async () => {
  const { sim, craft } = start('boat');
  let armedAtEnd = null;
  await new Promise((interrupted) => {
    const script = craft.runScript(async (pilot) => {
      await pilot.arm();
      sim.realTime();
      sim.operator.choose('stabilized');
      await pilot.wait(60).finally(interrupted);
    });
    script.catch(() => (armedAtEnd = craft.telemetry().armed));
  });
  await new Promise((later) => setTimeout(later, 100));
  expect(armedAtEnd).toBeNull();
  sim.operator.stop();
  await expect.poll(() => armedAtEnd, { timeout: 10_000 }).toBe(false);
});

test('closing the craft ends a script that is waiting', async () => {
  const { craft } = start('boat');
  const script = craft.runScript((pilot) => pilot.until(() => false));
  const ended = expect(script).rejects.toMatchObject({ code: 'closed' });
  await craft.close();
  await ended;
});
