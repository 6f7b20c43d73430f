import { execFileSync } from 'node:child_process';
import { closeSync, constants, openSync, writeSync } from 'node:fs';
import { Socket } from 'node:net';
import { join } from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { nodeClock } from '../../../src/hardware/node/clock.js';
import { scratchDir } from '../../support/cli.js';
import { testNeeding } from '../../support/programs.js';

const holdUp = (ms) => Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, ms);

testNeeding('mkfifo')('after a hold-up, bytes that waited are read before a time-out is judged', async () => {
  const path = join(scratchDir(), 'pipe');
  execFileSync('mkfifo', [path]);
  const order = [];
  const fd = openSync(path, constants.O_RDWR | constants.O_NONBLOCK);
  const pipe = new Socket({ fd, writable: false }).on('data', () => order.push('bytes'));
  const writer = openSync(path, 'w');
  onTestFinished(() => {
    pipe.destroy();
    closeSync(writer);
  });

  await nextTurn();
  await new Promise((resolve) => {
    nodeClock().after(0.001, () => resolve(order.push('time-out')));
    writeSync(writer, 'x');
    holdUp(80);
  });
  expect(order).toEqual(['bytes', 'time-out']);
});

test('a timer that is late can still be cancelled by an earlier one', async () => {
  const clock = nodeClock();
  let ran = false;
  clock.after(0.001, () => cancel());
  const cancel = clock.after(0.001, () => (ran = true));
  holdUp(80);
  await new Promise((resolve) => clock.after(0.001, resolve));
  expect(ran).toBe(false);
});
