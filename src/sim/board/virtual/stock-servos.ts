import type { VirtualChip } from './program.js';

// From Arduino's Servo library.
const DEFAULT = { minUs: 544, maxUs: 2400, widthUs: 1500 };
const FRAME_S = 0.02;
const CHANNELS = 12;

interface Channel {
  pin: number | null;
  minUs: number;
  maxUs: number;
  widthUs: number;
}

/** A limit is kept as a signed byte of 4 us steps from its default, so one too far away wraps. */
const stored = (limitUs: number, defaultUs: number) =>
  defaultUs - ((((defaultUs - limitUs) / 4) << 24) >> 24) * 4;

/** The Servo library as StandardFirmata uses it, traps and all. */
export class StockServos {
  private readonly channels: Channel[] = Array.from({ length: CHANNELS }, () => ({ pin: null, ...DEFAULT }));
  private running = false;

  constructor(private readonly chip: VirtualChip) {}

  /** Pulses start at once, at whatever width the channel last had. */
  attach(pin: number, minUs = 0, maxUs = 0): void {
    const channel = this.channelOf(pin) ?? this.channelOf(null);
    if (!channel) return;
    const limited = minUs > 0 && maxUs > 0;
    channel.pin = pin;
    channel.minUs = limited ? stored(minUs, DEFAULT.minUs) : DEFAULT.minUs;
    channel.maxUs = limited ? stored(maxUs, DEFAULT.maxUs) : DEFAULT.maxUs;
    if (this.running) return;
    this.running = true;
    const startS = this.chip.power.nowS() + FRAME_S;
    this.chip.power.at(startS, () => this.pulseFrom(0, startS));
  }

  detach(pin: number): void {
    const channel = this.channelOf(pin);
    if (channel) channel.pin = null;
  }

  /** Values below 544 are degrees. */
  write(pin: number, value: number): void {
    const channel = this.channelOf(pin);
    if (!channel) return;
    const { minUs, maxUs } = channel;
    const widthUs =
      value < DEFAULT.minUs ? minUs + Math.trunc((Math.min(value, 180) * (maxUs - minUs)) / 180) : value;
    channel.widthUs = Math.min(maxUs, Math.max(minUs, widthUs));
  }

  private channelOf(pin: number | null): Channel | undefined {
    return this.channels.find((channel) => channel.pin === pin);
  }

  /** One channel after another, then a rest until the frame is over. */
  private pulseFrom(first: number, frameS: number): void {
    const { power, wiring } = this.chip;
    const index = this.channels.findIndex((channel, i) => i >= first && channel.pin !== null);
    const { pin, widthUs } = this.channels[index] ?? { pin: null, widthUs: 0 };
    if (pin === null) {
      power.at(frameS + FRAME_S, () => this.pulseFrom(0, power.nowS()));
      return;
    }
    power.at(power.nowS() + widthUs / 1e6, () => {
      wiring.pulse(pin, widthUs);
      this.pulseFrom(index + 1, frameS);
    });
  }
}
