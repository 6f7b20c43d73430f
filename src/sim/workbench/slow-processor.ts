import type { SimClock } from '../clock.js';

// What the work costs on a desktop computer. At 200 Hz these add up to about a tenth of a core, as was measured.
const CALL_S = 40e-6;
const READ_BYTE_S = 3e-6;
/** Nearly every write is a command, so this stands for the tick that made it. */
const WRITE_S = 220e-6;

/** Makes the controller's work take simulated time. Calls wait their turn, and bytes pile up until they are read. */
export class SlowProcessor {
  /** How many times slower than a desktop computer. At 0, work takes no time. */
  slowdown = 0;
  private readonly calls: (() => void)[] = [];
  private readonly unsent: (() => void)[] = [];
  private readonly unread = new Map<unknown, Uint8Array[]>();
  /** How long the latest call takes; null while the processor is idle. */
  private busyS: number | null = null;
  private inCall = false;

  constructor(private readonly clock: SimClock) {}

  /** True until the work that was held up is done, so that nothing overtakes it. */
  get isSlow(): boolean {
    return this.slowdown > 0 || this.busyS !== null;
  }

  /** How long the call that is running has taken. The clock shows that only once it has ended. */
  get spentS(): number {
    return this.inCall ? (this.busyS ?? 0) : 0;
  }

  run(call: () => void): void {
    this.calls.push(call);
    if (this.busyS === null) this.runNext();
  }

  read(stream: unknown, bytes: Uint8Array, deliver: (bytes: Uint8Array) => void): void {
    const waiting = this.unread.get(stream);
    if (waiting) {
      waiting.push(Uint8Array.from(bytes));
      return;
    }
    const pieces = [Uint8Array.from(bytes)];
    this.unread.set(stream, pieces);
    this.run(() => {
      this.unread.delete(stream);
      const all = Buffer.concat(pieces);
      this.spend(all.length * READ_BYTE_S);
      deliver(all);
    });
  }

  /** The bytes leave when the call that wrote them has ended. */
  write(send: () => void): void {
    if (this.busyS === null) {
      send();
      return;
    }
    this.spend(WRITE_S);
    this.unsent.push(send);
  }

  flush(): void {
    for (const send of this.unsent.splice(0)) send();
  }

  private spend(desktopS: number): void {
    this.busyS = (this.busyS ?? 0) + desktopS * this.slowdown;
  }

  private runNext(): void {
    const call = this.calls.shift();
    this.busyS = null;
    if (!call) return;
    this.spend(CALL_S);
    this.inCall = true;
    try {
      call();
    } finally {
      this.clock.after(this.spentS, () => {
        this.flush();
        this.runNext();
      });
      this.inCall = false;
    }
  }
}
