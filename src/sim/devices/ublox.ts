import type { SimClock } from '../clock.js';
import type { UbloxModel } from './flaws.js';
import type { SerialCable } from './serial-cable.js';

export const FACTORY_BAUD: Readonly<Record<UbloxModel, number>> = { m8: 9600, m10: 38400 };

// In the order of their ids in the M8's CFG-MSG.
const TYPES = ['GGA', 'GLL', 'GSA', 'GSV', 'RMC', 'VTG'];
const M10_UART1_KEYS = new Map([
  [0x209100bb, 'GGA'],
  [0x209100ca, 'GLL'],
  [0x209100c0, 'GSA'],
  [0x209100c5, 'GSV'],
  [0x209100ac, 'RMC'],
  [0x209100b1, 'VTG'],
]);
const M10_RATE_MEAS = 0x30210001;
// Bits 28 to 30 of a key give the size of its value.
const VALUE_BYTES = [0, 1, 1, 2, 4, 8];
const MAX_PAYLOAD_BYTES = 512;
const BOOT_S = 1;

// What fills the rest of a second's output. Only the length matters: about 740 bytes in all.
const VTG = 'GNVTG,,T,,M,0.021,N,0.039,K,A';
const GSA = 'GNGSA,A,3,02,05,12,13,15,18,,,,,,,1.60,0.90,1.32';
const gsv = (part: number): string =>
  `GPGSV,6,${part},24,02,45,120,38,05,60,230,41,12,20,310,33,13,35,070,36`;
const AFTER_GGA = [
  GSA,
  GSA,
  ...[1, 2, 3, 4, 5, 6].map(gsv),
  'GNGLL,5130.36000,N,00010.99800,W,120000.00,A,A',
];

function checksum(bytes: readonly number[]): number[] {
  const sum = bytes.reduce((all, byte) => all + byte, 0);
  const weighted = bytes.reduce((all, byte, index) => all + byte * (bytes.length - index), 0);
  return [sum % 256, weighted % 256];
}

/** What sets a u-blox apart from any NMEA receiver: all its sentences once a second, until UBX says otherwise. */
export class SimUblox {
  private periodS = 1;
  private silenced = new Set<string>();
  private received: number[] = [];
  private awakeAtS = 0;
  private reportedAtS = -Infinity;

  constructor(
    private readonly clock: SimClock,
    private readonly model: UbloxModel,
    private readonly cable: SerialCable,
  ) {
    cable.onByte = (byte) => this.receive(byte);
  }

  losePower(): void {
    this.periodS = 1;
    this.silenced.clear();
    this.received = [];
    this.awakeAtS = this.clock.nowS() + BOOT_S;
  }

  /** The bodies of the sentences to send now: none unless a fix is due. */
  output(rmc: string, gga: string): string[] {
    const nowS = this.clock.nowS();
    if (nowS < this.awakeAtS || nowS - this.reportedAtS < this.periodS - 1e-6) return [];
    this.reportedAtS = nowS;
    return [rmc, VTG, gga, ...AFTER_GGA].filter((body) => !this.silenced.has(body.slice(2, 5)));
  }

  private receive(byte: number): void {
    if (this.clock.nowS() < this.awakeAtS) return;
    const { received } = this;
    received.push(byte);
    const [first, second = 0x62, group = 0, id = 0, low = 0, high = 0] = received;
    const length = low + 256 * high;
    if (first !== 0xb5 || second !== 0x62 || length > MAX_PAYLOAD_BYTES)
      this.received = byte === 0xb5 ? [byte] : [];
    else if (received.length === length + 8) {
      this.received = [];
      if (group !== 0x06 || checksum(received.slice(2, -2)).join() !== received.slice(-2).join()) return;
      const payload = Buffer.from(received.slice(6, -2));
      const accepted =
        this.model === 'm8' ? this.configureM8(id, payload) : id === 0x8a && this.setValues(payload);
      const answer = [0x05, Number(accepted), 2, 0, group, id];
      this.cable.send([0xb5, 0x62, ...answer, ...checksum(answer)]);
    }
  }

  private configureM8(id: number, payload: Buffer): boolean {
    const type = TYPES[payload[1] ?? -1];
    if (id === 0x01 && payload.length === 3 && payload[0] === 0xf0 && type) this.setOutput(type, payload[2]);
    else if (id === 0x08 && payload.length === 6)
      this.periodS = (payload.readUInt16LE(0) * payload.readUInt16LE(2)) / 1000;
    else return false;
    return true;
  }

  private setValues(payload: Buffer): boolean {
    if (payload[0] !== 0 || !((payload[1] ?? 0) & 1)) return false;
    let at = 4;
    while (at + 4 < payload.length) {
      const key = payload.readUInt32LE(at);
      const type = M10_UART1_KEYS.get(key);
      if (type) this.setOutput(type, payload[at + 4]);
      else if (key === M10_RATE_MEAS && at + 6 <= payload.length)
        this.periodS = payload.readUInt16LE(at + 4) / 1000;
      else return false;
      at += 4 + (VALUE_BYTES[key >>> 28] ?? 0);
    }
    return at === payload.length;
  }

  private setOutput(type: string, rate = 0): void {
    if (rate === 0) this.silenced.add(type);
    else this.silenced.delete(type);
  }
}
