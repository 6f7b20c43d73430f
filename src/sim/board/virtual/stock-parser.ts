import { FIRMATA } from '../../../hardware/wire/index.js';

const SYSEX_BYTES = 64;
const DATA_BYTES: Readonly<Record<number, number>> = {
  [FIRMATA.digitalMessage]: 2,
  [FIRMATA.analogMessage]: 2,
  [FIRMATA.pinMode]: 2,
  [FIRMATA.digitalPin]: 2,
  [FIRMATA.reportAnalog]: 1,
  [FIRMATA.reportDigital]: 1,
};

export interface FirmataCommand {
  readonly command: number;
  /** The low four bits of a command below F0: a pin, a port or an analog channel. */
  readonly channel: number;
  readonly data: readonly number[];
}

/** Reads bytes as the Firmata library does, which is to say trustingly. */
export class StockParser {
  private open: { command: number; channel: number; data: number[] } | null = null;

  /** The command that this byte completes, if any. */
  take(byte: number): FirmataCommand | null {
    const { open } = this;
    if (open?.command === FIRMATA.startSysex) {
      // Only F7 is special here: if it is lost, later commands are swallowed.
      if (byte === FIRMATA.endSysex) return this.close();
      if (open.data.length < SYSEX_BYTES) open.data.push(byte);
      return null;
    }
    if (byte < 0x80) return open && open.data.push(byte) === DATA_BYTES[open.command] ? this.close() : null;
    const started = { command: byte < 0xf0 ? byte & 0xf0 : byte, channel: byte & 0x0f, data: [] };
    if (byte !== FIRMATA.startSysex && !(started.command in DATA_BYTES)) return started;
    this.open = started;
    return null;
  }

  private close(): FirmataCommand | null {
    const { open } = this;
    this.open = null;
    return open;
  }
}
