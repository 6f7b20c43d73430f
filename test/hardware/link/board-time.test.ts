import { expect, test } from 'vitest';
import { BoardTime } from '../../../src/hardware/link/checked/board-time.js';
import { Random } from '../../../src/sim/random.js';

test.each([0.995, 1, 1.005])('follows a board clock running at %f through jitter and its wrap', (rate) => {
  const time = new BoardTime();
  const random = new Random(1);
  let worstS = 0;
  for (let trueS = 0; trueS < 20; trueS += 0.005) {
    const timeUs = Math.round(2 ** 32 - 5e6 + trueS * rate * 1e6) % 2 ** 32;
    const atS = time.observe(timeUs, trueS + random.between(0, 0.004));
    if (trueS > 1) worstS = Math.max(worstS, Math.abs(atS - trueS));
  }
  expect(worstS).toBeLessThan(0.0025);
});

test('samples held up by a stall keep their own times', () => {
  const time = new BoardTime();
  time.observe(0, 10);
  expect(time.observe(5000, 10.2)).toBeCloseTo(10.005, 3);
  expect(time.observe(200_000, 10.2)).toBeCloseTo(10.2, 3);
});

test('a board whose clock has lost time is believed again within 50 ms', () => {
  const time = new BoardTime();
  time.observe(0, 10);
  const agesS = Array.from({ length: 10 }, (_, index) => {
    const nowS = 10.15 + index * 0.005;
    return nowS - time.observe((index + 1) * 5000, nowS);
  });
  expect(agesS[0]).toBeGreaterThan(0.1);
  expect(agesS.at(-1)).toBeLessThan(0.001);
});
