import { distinctUntilChanged, map, Observable, switchMap, tap } from 'rxjs';
import type { Cancel } from '../host.js';
import type { I2cBus, I2cReply } from '../i2c.js';
import type { LoopRate } from '../loop-rate.js';
import type { I2cContext, I2cExchange, TimedBytes } from './driver.js';
import type { DriverRun } from './run.js';
import { type Steps, waitFor } from './steps.js';

// With one byte in 100 corrupted the link loses about a quarter of all transfers.
const MAX_LOSSES = 8;
// One miss may be a spike on the wires. A chip that has lost power misses many.
const MAX_MISSES = 3;
/** The quickest that stock Firmata polls. */
export const SLOW_BUS_HZ = 100;

/** Nothing acknowledged the address. */
export class NoAnswer extends Error {}

function faultOf(reply: I2cReply): Error {
  if (reply.ok || reply.problem === 'no-answer') return new NoAnswer();
  return new Error(
    reply.problem === 'bus-stuck'
      ? 'The I2C bus is stuck: look for a short circuit on SDA or SCL, or a sensor without power.'
      : 'Sensor readings are being lost between the board and the computer: check the USB cable.',
  );
}

export function i2cContext<Config, Sample>(
  run: DriverRun<Config, Sample>,
  bus: I2cBus,
  address: number,
  loopRate: LoopRate,
  onPollHz: (hz: number) => void,
): I2cContext<Config, Sample> {
  function* transfer(exchange: I2cExchange): Steps<TimedBytes> {
    for (let losses = 0; ; losses++) {
      const reply = yield* waitFor<I2cReply>((done) => bus.transfer({ address, ...exchange }, done));
      if (reply.ok && reply.bytes.length === exchange.readLength) return reply;
      if (reply.ok || reply.problem !== 'lost' || losses === MAX_LOSSES) throw faultOf(reply);
    }
  }

  function poll(exchange: I2cExchange, periodS: number, each: (reply: TimedBytes) => void): Cancel {
    let misses = 0;
    const take = run.guard((reply: I2cReply) => {
      if (reply.ok && reply.bytes.length === exchange.readLength) {
        misses = 0;
        each(reply);
      } else if (++misses === MAX_MISSES) throw faultOf(reply);
    });
    return bus.poll({ address, ...exchange }, periodS, take);
  }

  return {
    ...run.context,
    address,
    slow: bus.slow,
    maxReadBytes: bus.maxReadBytes,
    transfer,
    *readRegisters(first, count) {
      return (yield* transfer({ write: [first], readLength: count })).bytes;
    },
    *writeRegister(register, value) {
      yield* transfer({ write: [register, value], readLength: 0 });
    },
    poll(exchange, periodS, each) {
      run.own(poll(exchange, periodS, each));
    },
    loopHz: () => loopRate.value,
    pollAtLoopRate(exchange, each, maxHz = Infinity) {
      const polling = loopRate
        .pipe(
          map((hz) => Math.min(hz, maxHz, bus.slow ? SLOW_BUS_HZ : Infinity)),
          distinctUntilChanged(),
          tap(onPollHz),
          switchMap((hz) => new Observable(() => poll(exchange, 1 / hz, each))),
        )
        .subscribe({
          error: run.guard((error: unknown) => {
            throw error;
          }),
        });
      run.own(() => polling.unsubscribe());
    },
  };
}
