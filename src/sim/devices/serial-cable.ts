import type { Port, StreamListener } from '../../hardware/host.js';
import { BITS_PER_BYTE } from '../board/wiring.js';
import type { SimClock } from '../clock.js';
import type { Random } from '../random.js';
import type { SensorFault, SimSensor } from './faults.js';
import { randomBytes } from './parts.js';

// A UART and the system pass bytes on in pieces of about this size.
const PIECE_BYTES = 32;
// The size of Linux's terminal buffer.
const MAX_HELD_BYTES = 4096;

/** A serial port of the simulated computer, with a sensor at its far end. */
export interface SimSerialDevice {
  open(baud: number, listener: StreamListener): Port;
}

/** Carries bytes at the device's baud. A host that listens at another gets noise, and is not understood. */
export class SerialCable implements SimSerialDevice, SimSensor {
  onByte: ((byte: number) => void) | null = null;
  private host: { readonly listener: StreamListener; baud: number } | null = null;
  private fault: SensorFault | null = null;
  private held: number[] = [];
  private busyUntilS = 0;

  constructor(
    private readonly clock: SimClock,
    private readonly random: Random,
    private readonly baud: number,
  ) {}

  open(baud: number, listener: StreamListener): Port {
    const host = { listener, baud };
    const cancel = this.clock.after(0, () => {
      if (this.fault === 'absent') listener.failed({ kind: 'missing', detail: 'no such file' });
      else if (this.host) listener.failed({ kind: 'busy', detail: 'it is locked' });
      else {
        this.host = host;
        listener.opened();
      }
    });
    return {
      write: (bytes, sent) => {
        this.clock.after((bytes.length * BITS_PER_BYTE) / host.baud, () => {
          if (this.host === host && host.baud === this.baud) for (const byte of bytes) this.onByte?.(byte);
          sent?.();
        });
      },
      setBaud: (next) => (host.baud = next),
      close: (closed) => {
        cancel();
        if (this.host === host) this.host = null;
        if (closed) this.clock.after(0, closed);
      },
    };
  }

  send(bytes: readonly number[]): void {
    const { host, clock } = this;
    if (!host) return;
    if (this.fault === 'late-burst') {
      if (this.held.length < MAX_HELD_BYTES) this.held.push(...bytes);
      return;
    }
    for (let at = 0; at < bytes.length; at += PIECE_BYTES) {
      const piece = bytes.slice(at, at + PIECE_BYTES);
      this.busyUntilS = Math.max(this.busyUntilS, clock.nowS()) + (piece.length * BITS_PER_BYTE) / this.baud;
      clock.at(this.busyUntilS, () => {
        if (this.host !== host) return;
        host.listener.data(
          Uint8Array.from(host.baud === this.baud ? piece : randomBytes(this.random, piece.length)),
        );
      });
    }
  }

  sendText(text: string): void {
    this.send([...Buffer.from(text, 'latin1')]);
  }

  setFault(fault: SensorFault | null): void {
    const { host, held } = this;
    this.fault = fault;
    if (fault === 'late-burst') return;
    this.held = [];
    if (fault !== 'absent') this.send(held);
    else if (host) {
      this.host = null;
      host.listener.failed({ kind: 'unplugged', detail: 'the device has gone' });
    }
  }
}
