import type { Cancel, Clock } from '../../host.js';
import type { I2cBus, I2cReply, I2cRequest } from '../../i2c.js';
import type { Firmata } from '../firmata.js';
import { checkRequest, TransferQueue } from '../transfers.js';

const BYTES_PER_S = 5882;
// firmata-io samples no faster, and two polls at this rate would overfill the link.
const SHORTEST_PERIOD_S = 0.01;
const REPLY_TIMEOUT_S = 0.15;
const CONTINUOUS_READ_SLOTS = 8;
const NOBODY = 0x7f;

/** I2C through StandardFirmata, whose replies have no tag and no time, and are empty when nobody answers. */
export class StockBus implements I2cBus {
  readonly maxWriteBytes = 30;
  readonly maxReadBytes = 32;
  readonly slow = true;
  // Nothing but their order tells two replies from one device apart.
  private readonly transfers = new TransferQueue((request, finish) => this.start(request, finish));
  private streaming = false;
  private cutShort = false;
  private readonly cancels = new Set<Cancel>();
  private arrived: (() => void)[] = [];
  private closed = false;

  constructor(
    private readonly io: Firmata,
    private readonly clock: Clock,
    private readonly flush: () => void,
  ) {
    // Older builds follow this complaint with a reply of full length, filled with an earlier reply's bytes.
    io.on('string', (text: string) => (this.cutShort ||= text.includes('Too few bytes')));
    io.i2cConfig(0);
    // A board that was not reset still runs an earlier program's reads. A stop for nobody ends the oldest.
    for (let slot = 0; slot < CONTINUOUS_READ_SLOTS; slot++) io.i2cStop(NOBODY);
  }

  transfer(request: I2cRequest, done: (reply: I2cReply) => void): void {
    checkRequest(this, request);
    if (!this.closed) this.transfers.add(request, done);
  }

  poll(request: I2cRequest, periodS: number, each: (reply: I2cReply) => void): Cancel {
    checkRequest(this, request);
    const [register] = request.write;
    // The board can repeat only a read of one register, and has a single interval for all of them.
    if (this.streaming || register === undefined || request.write.length > 1) {
      return this.pollFromHost(request, Math.max(periodS, SHORTEST_PERIOD_S), each);
    }
    let active = true;
    this.streaming = true;
    this.io.setSamplingInterval(Math.round(periodS * 1e3));
    this.io.i2cRead(request.address, register, request.readLength, (bytes) => {
      const reply = this.reply(request, bytes);
      this.arrived.push(() => {
        if (active) each(reply);
      });
    });
    this.flush();
    return () => {
      if (!active || this.closed) return;
      active = this.streaming = false;
      this.io.i2cStop(request.address);
      this.flush();
    };
  }

  /** Hands over the replies that the parser has just found, outside it, so that it cannot swallow an error. */
  deliver(): void {
    const { arrived } = this;
    this.arrived = [];
    for (const handOver of arrived) if (!this.closed) handOver();
  }

  close(): void {
    this.closed = true;
    this.transfers.clear();
    for (const cancel of this.cancels) cancel();
  }

  private pollFromHost(request: I2cRequest, periodS: number, each: (reply: I2cReply) => void): Cancel {
    let active = true;
    let waiting = false;
    const ask = (): void => {
      if (!active || this.closed) return;
      this.after(periodS, ask);
      if (waiting) return;
      waiting = true;
      this.transfer(request, (reply) => {
        waiting = false;
        if (active && (reply.ok || reply.problem !== 'lost')) each(reply);
      });
    };
    ask();
    return () => {
      active = false;
    };
  }

  private start(request: I2cRequest, finish: (reply: I2cReply) => void): void {
    const { address, write, readLength } = request;
    const register = write.length === 1 && readLength > 0 ? (write[0] ?? null) : null;
    if (write.length > 0 && register === null) this.io.sendI2CWriteRequest(address, write);
    if (write.length > 0 && readLength === 0) {
      // No reply comes. Waiting out its time on the wire keeps the board's 64-byte buffer from overflowing.
      this.after(wireS(write.length), () =>
        finish({ ok: true, bytes: new Uint8Array(), atS: this.clock.nowS() }),
      );
    } else {
      this.read(request, register, finish);
    }
    this.flush();
  }

  private read(request: I2cRequest, register: number | null, finish: (reply: I2cReply) => void): void {
    const event = `I2C-reply-${request.address}-${register ?? 0}`;
    // An address can only be probed by reading from it.
    const asked = { ...request, readLength: Math.max(request.readLength, 1) };
    const onReply = (bytes: number[]): void => {
      cancelTimeout();
      const reply = this.reply(asked, bytes);
      this.arrived.push(() => finish(reply));
    };
    const cancelTimeout = this.after(REPLY_TIMEOUT_S, () => {
      this.io.removeListener(event, onReply);
      finish({ ok: false, problem: 'lost' });
    });
    if (register === null) this.io.i2cReadOnce(asked.address, asked.readLength, onReply);
    else this.io.i2cReadOnce(asked.address, register, asked.readLength, onReply);
  }

  private reply({ readLength }: I2cRequest, bytes: number[]): I2cReply {
    const { cutShort } = this;
    this.cutShort = false;
    if (cutShort || bytes.length !== readLength) return { ok: false, problem: 'no-answer' };
    return { ok: true, bytes: Uint8Array.from(bytes), atS: this.clock.nowS() - wireS(readLength) };
  }

  private after(delayS: number, callback: () => void): Cancel {
    const cancel = (): void => {
      this.cancels.delete(cancel);
      cancelTimer();
    };
    const cancelTimer = this.clock.after(delayS, () => {
      this.cancels.delete(cancel);
      callback();
    });
    this.cancels.add(cancel);
    return cancel;
  }
}

const wireS = (dataBytes: number): number => (7 + 2 * dataBytes) / BYTES_PER_S;
