import { UserError } from '../../errors.js';
import type { I2cBus, I2cReply, I2cRequest } from '../i2c.js';

type Done = (reply: I2cReply) => void;

/** Runs I2C transfers one at a time, so that they keep their order whatever the link loses. */
export class TransferQueue {
  private readonly waiting: { readonly request: I2cRequest; readonly done: Done }[] = [];
  private running = false;

  /** `start` must call its `finish` once. */
  constructor(private readonly start: (request: I2cRequest, finish: Done) => void) {}

  add(request: I2cRequest, done: Done): void {
    this.waiting.push({ request, done });
    this.startNext();
  }

  clear(): void {
    this.waiting.length = 0;
  }

  private startNext(): void {
    const next = this.running ? undefined : this.waiting.shift();
    if (!next) return;
    this.running = true;
    this.start(next.request, (reply) => {
      this.running = false;
      next.done(reply);
      this.startNext();
    });
  }
}

/** A driver's mistake, which the board would otherwise answer with a bare refusal or a cut reply. */
export function checkRequest(bus: I2cBus, { address, write, readLength }: I2cRequest): void {
  const fits = write.length <= bus.maxWriteBytes && readLength <= bus.maxReadBytes;
  if (fits && address >= 0 && address < 0x80) return;
  throw new UserError(
    `A driver asked to write ${write.length} and read ${readLength} bytes at I2C address 0x${address.toString(16)}. ` +
      `Use a 7-bit address, and write at most ${bus.maxWriteBytes} and read at most ${bus.maxReadBytes} at a time.`,
    1,
  );
}
