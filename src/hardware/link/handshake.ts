import type { BoardType } from '../config.js';
import type { Cancel, Clock, Port } from '../host.js';
import { FIRMATA, FIRMWARE_NAME, LINK_BAUD, STOCK_BAUD, SYSEX } from '../wire/index.js';
import { type LinkFault, otherSketch, silent, wrongBaud } from './faults.js';
import { FirmataClient } from './firmata.js';
import type { Dialect } from './session.js';

type Step = { readonly atS: number; readonly baud: number } | { readonly atS: number; readonly ask: true };

export interface Plan {
  readonly steps: readonly Step[];
  readonly endS: number;
}

const asks = (...timesS: number[]): Step[] => timesS.map((atS) => ({ atS, ask: true }));
const everyQuarterSecond = (fromS: number, toS: number): Step[] =>
  asks(...Array.from({ length: Math.ceil((toS - fromS) * 4) }, (_, index) => fromS + index / 4));

/**
 * Opening the port resets the board. Our firmware speaks once the bootloader is done, by 2 s; StandardFirmata
 * blinks until about 3.5 s. A Mega's bootloader stays for seconds if it hears anything, so a Mega is left alone.
 */
export const firstContact = (type: BoardType): Plan => ({
  steps: [
    { atS: 0, baud: LINK_BAUD },
    ...everyQuarterSecond(type === 'mega' ? 1.55 : 0.05, 2.4),
    { atS: 2.5, baud: STOCK_BAUD },
    ...everyQuarterSecond(2.55, 4.4),
  ],
  endS: 4.5,
});

/** A board that has just been lost is asked for at its own baud rate. Opening the port again would reset it. */
export function renewedContact(type: BoardType): Plan {
  const endS = type === 'mega' ? 3 : 15;
  return { steps: everyQuarterSecond(0.05, endS), endS };
}

// The F7 ends any sysex that noise has begun.
const QUESTION = Uint8Array.of(
  FIRMATA.endSysex,
  FIRMATA.version,
  FIRMATA.startSysex,
  SYSEX.firmware,
  FIRMATA.endSysex,
);
// A reset can put a byte or two of noise on the line.
const NOISE_BYTES = 4;
// Noise all but never holds this many printable bytes in a row.
const TEXT_BYTES = 16;

export interface HandshakeListener {
  found(dialect: Dialect, client: FirmataClient): void;
  gaveUp(fault: LinkFault): void;
}

/** Finds out by Firmata's own handshake what runs on the board. It sends nothing that can move a pin. */
export class Handshake {
  private readonly client = new FirmataClient();
  private readonly cancels: Cancel[];
  private heardBytes = 0;
  private textRun = 0;
  private heardText = false;
  private stranger: string | null = null;

  constructor(
    clock: Clock,
    port: Port,
    private readonly path: string,
    plan: Plan,
    private readonly listener: HandshakeListener,
  ) {
    const take = (step: Step) => () => ('baud' in step ? port.setBaud(step.baud) : port.write(QUESTION));
    this.cancels = plan.steps.map((step) => clock.after(step.atS, take(step)));
    this.cancels.push(clock.after(plan.endS, () => listener.gaveUp(this.verdict())));
  }

  receive(bytes: Uint8Array): void {
    this.heardBytes += bytes.length;
    for (const byte of bytes) {
      this.textRun = (byte >= 0x20 && byte < 0x7f) || byte === 0x0a || byte === 0x0d ? this.textRun + 1 : 0;
      this.heardText ||= this.textRun >= TEXT_BYTES;
    }
    this.client.feed(bytes);
    const { name } = this.client.io.firmware;
    if (name === undefined) return;
    if (name === FIRMWARE_NAME) this.listener.found('twinhelm', this.client);
    else if (/^StandardFirmata(Plus)?(\.\w+)*$/.test(name)) this.listener.found('stock', this.client);
    // The name has no checksum, so a strange one is believed only if nothing better comes.
    else this.stranger = name.replace(/[^\x20-\x7e]/g, '?').slice(0, 40);
  }

  close(): void {
    for (const cancel of this.cancels) cancel();
  }

  private verdict(): LinkFault {
    if (this.stranger !== null) return otherSketch(this.path, this.stranger);
    if (this.heardBytes <= NOISE_BYTES) return silent(this.path);
    return this.heardText ? otherSketch(this.path, null) : wrongBaud(this.path);
  }
}
