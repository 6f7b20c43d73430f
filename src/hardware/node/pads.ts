// A blocking read of a silent pad would tie up one of the threads that serial writes need, and keep
// the process from ending. So every read here is non-blocking.
import {
  closeSync,
  constants,
  fstatSync,
  openSync,
  readFileSync,
  readSync,
  readdirSync,
  realpathSync,
} from 'node:fs';
import { Socket } from 'node:net';
import { basename, join } from 'node:path';
import { Poller } from '@serialport/bindings-cpp/dist/poller.js';
import { codeOf, messageOf } from '../../errors.js';
import { codesInBitmap } from '../gamepad/capabilities.js';
import type { Cancel, PadIdentity, Pads, StreamListener, StreamProblem } from '../host.js';
import { onceReadable } from './poller.js';

const WRITER_POLL_MS = 20;
// A whole number of records, and more than the kernel's queue and its initial records together.
const READ_BYTES = 2048;

const KINDS: Partial<Record<string, StreamProblem['kind']>> = {
  ENOENT: 'missing',
  ENXIO: 'missing',
  ENODEV: 'unplugged',
  EIO: 'unplugged',
  EACCES: 'forbidden',
  EPERM: 'forbidden',
};
const problemOf = (error: unknown): StreamProblem => ({
  kind: KINDS[codeOf(error) ?? ''] ?? 'other',
  detail: messageOf(error),
});

/** Null for a device that cannot be waited on, such as /dev/null. */
function pollerFor(fd: number): Poller | null {
  try {
    return new Poller(fd);
  } catch {
    return null;
  }
}

function openPad(path: string, listener: StreamListener): Cancel {
  const buffer = new Uint8Array(READ_BYTES);
  let fd: number | null = null;
  let socket: Socket | null = null;
  let poller: Poller | null = null;
  let timer = setTimeout(open, 0);
  let closed = false;

  function close(): void {
    closed = true;
    clearTimeout(timer);
    poller?.stop();
    poller?.destroy();
    if (socket) socket.destroy();
    else if (fd !== null) closeSync(fd);
    fd = poller = null;
  }

  function fail(problem: StreamProblem): void {
    if (closed) return;
    close();
    listener.failed(problem);
  }

  function deliver(bytes: Uint8Array): void {
    if (!closed && bytes.length > 0) listener.data(bytes);
  }

  /** No bytes when there is nothing yet; null at the end, and after a failure. */
  function read(from: number): Uint8Array | null {
    try {
      const length = readSync(from, buffer);
      return length === 0 ? null : buffer.slice(0, length);
    } catch (error) {
      if (codeOf(error) === 'EAGAIN') return buffer.subarray(0, 0);
      fail(problemOf(error));
      return null;
    }
  }

  // Node can wait on a pipe but not on a device. serialport's poller can, with no thread and no timer.
  function awaitEvents(device: number, events: Poller): void {
    onceReadable(events, (error) => {
      if (closed) return;
      const bytes = error ? null : read(device);
      if (!bytes) {
        fail({ kind: 'unplugged', detail: error?.message ?? 'it has ended' });
        return;
      }
      awaitEvents(device, events);
      deliver(bytes);
    });
  }

  // A pipe reads as ended for as long as it has no writer.
  function awaitWriter(pipe: number): void {
    const bytes = read(pipe);
    if (closed) return;
    if (!bytes) {
      timer = setTimeout(awaitWriter, WRITER_POLL_MS, pipe);
      return;
    }
    socket = new Socket({ fd: pipe, readable: true, writable: false })
      .on('data', deliver)
      .on('end', () => fail({ kind: 'unplugged', detail: 'the program that wrote to it has closed it' }))
      .on('error', (error) => fail(problemOf(error)));
    listener.opened();
    deliver(bytes);
  }

  function open(): void {
    try {
      fd = openSync(path, constants.O_RDONLY | constants.O_NONBLOCK | constants.O_NOCTTY);
    } catch (error) {
      fail(problemOf(error));
      return;
    }
    const stats = fstatSync(fd);
    if (stats.isFIFO()) {
      awaitWriter(fd);
      return;
    }
    poller = stats.isCharacterDevice() ? pollerFor(fd) : null;
    if (poller) {
      awaitEvents(fd, poller);
      listener.opened();
    } else fail({ kind: 'other', detail: 'it is neither an input device nor a named pipe' });
  }

  return close;
}

// The kernel prints a bitmap in words as wide as those of the process that reads it.
const WORD_BITS = ['arm', 'ia32'].includes(process.arch) ? 32 : 64;

function capabilitiesOf(device: string): Pick<PadIdentity, 'capabilities'> {
  try {
    const [axisCodes, keyCodes] = ['abs', 'key'].map((file) =>
      codesInBitmap(readFileSync(join(device, 'capabilities', file), 'utf8'), WORD_BITS),
    );
    return axisCodes && keyCodes ? { capabilities: { axisCodes, keyCodes } } : {};
  } catch {
    return {};
  }
}

/** The computer's gamepads. The folders differ from Linux's own only in tests. */
export function nodePads({ devDir = '/dev/input', sysDir = '/sys/class/input' } = {}): Pads {
  return {
    list() {
      try {
        return readdirSync(devDir)
          .filter((name) => /^js\d+$/.test(name))
          .sort((a, b) => Number(a.slice(2)) - Number(b.slice(2)))
          .map((name) => join(devDir, name));
      } catch {
        return [];
      }
    },

    identify(path): PadIdentity | null {
      try {
        // The path may be a link, as those in /dev/input/by-id are.
        const device = join(sysDir, basename(realpathSync(path)), 'device');
        const text = (file: string): string => readFileSync(join(device, file), 'utf8').trim();
        const id = (file: string): number => parseInt(text(join('id', file)), 16);
        return {
          name: text('name'),
          bus: id('bustype'),
          vendor: id('vendor'),
          product: id('product'),
          version: id('version'),
          ...capabilitiesOf(device),
        };
      } catch {
        return null;
      }
    },

    open: openPad,
  };
}
