import { readdirSync } from 'node:fs';
import { expect, test } from 'vitest';
import { Player } from '../../src/cockpit/player.js';
import { loggedRig } from '../../src/recording/logged-rig.js';
import { openLog } from '../../src/recording/reader.js';
import { fly, ticksOf, writeLog } from '../recording/support.js';
import { testNeeding } from '../support/programs.js';

const flight = await fly({ durationS: 26 });

function startPlayer() {
  const log = openLog(writeLog(flight));
  const player = new Player(log, loggedRig(log.header));
  const jump = (timeS) => {
    player.handle({ kind: 'seek', timeS });
    const updates = player.advance(0);
    return { history: updates[0].frames, ...updates.at(-1).frame };
  };
  return { player, jump };
}

test('a jump either way shows the command that was recorded there, with the time before it', () => {
  const { player, jump } = startPlayer();
  const ticks = ticksOf(flight.entries);
  for (const timeS of [25.5, 3.21, -4, 1e9]) {
    const { telemetry, history } = jump(timeS);
    const { inputs, command } = ticks.find((tick) => tick.inputs.timeS >= timeS) ?? ticks.at(-1);
    expect(telemetry.timeS).toBe(inputs.timeS);
    if (timeS < 26) expect(telemetry.command).toEqual(command);
    expect(history.length / 10).toBeCloseTo(Math.min(inputs.timeS, 20), 0);
  }
  player.close();
});

testNeeding('/proc/self/fd')('scrubbing leaves no file open', () => {
  const { player, jump } = startPlayer();
  const before = readdirSync('/proc/self/fd').length;
  for (let count = 0; count < 20; count++) jump(count / 100);
  player.close();
  expect(readdirSync('/proc/self/fd').length).toBeLessThan(before + 5);
});
