import { explainPort, type OpenPort, port$ } from '../devices/serial-context.js';
import type { Cancel, Host } from '../host.js';
import { portAdvice } from '../port-advice.js';
import type { RcConfig } from './config.js';
import type { RcDecoder, RcFrame } from './frames.js';
import { RC_PROTOCOLS } from './protocols.js';

// Ten frames at the slowest usual rate. With a tick and an ESC pulse on top, thrust ends well within 300 ms.
const LOST_AFTER_S = 0.2;
// Bytes that have waited in a port come all at once. Only frames that keep coming are from a live transmitter.
const SETTLE_S = 0.1;
const SETTLE_READS = 3;
const MAX_FRAMES_IN_READ = 64;
const MAX_FRAME_HZ = 1000;
const DIAGNOSE_EVERY_S = 0.5;
// Four frames' worth. Fewer may be a receiver's start-up noise.
const GARBAGE_BYTES = 100;
const LATE_TIMER_S = 0.02;
const STALLED = 'This computer stalled, so the radio commands that arrived meanwhile are too old to use.';

export interface RadioAbsence {
  /** `unheard` is a transmitter that may only be switched off. The others are faults of the set-up. */
  readonly kind: 'port' | 'garbage' | 'unheard';
  readonly reason: string;
}

export interface ReceiverListener {
  /** Each frame from a live transmitter. */
  channels(channelsUs: readonly number[]): void;
  /** Frames that are not yet known to be live. They may stop the craft, and do nothing else. */
  doubtful?(channelsUs: readonly number[]): void;
  /** Why there are no live channels. Called at the start, and whenever that changes. */
  absent(absence: RadioAbsence): void;
}

/** Follows an RC receiver as its port and its transmitter come and go, and passes on only what is live. */
export class Receiver {
  /** The last that a CRSF receiver said of its link. */
  statistics: Extract<RcFrame, { kind: 'statistics' }> | null = null;
  private port: OpenPort | null = null;
  private decode: RcDecoder;
  private writing = false;
  /** Null while the link is live. */
  private absence: RadioAbsence | null = null;
  private wasLive = false;
  private channelsAtS = -Infinity;
  private readAtS = -Infinity;
  private settling = { sinceS: 0, reads: 0 };
  /** Since the last diagnosis. */
  private seen = { bytes: 0, frames: 0, backlogs: 0 };
  private cancelTimer: Cancel = () => undefined;
  private readonly stopPort: Cancel;

  constructor(
    private readonly config: RcConfig,
    private readonly host: Host,
    private readonly listener: ReceiverListener,
  ) {
    const { baud, framing, decoder } = RC_PROTOCOLS[config.protocol];
    this.decode = decoder();
    this.report('unheard', `Waiting for the radio at ${config.path}: switch the transmitter on.`);
    const subscription = port$(host, config.path, config.baud ?? baud, framing).subscribe((port) => {
      this.cancelTimer();
      this.writing = false;
      this.readAtS = this.channelsAtS = -Infinity;
      if ('kind' in port) {
        this.port = null;
        this.report('port', explainPort('radio receiver', config.path, port));
      } else {
        this.port = port;
        this.diagnoseLater();
        port.bytes$.subscribe((bytes) => this.receive(bytes));
      }
    });
    this.stopPort = () => subscription.unsubscribe();
  }

  /** Dropped if the last write has not gone yet, so that a port which nobody drains holds nothing up. */
  write(bytes: Uint8Array): void {
    if (this.writing || !this.port) return;
    this.writing = true;
    this.port.write(bytes, () => (this.writing = false));
  }

  close(): void {
    this.port = null;
    this.cancelTimer();
    this.stopPort();
  }

