import type { Cameras } from '../../hardware/camera.js';
import type { Cancel, Clock, Host, Pads, Ports, StreamListener } from '../../hardware/host.js';
import type { SimClock } from '../clock.js';
import { camerasThrough } from './cameras.js';
import { SlowProcessor } from './slow-processor.js';

/** The controller's process. While it is frozen its timers and its input wait, and the world goes on. */
export class SimProcess implements Clock {
  readonly processor: SlowProcessor;
  private waiting: (() => void)[] | null = null;

  constructor(private readonly clock: SimClock) {
    this.processor = new SlowProcessor(clock);
  }

  nowS(): number {
    return this.clock.nowS();
  }

  after(delayS: number, callback: () => void): Cancel {
    let wanted = true;
    const call = () => {
      if (wanted) callback();
    };
    const cancel = this.clock.after(delayS + this.processor.spentS, () => this.run(call));
    return () => {
      wanted = false;
      cancel();
    };
  }

  /** The computer as the process finds it. */
  hostWith(ports: Ports, pads: Pads, cameras?: Cameras): Host {
    return {
      clock: this,
      cameras: cameras && camerasThrough(cameras, (call) => this.run(call)),
      ports: {
        list: () => ports.list(),
        open: (path, baud, listener, framing) => {
          const stream = this.listen(listener);
          const port = ports.open(path, baud, stream.listener, framing);
          return {
            write: (bytes, sent) =>
              this.processor.write(() => port.write(bytes, sent && (() => this.whenAwake(sent)))),
            setBaud: (next) => port.setBaud(next),
            close: (closed) => {
              this.processor.flush();
              stream.close();
              port.close(closed);
            },
          };
        },
      },
      pads: {
        list: () => pads.list(),
        identify: (path) => pads.identify(path),
        open: (path, listener) => {
          const stream = this.listen(listener);
          const close = pads.open(path, stream.listener);
          return () => {
            stream.close();
            close();
          };
        },
      },
    };
  }

  private run(call: () => void): void {
    if (this.processor.isSlow) this.processor.run(() => this.whenAwake(call));
    else this.whenAwake(call);
  }

  private whenAwake(call: () => void): void {
    if (this.waiting) this.waiting.push(call);
    else call();
  }

  /** Nothing is heard from a stream while frozen, or after closing it. */
  private listen(listener: StreamListener): { listener: StreamListener; close: Cancel } {
    let open = true;
    const whileOpen = (call: () => void) =>
      this.run(() => {
        if (open) call();
      });
    const deliver = (bytes: Uint8Array) =>
      this.whenAwake(() => {
        if (open) listener.data(bytes);
      });
    return {
      listener: {
        opened: () => whileOpen(() => listener.opened()),
        data: (bytes) => {
          if (this.processor.isSlow) this.processor.read(listener, bytes, deliver);
          else if (this.waiting) deliver(bytes);
          else listener.data(bytes);
        },
        failed: (problem) => whileOpen(() => listener.failed(problem)),
      },
      close() {
        open = false;
      },
    };
  }

  freeze(on: boolean): void {
    const waiting = this.waiting ?? [];
    this.waiting = on ? waiting : null;
    if (!on) for (const call of waiting) call();
  }
}
