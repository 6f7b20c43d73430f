import { channelBytes, type Reception, type SimReceiver } from './receiver.js';

const STATISTICS_EVERY = 5;
// ExpressLRS goes on reporting its link for a few seconds after the channels have stopped.
const STATISTICS_OUTLAST_S = 3;

/** The remainder of the message, with eight zero bits added, on division by x^8 + x^7 + x^6 + x^4 + x^2 + 1. */
function remainder(bytes: readonly number[]): number {
  let rest = 0;
  for (const byte of [...bytes, 0]) {
    for (let bit = 7; bit >= 0; bit--) {
      rest = (rest << 1) | ((byte >> bit) & 1);
      if (rest > 0xff) rest ^= 0x1d5;
    }
  }
  return rest;
}

const framed = (body: readonly number[]): number[] => [0xc8, body.length + 1, ...body, remainder(body)];

/** What the transmitter's screen shows. A value is missing until it has been sent. */
export interface HandsetScreen {
  mode?: string;
  batteryV?: number;
  gps?: { latDeg: number; lonDeg: number; speedKmh: number; headingDeg: number; satellites: number };
}

/** An ExpressLRS receiver at 50 packets a second. It has no failsafe flag: its channel frames just stop. */
export class SimCrsfReceiver implements SimReceiver {
  readonly periodS = 0.02;
  readonly screen: HandsetScreen = {};
  private periods = 0;
  private linked = false;
  private readonly heard: number[] = [];

  constructor(readonly baud = 420_000) {}

  output({ channelsUs, lostForS }: Reception): number[] {
    this.linked = channelsUs !== null;
    const bytes = channelsUs ? framed([0x16, ...channelBytes(channelsUs)]) : [];
    if (++this.periods % STATISTICS_EVERY !== 0 || lostForS > STATISTICS_OUTLAST_S) return bytes;
    const quality = Math.max(0, Math.round(100 - 50 * lostForS));
    return [...bytes, ...framed([0x14, 62, 0, quality, 9, 0, 2, 3, 60, quality, 8])];
  }

  receive(bytes: Uint8Array): void {
    const { heard } = this;
    heard.push(...bytes);
    while (heard.length >= 2) {
      const [sync, length = 0] = heard;
      const fits = sync === 0xc8 && length >= 2 && length <= 62;
      if (fits && heard.length < length + 2) return;
      const body = heard.slice(2, length + 1);
      const isWhole = fits && remainder(body) === heard[length + 1];
      heard.splice(0, isWhole ? length + 2 : 1);
      if (isWhole && this.linked) this.show(body[0], Buffer.from(body.slice(1)));
    }
  }

  private show(type: number | undefined, payload: Buffer): void {
    if (type === 0x21) this.screen.mode = payload.toString('latin1', 0, payload.indexOf(0));
    if (type === 0x08 && payload.length >= 8) this.screen.batteryV = payload.readUInt16BE(0) / 10;
    if (type === 0x02 && payload.length >= 15) {
      this.screen.gps = {
        latDeg: payload.readInt32BE(0) / 1e7,
        lonDeg: payload.readInt32BE(4) / 1e7,
        speedKmh: payload.readUInt16BE(8) / 10,
        headingDeg: payload.readUInt16BE(10) / 100,
        satellites: payload.readUInt8(14),
      };
    }
  }
}
