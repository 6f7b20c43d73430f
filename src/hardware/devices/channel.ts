// The cameras speak the same packets on I2C and on a serial port. A channel hides which it is.
import { joinBytes } from './bytes.js';
import type { I2cContext, SerialContext, TimedBytes } from './driver.js';
import { type Steps, waitFor } from './steps.js';

// The Pixy2 has its answer ready about 100 us after a request.
const ANSWER_PAUSE_US = 100;
// A USB serial adapter may hold bytes back for 16 ms; the cameras' own libraries wait 100 ms.
const SERIAL_TIMEOUT_S = 0.1;
// Longer than any pause within a backlog, even at 9600 baud.
const QUIET_S = 0.05;
const MAX_UNREAD_BYTES = 1024;
const NOTHING: Uint8Array = new Uint8Array(0);

export interface Channel {
  /** Sends a request and gives the start of the answer: `length` bytes on I2C, and what first comes on a serial port. */
  ask(request: readonly number[], length: number): Steps<TimedBytes>;
  /** More of the answer, in the same way. No bytes mean that it has ended. */
  more(length: number): Steps<Uint8Array>;
  /** Like `more`, for an answer that is overdue but still expected. */
  listen(length: number): Steps<Uint8Array>;
  /** Like `ask`, once a period. Each call of the result gives the next answer. */
  repeat(request: readonly number[], length: number, periodS: number): () => Steps<TimedBytes>;
}

type Timing = Pick<I2cContext<unknown, never>, 'nowS' | 'sleep'>;

function repeatFromHost(device: Timing, ask: Channel['ask']): Channel['repeat'] {
  return (request, length, periodS) => {
    let dueS = device.nowS();
    return function* () {
      const nowS = device.nowS();
      if (dueS > nowS) yield* device.sleep(dueS - nowS);
      dueS = Math.max(dueS, nowS) + periodS;
      return yield* ask(request, length);
    };
  };
}

export function i2cChannel(
  device: I2cContext<unknown, never>,
  { timedByBoard }: { timedByBoard: boolean },
): Channel {
  const exchange = (write: readonly number[], length: number) => ({
    write,
    readLength: Math.min(length, device.maxReadBytes),
    pauseUs: ANSWER_PAUSE_US,
  });
  const ask: Channel['ask'] = (request, length) => device.transfer(exchange(request, length));

  // The board's timer costs no requests, and keeps the camera's turn on the bus clear of the gyro's.
  const repeatFromBoard: Channel['repeat'] = (request, length, periodS) => {
    let waiting: ((reply: TimedBytes) => void) | null = null;
    device.poll(exchange(request, length), periodS, (reply) => {
      const deliver = waiting;
      waiting = null;
      deliver?.(reply);
    });
    return () => waitFor<TimedBytes>((done) => (waiting = done));
  };

  function* more(length: number): Steps<Uint8Array> {
    return (yield* device.transfer({ write: [], readLength: Math.min(length, device.maxReadBytes) })).bytes;
  }

  return {
    ask,
    more,
    listen: more,
    repeat: timedByBoard ? repeatFromBoard : repeatFromHost(device, ask),
  };
}

export function serialChannel(device: SerialContext<unknown, never>): Channel {
  let unread = NOTHING;
  // An earlier run may have left a request unanswered.
  let overdue = true;
  let wake: (() => void) | null = null;
  device.onBytes((bytes) => {
    unread = joinBytes(unread, bytes).subarray(-MAX_UNREAD_BYTES);
    wake?.();
  });

  function* receive(timeoutS: number): Steps<Uint8Array> {
    if (unread.length === 0) {
      yield (resume) => {
        const finish = (): void => {
          cancel();
          wake = null;
          resume();
        };
        const cancel = device.after(timeoutS, finish);
        wake = finish;
      };
    }
    const bytes = unread;
    unread = NOTHING;
    return bytes;
  }

  function* more(): Steps<Uint8Array> {
    const bytes = overdue ? NOTHING : yield* receive(SERIAL_TIMEOUT_S);
    overdue = bytes.length === 0;
    return bytes;
  }

  function* ask(request: readonly number[]): Steps<TimedBytes> {
    // Whatever came since the last answer is a backlog or noise.
    unread = NOTHING;
    device.write(request);
    const atS = device.nowS() + (10 * request.length) / device.baud;
    const bytes = yield* receive(SERIAL_TIMEOUT_S);
    overdue ||= bytes.length === 0;
    if (!overdue || bytes.length === 0) return { bytes, atS };
    // This may be the answer to a request of long ago, with more behind it. Let them pass, and ask afresh.
    while ((yield* receive(QUIET_S)).length > 0);
    overdue = false;
    return yield* ask(request);
  }

  return { ask, more, listen: () => receive(SERIAL_TIMEOUT_S), repeat: repeatFromHost(device, ask) };
}

/** Reads on until there are `length` bytes. Gives fewer if the answer ends first. */
export function* readUpTo(channel: Channel, start: Uint8Array, length: number): Steps<Uint8Array> {
  let bytes = start;
  while (bytes.length > 0 && bytes.length < length) {
    const next = yield* channel.more(length - bytes.length);
    if (next.length === 0) break;
    bytes = joinBytes(bytes, next);
  }
  return bytes;
}