  private receive(bytes: Uint8Array): void {
    const nowS = this.host.clock.nowS();
    // After a stall of this process, its old bytes come before its overdue timer does.
    const overdueS = nowS - this.channelsAtS - LOST_AFTER_S;
    if (!this.absence && overdueS > 0) this.lose(overdueS > LATE_TIMER_S ? STALLED : this.unheardReason());
    // Half a frame from before a silence must not be joined to what follows.
    if (nowS - this.readAtS > LOST_AFTER_S) this.decode = RC_PROTOCOLS[this.config.protocol].decoder();
    const frames = this.decode(bytes);
    const dueFrames = this.absence ? 0 : (nowS - this.readAtS) * MAX_FRAME_HZ;
    this.readAtS = nowS;
    this.seen.bytes += bytes.length;
    this.seen.frames += frames.length;
    if (frames.length > MAX_FRAMES_IN_READ + dueFrames) {
      this.seen.backlogs++;
      this.lose(this.backlogReason());
      return;
    }
    // Only the newest frame of a read can be the first live one.
    const newest = frames.findLast(({ kind }) => kind === 'channels');
    for (const frame of frames) {
      // The listener may have closed the craft.
      if (!this.port) return;
      if (frame.kind === 'statistics') this.statistics = frame;
      else if (frame.kind === 'failsafe') this.lose();
      else if (frame.kind === 'channels' && (!this.absence || frame === newest))
        this.hear(frame.channelsUs, nowS);
    }
  }

  private hear(channelsUs: readonly number[], nowS: number): void {
    if (this.absence) {
      if (nowS - this.channelsAtS > LOST_AFTER_S) this.settling = { sinceS: nowS, reads: 0 };
      const reads = ++this.settling.reads;
      this.channelsAtS = nowS;
      if (reads < SETTLE_READS || nowS - this.settling.sinceS < SETTLE_S) {
        // Noise passes an 8-bit check now and then, but not twice running.
        if (reads > 1) this.listener.doubtful?.(channelsUs);
        return;
      }
      this.absence = null;
      this.wasLive = true;
      this.watchForSilence();
    }
    this.channelsAtS = nowS;
    this.listener.channels(channelsUs);
  }

  private watchForSilence(): void {
    const { clock } = this.host;
    const heardAtS = this.channelsAtS;
    this.after(heardAtS + LOST_AFTER_S - clock.nowS(), () => {
      if (this.channelsAtS === heardAtS) this.lose();
      else this.watchForSilence();
    });
  }

  private lose(reason = this.unheardReason()): void {
    this.channelsAtS = -Infinity;
    if (this.absence) return;
    this.diagnoseLater();
    this.report('unheard', reason);
  }

  private diagnoseLater(): void {
    this.seen = { bytes: 0, frames: 0, backlogs: 0 };
    this.after(DIAGNOSE_EVERY_S, () => {
      const { bytes, frames, backlogs } = this.seen;
      const { name, baud, garbageFix } = RC_PROTOCOLS[this.config.protocol];
      const unheard = this.unheardReason();
      this.diagnoseLater();
      if (backlogs > 1) this.report('garbage', this.backlogReason());
      else if (frames > 0 || bytes < GARBAGE_BYTES) this.report('unheard', unheard);
      else {
        const wanted = `${name} at ${this.config.baud ?? baud} baud`;
        this.report('garbage', `What comes from ${this.config.path} is not ${wanted}: ${garbageFix}`);
      }
    });
  }

  private unheardReason(): string {
    const { path, protocol } = this.config;
    if (this.wasLive)
      return "The radio link is lost: check that the transmitter is on and in range, and the receiver's wires.";
    if (this.seen.frames > 0)
      return `The radio receiver at ${path} hears no transmitter: switch it on, and check that the two are bound.`;
    return (
      `The radio receiver at ${path} is silent: switch the transmitter on, and check the receiver's power and ` +
      `that its output goes to the port's RX${protocol === 'sbus' ? ' through an inverter' : ''}.${portAdvice(path, 'silent')}`
    );
  }

  private backlogReason(): string {
    return (
      `Frames come from ${this.config.path} faster than a radio sends them, so they are old: ` +
      'check which program is writing to that port.'
    );
  }

  private after(delayS: number, callback: () => void): void {
    this.cancelTimer();
    this.cancelTimer = this.host.clock.after(Math.max(delayS, 0), callback);
  }

  private report(kind: RadioAbsence['kind'], reason: string): void {
    if (reason === this.absence?.reason) return;
    this.absence = { kind, reason };
    this.listener.absent(this.absence);
  }
}
