// The hex on simavr, whose processor and timers owe nothing to ours. Only emulated time is judged.
import { constants, openSync, writeSync } from 'node:fs';
import { ReadStream } from 'node:tty';
import { expect, onTestFinished, vi } from 'vitest';
import { boardMessageParser, encodeHostMessage } from '../../../src/hardware/wire/index.js';
import { UNOBENCH_NEEDS, startUnobench } from '../../../src/benchmarks/unobench/index.js';
import { testNeeding } from '../../support/programs.js';
import { setupFor, STOP_US } from './probe.js';

const ROUNDS = Number(process.env.BENCH_ROUNDS ?? 2);
/** Edges that all but coincide are the hard case for a timer, so the right ESC sweeps past the left. */
const [LEFT_US, SWEEP_FROM_US, SWEEP_US] = [1700, 1688, 25];

testNeeding(...UNOBENCH_NEEDS)(
  'every pulse is true, and stop is on time with I2C stuck, reset after reset',
  async () => {
    const bench = await startUnobench();
    const fd = openSync(bench.port, constants.O_RDWR | constants.O_NOCTTY);
    const stream = new ReadStream(fd);
    onTestFinished(() => (stream.destroy(), bench.close()));

    let [status, counter] = [null, 0];
    const send = (message) => writeSync(fd, encodeHostMessage({ session: status.session, ...message }));
    const parser = boardMessageParser((message) => {
      if (message.kind === 'status') status = message;
      if (message.kind === 'status' && !status.session) send({ kind: 'hello', tag: 0 });
      if (message.kind === 'welcome') {
        send({
          kind: 'configure',
          session: message.offer,
          setup: setupFor('uno', { escs: { pulseHz: 400 }, killPin: null }),
        });
      }
      if (message.kind === 'status' && status.session) {
        send({
          kind: 'poll',
          slot: 0,
          tag: 1,
          periodUs: 5000,
          address: 0x68,
          write: [0x3b],
          readLength: 14,
          pauseUs: 0,
        });
      }
      if (message.kind !== 'i2c') return;
      const widths = { leftUs: LEFT_US, rightUs: SWEEP_FROM_US + (counter % SWEEP_US), panUs: 0, tiltUs: 0 };
      send({ kind: 'command', counter: ++counter, echoUs: message.timeUs, armKey: status.armKey, ...widths });
    });
    stream.on('data', (bytes) => parser.push(bytes));
    const isThrust = ({ pin, widthUs }) => pin === 9 && widthUs > STOP_US + 1;

    for (let round = 0; round < ROUNDS; round++) {
      await bench.nextPulse(isThrust);
      await bench.wait(400);
      const cutMs = await bench.send('cut on', 'i2c-stall on');
      await bench.wait(250);
      expect(bench.pulsesOn(9, cutMs + 190)[0].widthUs).toBeCloseTo(STOP_US, 0);
      await bench.send('cut off', 'i2c-stall off');
      await vi.waitFor(() => expect(status).toMatchObject({ armed: true, i2cStuck: false }), 20_000);
      await bench.send('reset');
    }

    const resets = bench.events.filter(({ kind }) => kind === 'reset');
    expect(resets.map(({ text }) => text)).not.toContain('watchdog');
    const wanted = {
      5: [900],
      6: [1800],
      9: [STOP_US, LEFT_US],
      10: [STOP_US, ...Array.from({ length: SWEEP_US }, (_, i) => SWEEP_FROM_US + i)],
    };
    const wrong = bench.pulses
      .filter(({ timeMs }) => !resets.some((reset) => reset.timeMs === timeMs)) // A reset cuts a pulse short.
      .filter(({ pin, widthUs }) => !wanted[pin].some((us) => Math.abs(widthUs - us) < 1));
    expect(wrong).toEqual([]);
  },
  0,
);
