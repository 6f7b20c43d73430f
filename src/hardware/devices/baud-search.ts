// Finds a GPS's baud by listening at each in turn. It sends nothing: a u-blox that is spoken to at the wrong rate
// switches its own input off.
import type { SerialContext } from './driver.js';

// The likeliest first: u-blox's M8 and most other makes, then the M10, then what sellers set for drones.
const BAUDS = [9600, 38400, 115200, 57600, 4800, 19200, 230400];
// A little over the second that most receivers leave between fixes.
const LISTEN_S = 1.2;
// The rig file's baud is usually right, and a receiver that has just been switched on is late with its first fix.
const FIRST_LISTEN_S = 2.5;
// A receiver that has been heard is far more likely to have lost power than to have changed its rate.
const PATIENCE_S = 10;

export class BaudSearch {
  /** The rig file's, or the last at which a sentence was read. */
  private likeliest: number;
  private untried: number[];
  private moveOnAtS: number;

  constructor(
    private readonly device: Pick<SerialContext<unknown, never>, 'baud' | 'setBaud' | 'nowS' | 'after'>,
  ) {
    this.likeliest = device.baud;
    this.untried = this.others();
    this.moveOnAtS = device.nowS() + FIRST_LISTEN_S;
    this.look();
  }

  /** A sentence with a good checksum has come. */
  heard(): void {
    this.likeliest = this.device.baud;
    this.untried = [];
    this.moveOnAtS = this.device.nowS() + PATIENCE_S;
  }

  private others(): number[] {
    return BAUDS.filter((baud) => baud !== this.likeliest);
  }

  // Looking twice keeps a pause of this process from being taken for silence: timers run before input is read.
  private look(wasOverdue = false): void {
    const { device } = this;
    const leftS = this.moveOnAtS - device.nowS();
    if (leftS > 0 || !wasOverdue) {
      device.after(Math.max(leftS, 0.02), () => this.look(leftS <= 0));
      return;
    }
    // After the first round every other turn goes to the likeliest, so a receiver that was only off is soon back.
    if (this.untried.length === 0) this.untried = this.others().flatMap((baud) => [this.likeliest, baud]);
    const next = this.untried.shift() ?? this.likeliest;
    if (next !== device.baud) device.setBaud(next);
    this.moveOnAtS = device.nowS() + LISTEN_S;
    this.look();
  }
}
