import type { Cameras } from '../../hardware/camera.js';
import type { Cancel, Clock, Host, Pads, Ports, StreamListener } from '../../hardware/host.js';
import type { SimClock } from '../clock.js';
import { camerasThrough } from './cameras.js';

/** The controller's process. While it is frozen its timers and its input wait, and the world goes on. */
export class SimProcess implements Clock {
  private waiting: (() => void)[] | null = null;

  constructor(private readonly clock: SimClock) {}

  nowS(): number {
    return this.clock.nowS();
  }

  after(delayS: number, callback: () => void): Cancel {
    let wanted = true;
    const run = () => {
      if (this.waiting) this.waiting.push(run);
      else if (wanted) callback();
    };
    const cancel = this.clock.after(delayS, run);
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
            write: (bytes, sent) => port.write(bytes, sent && (() => this.run(sent))),
            setBaud: (next) => port.setBaud(next),
            close(closed) {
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
    return {
      listener: {
        opened: () => whileOpen(() => listener.opened()),
        data: (bytes) => (this.waiting ? whileOpen(() => listener.data(bytes)) : listener.data(bytes)),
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
