export interface EmulatorListener {
  /** `fellUs` is emulated time since power-on. */
  pulse(pin: number, widthUs: number, fellUs: number): void;
  /** A plain output has changed. */
  level?(pin: number): void;
  bytes(bytes: Uint8Array): void;
}

/** An emulated Uno whose time passes only when asked, as fast as the computer allows. */
export interface Emulator {
  /** The bytes take their time on the wire. */
  send(bytes: Uint8Array): void;
  run(durationUs: number): void;
  /** Resolves when the listener has heard all that has been run. */
  settle(): Promise<void>;
  /** Bytes that the emulated UART has lost, by the emulator's own count. */
  overruns(): Promise<number>;
  close(): void;
}

export type StartEmulator = (hexPath: string, listener: EmulatorListener) => Emulator;
