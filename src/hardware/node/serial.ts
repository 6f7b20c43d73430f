import { readSync, writeSync } from 'node:fs';
import { autoDetect } from '@serialport/bindings-cpp';
import { codeOf, messageOf } from '../../errors.js';
import type { Framing, Port, StreamListener, StreamProblem } from '../host.js';
import { onceReadable, reportingErrors } from './poller.js';

type Binding = Awaited<ReturnType<ReturnType<typeof autoDetect>['open']>>;
type UnixBinding = Extract<Binding, { poller: unknown }>;

const FRAMINGS = { '8N1': { parity: 'none', stopBits: 1 }, '8E2': { parity: 'even', stopBits: 2 } } as const;
const RETRY_WRITE_MS = 2;
// Far more than a working link ever holds back: past this, the device has stopped reading.
const MAX_UNSENT_WRITES = 256;

/**
 * serialport opens, locks, configures and watches the device; the bytes move by direct non-blocking calls.
 * Its own reads and writes go through Node's thread pool, where they wait behind a stalled disk, and where
 * a last stop pulse would never leave a process that is exiting.
 */
export class SerialDevice implements Port {
  private binding: UnixBinding | null = null;
  private closed = false;
  private closing: Promise<void> | undefined;
  private readonly opening: Promise<void>;
  private readonly chunk = Buffer.allocUnsafe(4096);
  private readonly unsent: { bytes: Uint8Array; sent: (() => void) | undefined }[] = [];
  private retry: NodeJS.Timeout | undefined;

  constructor(
    path: string,
    baud: number,
    private readonly listener: StreamListener,
    lowLatency: boolean,
    framing: Framing = '8N1',
  ) {
    this.opening = openBinding(path, baud, lowLatency, framing).then(
      (binding) => {
        this.binding = binding;
        if (this.closed) return;
        onceReadable(binding.poller, this.onReadable);
        this.flush();
        reportingErrors(() => listener.opened());
      },
      (error: unknown) => reportingErrors(() => this.fail(openProblem(error))),
    );
  }

  write(bytes: Uint8Array, sent?: () => void): void {
    if (this.closed) return;
    this.unsent.push({ bytes, sent });
    if (this.unsent.length > MAX_UNSENT_WRITES) this.failSoon('it has stopped accepting data');
    else this.flush();
  }

  setBaud(baud: number): void {
    this.binding?.update({ baudRate: baud }).catch((error: unknown) => {
      this.fail({ kind: 'other', detail: messageOf(error) });
    });
  }

  close(closed?: () => void): void {
    this.closed = true;
    clearTimeout(this.retry);
    // The kernel sends what it holds before the descriptor closes. A device that is gone fails to close: no matter.
    this.closing ??= this.opening
      .then(() => (this.binding?.isOpen ? this.binding.close() : undefined))
      .catch(() => undefined);
    void this.closing.then(closed);
  }

  private readonly onReadable = (error: Error | null): void => {
    const { binding } = this;
    if (this.closed || !binding || binding.fd === null) return;
    let count: number;
    try {
      if (error) throw error;
      count = readSync(binding.fd, this.chunk, 0, this.chunk.length, null);
      if (count === 0) throw new Error('the device hung up');
    } catch (cause) {
      if (codeOf(cause) !== 'EAGAIN') {
        this.fail({ kind: 'unplugged', detail: messageOf(cause) });
        return;
      }
      count = 0;
    }
    onceReadable(binding.poller, this.onReadable);
    if (count > 0) this.listener.data(Buffer.from(this.chunk.subarray(0, count)));
  };

  private readonly flush = (): void => {
    const fd = this.binding?.fd ?? null;
    if (fd === null || this.closed) return;
    clearTimeout(this.retry);
    for (let next = this.unsent[0]; next; next = this.unsent[0]) {
      let count = 0;
      try {
        count = writeSync(fd, next.bytes);
      } catch (error) {
        if (codeOf(error) !== 'EAGAIN') {
          this.failSoon(messageOf(error));
          return;
        }
      }
      if (count < next.bytes.length) {
        next.bytes = next.bytes.subarray(count);
        this.retry = setTimeout(this.flush, RETRY_WRITE_MS);
        return;
      }
      this.unsent.shift();
      next.sent?.();
    }
  };

  // A writer is in the middle of its work, and must not see its port vanish under it.
  private failSoon(detail: string): void {
    queueMicrotask(() => this.fail({ kind: 'unplugged', detail }));
  }

  private fail(problem: StreamProblem): void {
    if (this.closed) return;
    this.close();
    this.listener.failed(problem);
  }
}

async function openBinding(
  path: string,
  baudRate: number,
  lowLatency: boolean,
  framing: Framing,
): Promise<UnixBinding> {
  const binding = await autoDetect().open({ path, baudRate, lock: true, ...FRAMINGS[framing] });
  if (!('poller' in binding)) {
    await binding.close();
    throw new Error('twinhelm can only drive a real board from Linux');
  }
  // An FTDI adapter otherwise holds short data for 16 ms. Where the flag is refused, doctor says so.
  const options = { dtr: true, rts: true, lowLatency: true };
  if (lowLatency) await binding.set(options).catch(() => undefined);
  return binding;
}

/** serialport gives the system's words and no code. */
export function openProblem(error: unknown): StreamProblem {
  const detail = messageOf(error).replace(/^Error:? /, '');
  if (/no such (file|device)|not a directory/i.test(detail)) return { kind: 'missing', detail };
  if (/permission denied|not permitted/i.test(detail)) return { kind: 'forbidden', detail };
  if (/busy|cannot lock/i.test(detail)) return { kind: 'busy', detail };
  return { kind: 'other', detail };
}
