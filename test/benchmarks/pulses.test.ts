// The short version of `npm run pulses`, and the one case that a short run would not meet by chance.
import { expect, onTestFinished, test } from 'vitest';
import { PinJudge } from '../../src/benchmarks/pulses/judge.js';
import { onAvr8js } from '../../src/benchmarks/pulses/on-avr8js.js';
import { onUnobench } from '../../src/benchmarks/pulses/on-unobench.js';
import { soak } from '../../src/benchmarks/pulses/soak.js';
import { TWINHELM_HEX, UNOBENCH_NEEDS } from '../../src/benchmarks/unobench/index.js';
import { boardMessageParser, encodeHostMessage } from '../../src/hardware/wire/index.js';
import { FIRST_RELEASE_HEX, setupFor } from '../sim/board/probe.js';
import { testNeeding } from '../support/programs.js';

const testOnUnobench = testNeeding(...UNOBENCH_NEEDS);

async function expectAllRight(start, pulses) {
  for (const armed of [false, true]) {
    const result = await soak(start, { pulses, armed, spare: armed, seed: 1 });
    const { escs, servos, lostFrames, overruns } = result;
    expect(result.spareEdges > result.commands).toBe(armed);
    expect(escs[0].pulses + escs[1].pulses).toBeGreaterThanOrEqual(pulses);
    expect([...escs, ...servos].flatMap(({ examples }) => examples)).toEqual([]);
    expect({ lostFrames, overruns }).toEqual({ lostFrames: 0, overruns: 0 });
  }
}

testOnUnobench('every pulse is right on unobench, disarmed and under changing commands and spare pins', () =>
  expectAllRight(onUnobench, 1000),
);

test('every pulse is right on avr8js, disarmed and under changing commands and spare pins', () =>
  expectAllRight(onAvr8js, 250));

test.each([
  ['a long pulse', 2491, 12_500],
  ['a width one step out', 1701, 12_500],
  ['a width that was replaced too long ago', 1500, 12_500],
  ['a width that is not yet commanded', 1300, 12_500],
  ['a missing pulse', 1700, 15_000],
])('the judge finds %s', (_what, widthUs, roseUs) => {
  const judge = new PinJudge(9, 1500, { min: 2455, max: 2620 });
  judge.commanded(1700, 5000);
  judge.commanded(1300, 20_000);
  judge.pulse(1700, 10_000 + 1700);
  expect(judge.tally.wrong).toBe(0);
  judge.pulse(widthUs, roseUs + widthUs);
  expect(judge.tally.wrong).toBe(1);
});

/** Aims falling edges at each half microsecond around Timer1's overflow. Gives the pulses that were not as asked. */
async function fallAroundOverflows(hexPath) {
  // Too slow to be drawn into step with the commands, and an odd number of counts, so that both halves are met.
  const escs = { minUs: 500, maxUs: 2500, pulseHz: 198 };
  const [PERIOD_US, OVERFLOW_US] = [5050.5, 32_768];
  const heard = {};
  const roseUs = {};
  const wrong = [];
  let asked = { 9: 1500, 10: 1500 };
  let nowUs = 0;
  const parser = boardMessageParser((message) => (heard[message.kind] = message));
  const emulator = onUnobench(hexPath, {
    bytes: (bytes) => parser.push(bytes),
    pulse(pin, widthUs, fellUs) {
      roseUs[pin] = fellUs - widthUs;
      if (pin in asked && Math.abs(widthUs - asked[pin]) >= 1) wrong.push(widthUs);
    },
  });
  onTestFinished(() => emulator.close());
  const runTo = (timeUs) => {
    emulator.run(Math.round(timeUs) - nowUs);
    nowUs = Math.round(timeUs);
    return emulator.settle();
  };
  const send = (message) => emulator.send(encodeHostMessage(message));

  await runTo(5000);
  send({ kind: 'hello', tag: 1 });
  await runTo(10_000);
  const session = heard.welcome.offer;
  send({ kind: 'configure', session, setup: setupFor('uno', { escs, killPin: null }) });
  await runTo(50_000);
  // The timers start together, and a servo's pulse rises about 10 us after a millisecond tick.
  const startedUs = (roseUs[5] % 1000) - 10;
  for (let counter = 1, beforeUs = 16; beforeUs > -4; counter++) {
    const riseUs = roseUs[9] + 2 * PERIOD_US;
    const toOverflowUs = OVERFLOW_US - ((riseUs - startedUs) % OVERFLOW_US);
    const reachable = toOverflowUs > 600 && toOverflowUs < 2400;
    const leftUs = reachable ? Math.round(toOverflowUs - beforeUs) : 1500;
    const rightUs = reachable ? leftUs - (counter % 3) : 1500;
    if (reachable) beforeUs -= 0.25;
    await runTo(riseUs - 2400);
    const echoUs = nowUs - 5000;
    send({ kind: 'command', session, counter, echoUs, armKey: heard.status.armKey, leftUs, rightUs });
    asked = { 9: leftUs, 10: rightUs };
    await runTo(riseUs + 2550);
    if (wrong.length > 0) break;
  }
  return wrong;
}

testOnUnobench(
  "a pulse that ends as Timer1 overflows stays low, where the first release's rose again",
  async () => {
    expect(await fallAroundOverflows(TWINHELM_HEX)).toEqual([]);
    expect(await fallAroundOverflows(FIRST_RELEASE_HEX)).not.toEqual([]);
  },
);
