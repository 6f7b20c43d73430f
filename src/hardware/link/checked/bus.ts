import { UserError } from '../../../errors.js';
import type { Cancel, Clock } from '../../host.js';
import type { I2cBus, I2cReply, I2cRequest } from '../../i2c.js';
import { type HostMessage, type I2cJob, type I2cReplyFrame, LIMITS, type Poll } from '../../wire/index.js';
import { checkRequest, TransferQueue } from '../transfers.js';

interface Slot {
  readonly message: Poll;
  readonly each: (reply: I2cReply) => void;
  confirmed: boolean;
}

// The board answers within about 50 ms, even from a stuck bus.
const REPLY_TIMEOUT_S = 0.1;

/** I2C through our firmware: tagged, time-stamped replies, and polls on the board's own timer. */
export class CheckedBus implements I2cBus {
  readonly maxWriteBytes = LIMITS.writeBytes;
  readonly maxReadBytes = LIMITS.readBytes;
  readonly slow = false;
  private readonly slots = Array<Slot | null>(LIMITS.pollSlots).fill(null);
  private running: { tag: number; startedAtS: number; finish: (reply: I2cReply) => void } | null = null;
  private tag = 0;
  private closed = false;

  private readonly transfers = new TransferQueue((request, finish) => {
    const job = this.job(request);
    this.running = { tag: job.tag, startedAtS: this.clock.nowS(), finish };
    this.send({ kind: 'transfer', ...job });
  });

  constructor(
    private readonly session: number,
    private readonly clock: Clock,
    private readonly send: (message: HostMessage) => void,
  ) {}

  transfer(request: I2cRequest, done: (reply: I2cReply) => void): void {
    checkRequest(this, request);
    if (!this.closed) this.transfers.add(request, done);
  }

  poll(request: I2cRequest, periodS: number, each: (reply: I2cReply) => void): Cancel {
    checkRequest(this, request);
    if (this.closed) return () => undefined;
    const index = this.slots.indexOf(null);
    if (index < 0)
      throw new UserError(`The board runs ${LIMITS.pollSlots} I2C polls at most: cancel one first.`, 1);
    const { min, max } = LIMITS.pollPeriodUs;
    const periodUs = Math.min(Math.max(periodS * 1e6, min), max);
    const slot: Slot = {
      message: { kind: 'poll', slot: index, periodUs, ...this.job(request) },
      each,
      confirmed: false,
    };
    this.slots[index] = slot;
    this.send(slot.message);
    return () => {
      if (this.closed || this.slots[index] !== slot) return;
      this.slots[index] = null;
      this.stopPoll(index);
    };
  }

  receive({ slot: index, tag, result, bytes }: I2cReplyFrame, atS: number): void {
    const reply: I2cReply =
      result === 'ok'
        ? { ok: true, bytes, atS }
        : { ok: false, problem: result === 'refused' ? 'lost' : result };
    if (index === null) {
      if (this.running?.tag === tag) this.finish(reply);
      return;
    }
    const slot = this.slots[index];
    if (!slot) this.stopPoll(index);
    else if (slot.message.tag === tag) {
      slot.confirmed = true;
      slot.each(reply);
    }
  }

  /** Gives up on a lost transfer, and repeats a poll that the board may not have heard. */
  check(nowS: number): void {
    for (const slot of this.slots) if (slot && !slot.confirmed) this.send(slot.message);
    if (this.running && nowS - this.running.startedAtS > REPLY_TIMEOUT_S)
      this.finish({ ok: false, problem: 'lost' });
  }

  close(): void {
    this.closed = true;
    this.running = null;
    this.transfers.clear();
    this.slots.fill(null);
  }

  private finish(reply: I2cReply): void {
    const { running } = this;
    this.running = null;
    running?.finish(reply);
  }

  private stopPoll(slot: number): void {
    this.send({ kind: 'stop-poll', session: this.session, slot });
  }

  private job({ address, write, readLength, pauseUs = 0 }: I2cRequest): I2cJob {
    this.tag = (this.tag + 1) & 0xff;
    return {
      session: this.session,
      tag: this.tag,
      address,
      write,
      readLength,
      pauseUs: Math.min(pauseUs, LIMITS.pauseUs),
    };
  }
}
