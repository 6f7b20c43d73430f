import type { Host } from '../hardware/host.js';
import type { RcConfig } from '../hardware/rc/config.js';
import { type RadioAbsence, Receiver } from '../hardware/rc/receiver.js';

/** Follows a radio's raw channels, before the rig file gives them a meaning. It sends nothing back. */
export class RadioListener {
  /** Null while the link is live. */
  absence: RadioAbsence | null = null;
  channelsUs: readonly number[] = [];
  /** The least and the most that each channel has been since the last mark. */
  travels: { minUs: number; maxUs: number }[] = [];
  private live = { sinceS: 0, untilS: 0, frames: 0 };
  private readonly receiver: Receiver;

  constructor(config: RcConfig, host: Host) {
    this.receiver = new Receiver(config, host, {
      absent: (absence) => (this.absence = absence),
      channels: (channelsUs) => {
        const nowS = host.clock.nowS();
        if (this.absence) this.live = { sinceS: nowS, untilS: nowS, frames: 0 };
        else this.live = { ...this.live, untilS: nowS, frames: this.live.frames + 1 };
        this.absence = null;
        this.channelsUs = channelsUs;
        this.travels = channelsUs.map((us, index) => {
          const { minUs = us, maxUs = us } = this.travels[index] ?? {};
          return { minUs: Math.min(minUs, us), maxUs: Math.max(maxUs, us) };
        });
      },
    });
  }

  get hz(): number {
    const { sinceS, untilS, frames } = this.live;
    return untilS > sinceS ? frames / (untilS - sinceS) : 0;
  }

  get statistics(): Receiver['statistics'] {
    return this.receiver.statistics;
  }

  mark(): void {
    this.travels = [];
  }

  close(): void {
    this.receiver.close();
  }
}
