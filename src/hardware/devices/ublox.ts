// Sets a slow u-blox to five fixes a second, in its UBX protocol. Only its RAM is changed, so a power cut undoes
// this; the receiver is then slow again, and is set again. Other makes ignore the messages.
import type { Cancel } from '../host.js';
import type { SerialContext } from './driver.js';

type Frame = readonly number[];

const CLASS = { ack: 0x05, config: 0x06 };
const CONFIG = { message: 0x01, rate: 0x08, setValues: 0x8a };
const ACK = { refused: 0x00, accepted: 0x01 };
const ACK_BYTES = 10;
const PERIOD_MS = 200;

const littleEndian = (value: number, count: number): number[] =>
  Array.from({ length: count }, (_, index) => (value >>> (8 * index)) & 0xff);

function frame(messageClass: number, id: number, payload: Frame): Frame {
  const body = [messageClass, id, ...littleEndian(payload.length, 2), ...payload];
  let [a, b] = [0, 0];
  for (const byte of body) {
    a = (a + byte) & 0xff;
    b = (b + a) & 0xff;
  }
  return [0xb5, 0x62, ...body, a, b];
}

const IN_RAM = [0x00, 0x01, 0x00, 0x00];
const setValues = (pairs: Frame): Frame => frame(CLASS.config, CONFIG.setValues, [...IN_RAM, ...pairs]);

// GLL, GSA, GSV and VTG, which are silenced first: at 9600 baud five fixes a second leave room only for RMC and GGA.
const UNUSED = [
  { id: 0x01, uart1Key: 0x209100ca },
  { id: 0x02, uart1Key: 0x209100c0 },
  { id: 0x03, uart1Key: 0x209100c5 },
  { id: 0x05, uart1Key: 0x209100b1 },
];
const NMEA_CLASS = 0xf0;
const RATE_KEY = 0x30210001;

/** For the M9 and M10, and then for the M8 and earlier. Each message is sent only once the last is accepted. */
const DIALECTS: readonly (readonly Frame[])[] = [
  [
    setValues(UNUSED.flatMap(({ uart1Key }) => [...littleEndian(uart1Key, 4), 0])),
    setValues([...littleEndian(RATE_KEY, 4), ...littleEndian(PERIOD_MS, 2)]),
  ],
  [
    ...UNUSED.map(({ id }) => frame(CLASS.config, CONFIG.message, [NMEA_CLASS, id, 0])),
    // A fix for each measurement, in step with GPS time.
    frame(
      CLASS.config,
      CONFIG.rate,
      [PERIOD_MS, 1, 1].flatMap((word) => littleEndian(word, 2)),
    ),
  ],
];

const MIN_BAUD = 9600;
const WINDOW_S = 2;
// Five a second gives ten in a window. A receiver that is nearly as quick, or quicker, is left as it is.
const ENOUGH_FIXES = 7;
// An answer waits its turn behind a second's worth of sentences.
const ANSWER_S = 1.5;
const MAX_TRIES = 3;

export class UbloxSetup {
  private counts = { RMC: 0, GGA: 0 };
  private tries = 0;
  private watching = false;
  private onByte: ((byte: number) => void) | null = null;

  constructor(
    private readonly device: Pick<SerialContext<unknown, never>, 'baud' | 'write' | 'onBytes' | 'after'>,
  ) {
    device.onBytes((bytes) => {
      if (this.onByte) for (const byte of bytes) this.take(byte);
    });
  }

  /** A sentence of this type has come, so the baud is right. */
  heard(type: string): void {
    if (!this.watching) this.watch();
    if (type === 'RMC' || type === 'GGA') this.counts[type]++;
  }

  private take(byte: number): void {
    this.onByte?.(byte);
  }

  private watch(): void {
    this.watching = true;
    this.counts = { RMC: 0, GGA: 0 };
    this.device.after(WINDOW_S, () => {
      const fixes = Math.max(this.counts.RMC, this.counts.GGA);
      if (fixes === 0 || fixes >= ENOUGH_FIXES) this.tries = 0;
      if (fixes === 0) this.watching = false;
      else if (fixes >= ENOUGH_FIXES || this.tries === MAX_TRIES || this.device.baud < MIN_BAUD) this.watch();
      else {
        this.tries++;
        this.send(0, 0);
      }
    });
  }

  private send(dialect: number, index: number): void {
    const message = DIALECTS[dialect]?.[index];
    if (!message) {
      this.watch();
      return;
    }
    const answer = (id: number): string => frame(CLASS.ack, id, message.slice(2, 4)).join();
    const [accepted, refused] = [answer(ACK.accepted), answer(ACK.refused)];
    const finish = (wasAccepted: boolean): void => {
      cancel();
      this.onByte = null;
      if (wasAccepted) this.send(dialect, index + 1);
      else this.send(dialect + 1, 0);
    };
    const cancel: Cancel = this.device.after(ANSWER_S, () => finish(false));
    // Only two answers matter and both are known to the byte, so there is nothing to parse.
    const recent: number[] = [];
    this.onByte = (byte) => {
      if (recent.push(byte) > ACK_BYTES) recent.shift();
      if (recent[0] === 0xb5 && [accepted, refused].includes(recent.join()))
        finish(recent.join() === accepted);
    };
    this.device.write(message);
  }
}
