// All that the hardware layer needs of the computer. The simulator stands in here and nowhere else.
import type { Cameras } from './camera.js';

export type Cancel = () => void;

export interface Clock {
  /** Never goes back. */
  nowS(): number;
  after(delayS: number, callback: () => void): Cancel;
}

export interface StreamProblem {
  readonly kind: 'missing' | 'busy' | 'forbidden' | 'unplugged' | 'other';
  readonly detail: string;
}

/** Never called from inside the call that opens the stream, nor after its `close`. */
export interface StreamListener {
  opened(): void;
  data(bytes: Uint8Array): void;
  /** It could not be opened, or has gone. The stream is then closed. */
  failed(problem: StreamProblem): void;
}

export interface Port {
  /** `sent` is called once the system has taken the bytes, so that a caller can hold back newer ones. */
  write(bytes: Uint8Array, sent?: () => void): void;
  setBaud(baud: number): void;
  /** Sends what has been written, then closes. */
  close(closed?: () => void): void;
}

export interface PortInfo {
  readonly path: string;
  /** Vendor and product in lower-case hex, as `2341:0043`; null for a port that is not USB. */
  readonly usbId: string | null;
  /** How long an FTDI adapter holds short data back; null for other adapters. */
  readonly latencyTimerS: number | null;
}

/** Data bits, parity and stop bits. */
export type Framing = '8N1' | '8E2';

export interface Ports {
  list(): readonly PortInfo[];
  /** Opens a serial device or a pty. A named pipe can be opened too, for reading only. */
  open(path: string, baud: number, listener: StreamListener, framing?: Framing): Port;
  /** Follows links to the device's own path. A path that leads nowhere comes back as it is. */
  realPath?(path: string): string;
}

export interface PadIdentity {
  readonly name: string;
  readonly bus: number;
  readonly vendor: number;
  readonly product: number;
  readonly version: number;
  /** The kernel's codes for its axes and keys, in rising order. */
  readonly capabilities?: { readonly axisCodes: readonly number[]; readonly keyCodes: readonly number[] };
}

export interface Pads {
  list(): readonly string[];
  /** From sysfs; null for a FIFO. */
  identify(path: string): PadIdentity | null;
  /** Delivers joydev records. */
  open(path: string, listener: StreamListener): Cancel;
}

/** What can stand between this program and a serial port. */
export interface Computer {
  /** As "Raspberry Pi 5 Model B"; empty for most others. */
  readonly model: string;
  /** The devices that carry the kernel's console. */
  readonly consolePaths: readonly string[];
  /** The names of those that are running. */
  readonly programs: readonly string[];
}

export interface Host {
  readonly clock: Clock;
  readonly ports: Ports;
  readonly pads: Pads;
  /** Without this, a built-in camera never starts. */
  readonly cameras?: Cameras;
  /** Only a real computer has this. */
  readonly computer?: () => Computer;
}
