import type { BoardWiring, I2cDevice } from './wiring.js';

/** The two wires of the bus, as their master sees them. */
export class I2cWires {
  private addressed: I2cDevice | null = null;

  constructor(private readonly wiring: BoardWiring) {}

  /** True when a device acknowledges. */
  start(address: number, read: boolean): boolean {
    this.addressed = null;
    for (const device of this.wiring.i2c) {
      if (device.start(address, read)) this.addressed ??= device;
    }
    return this.addressed !== null;
  }

  write(byte: number): boolean {
    this.addressed?.write(byte);
    return this.addressed !== null;
  }

  /** With nobody driving it, the data line floats high. */
  read(): number {
    return this.addressed ? this.addressed.read() : 0xff;
  }

  stop(): void {
    this.addressed?.stop();
    this.addressed = null;
  }

  writeAll(address: number, bytes: readonly number[]): boolean {
    if (!this.start(address, false)) return false;
    for (const byte of bytes) this.write(byte);
    return true;
  }

  readAll(address: number, length: number): Uint8Array | null {
    if (!this.start(address, true)) return null;
    const bytes = new Uint8Array(length);
    for (let i = 0; i < length; i++) bytes[i] = this.read();
    return bytes;
  }
}
