import {
  type I2cJob,
  type I2cResult,
  LIMITS,
  type Poll,
  type Transfer,
} from '../../../hardware/wire/index.js';
import { I2cWires } from '../i2c-wires.js';
import type { VirtualChip } from './program.js';

// As in boards/src.
const TIMEOUT_S = 0.02;
const TIMEOUT_WHILE_STUCK_S = 0.002;
const REPLY_S_PER_BYTE = 23e-6;
const TRANSMIT_BUFFER_BYTES = 127;
const NOTHING = new Uint8Array(0);

interface Job {
  readonly request: I2cJob;
  readonly slot: number | null;
  readonly periodS: number;
  dueS: number;
}

export interface I2cOutcome {
  readonly slot: number | null;
  readonly tag: number;
  readonly result: I2cResult;
  readonly bytes: Uint8Array;
  readonly readAtS: number;
  readonly doneAtS: number;
}

/** Polls and transfers, taking turns on the bus as they do in boards/src/jobs.c. */
export class I2cJobs {
  stuck = false;
  timeouts = 0;
  freeAtS = 0;
  private readonly wires: I2cWires;
  private polls: Job[] = [];
  private transfers: Job[] = [];
  /** The quickest poll, which is the IMU's. Other jobs keep out of its way. */
  private pacer: Job | undefined;
  private pacerRanLast = false;
  private byteS = 0;
  /** A transfer leaves the list as it starts, but keeps its place in the firmware until this time. */
  private transferEndS = 0;
  private pausing = false;
  /** Rises with each plan, so that the timer of an older one does nothing. */
  private plans = 0;

  constructor(
    private readonly chip: VirtualChip,
    private readonly report: (outcome: I2cOutcome) => void,
  ) {
    this.wires = new I2cWires(chip.wiring);
  }

  restart(khz: number): void {
    this.byteS = 9 / (khz * 1000);
    this.transfers = [];
    this.setPolls([]);
  }

  add(request: Poll | Transfer): void {
    const dueS = this.chip.power.nowS();
    const slot = request.kind === 'poll' ? request.slot : null;
    if (!this.allows(request)) {
      this.report({
        slot,
        tag: request.tag,
        result: 'refused',
        bytes: NOTHING,
        readAtS: dueS,
        doneAtS: dueS,
      });
    } else if (request.kind === 'transfer') {
      this.transfers.push({ request, slot, periodS: 0, dueS });
      this.plan();
    } else if (!this.polls.some((job) => job.slot === slot && job.request.tag === request.tag)) {
      const others = this.polls.filter((job) => job.slot !== slot);
      this.setPolls([...others, { request, slot, periodS: request.periodUs / 1e6, dueS }]);
    }
  }

  stopPoll(slot: number): void {
    this.setPolls(this.polls.filter((job) => job.slot !== slot));
  }

  private allows(request: Poll | Transfer): boolean {
    const { min, max } = LIMITS.pollPeriodUs;
    const hasRoom =
      request.kind === 'poll'
        ? request.slot < LIMITS.pollSlots && request.periodUs >= min && request.periodUs <= max
        : this.transfers.length + Number(this.chip.power.nowS() < this.transferEndS) < LIMITS.transfers;
    const fits = request.write.length <= LIMITS.writeBytes && request.readLength <= LIMITS.readBytes;
    return hasRoom && fits && request.address < 0x80;
  }

  private setPolls(polls: Job[]): void {
    this.polls = polls;
    this.pacer = polls.toSorted((a, b) => a.periodS - b.periodS)[0];
    this.plan();
  }

  private plan(): void {
    const plan = ++this.plans;
    if (this.pausing) return;
    const { pacer } = this;
    const freeS = Math.max(this.freeAtS, this.chip.power.nowS());
    let other = this.transfers[0];
    for (const job of this.polls) if (job !== pacer && (!other || job.dueS < other.dueS)) other = job;
    const job = other && (!pacer || this.mayGoFirst(other, pacer, freeS)) ? other : pacer;
    if (!job) return;
    this.chip.power.at(Math.max(freeS, job.dueS), () => {
      if (plan === this.plans) this.run(job);
    });
  }

  /** If it would be out of the way in time, or has just waited for the pacer. */
  private mayGoFirst({ request, dueS }: Job, pacer: Job, freeS: number): boolean {
    if (this.pacerRanLast && dueS <= this.freeAtS) return true;
    const byteCount = request.write.length + request.readLength + 3;
    const costS = byteCount * (this.byteS + REPLY_S_PER_BYTE) + request.pauseUs / 1e6;
    return Math.max(freeS, dueS) + costS <= pacer.dueS;
  }

  private run(job: Job): void {
    const { power, wiring } = this.chip;
    const { address, write, readLength, pauseUs } = job.request;
    const nowS = power.nowS();
    this.pacerRanLast = job === this.pacer;
    job.dueS += job.periodS;
    if (job.dueS <= nowS) job.dueS = nowS + job.periodS;
    if (wiring.i2cStuck()) {
      this.timeouts++;
      this.finish(job, 'bus-stuck', NOTHING, nowS, this.stuck ? TIMEOUT_WHILE_STUCK_S : TIMEOUT_S);
      return;
    }
    const writes = write.length > 0 || readLength === 0;
    const writtenS = writes ? nowS + (1 + write.length) * this.byteS : nowS;
    if (writes && !this.wires.writeAll(address, write))
      this.finish(job, 'no-answer', NOTHING, nowS, this.byteS);
    else if (readLength === 0) this.finish(job, 'ok', NOTHING, nowS, writtenS - nowS);
    else if (writes && pauseUs > 0) this.readLater(job, writtenS + pauseUs / 1e6);
    else this.read(job, writtenS);
  }

  private readLater(job: Job, atS: number): void {
    this.wires.stop();
    this.pausing = true;
    this.chip.power.at(atS, () => {
      this.pausing = false;
      if (this.transfers[0] === job || this.polls.includes(job)) this.read(job, atS);
      else this.plan();
    });
  }

  private read(job: Job, atS: number): void {
    const bytes = this.wires.readAll(job.request.address, job.request.readLength);
    this.finish(
      job,
      bytes ? 'ok' : 'no-answer',
      bytes ?? NOTHING,
      atS,
      (1 + (bytes?.length ?? 0)) * this.byteS,
    );
  }

  private finish(job: Job, result: I2cResult, bytes: Uint8Array, readAtS: number, durationS: number): void {
    this.wires.stop();
    this.stuck = result === 'bus-stuck';
    this.freeAtS = readAtS + durationS;
    if (job.slot === null) {
      this.transfers.shift();
      this.transferEndS = this.freeAtS;
    }
    this.report({ slot: job.slot, tag: job.request.tag, result, bytes, readAtS, doneAtS: this.freeAtS });
    // The next job waits until this reply has fitted into the transmit buffer.
    const { toHost } = this.chip;
    this.freeAtS = Math.max(this.freeAtS, toHost.freeAtS - TRANSMIT_BUFFER_BYTES * toHost.byteS);
    this.plan();
  }
}
