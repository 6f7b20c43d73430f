import { channelBytes, type Reception, type SimReceiver } from './receiver.js';

// A guess at the slow end of what receivers do.
const FAILSAFE_AFTER_S = 1;

/** A receiver behind an inverter, set to the worst failsafe: it repeats the last channels, and only its flags tell. */
export class SimSbusReceiver implements SimReceiver {
  readonly periodS = 0.014;
  readonly framing = '8E2';
  private held: number[] | null = null;

  constructor(readonly baud = 100_000) {}

  output({ channelsUs, lostForS, failsafe }: Reception): number[] {
    if (channelsUs) this.held = channelBytes(channelsUs);
    if (!this.held) return [];
    const flags = (channelsUs ? 0 : 1 << 2) | (failsafe || lostForS > FAILSAFE_AFTER_S ? 1 << 3 : 0);
    return [0x0f, ...this.held, flags, 0x00];
  }

  receive(): void {
    // SBUS has one wire, and it leads out.
  }
}
