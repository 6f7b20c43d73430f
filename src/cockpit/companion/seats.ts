import type { Operator } from '../../hardware/operator.js';
import type { Craft } from '../../runtime/types.js';
import { operatorName, type DriveRequest } from '../messages.js';

/** Eight heartbeats. With a tick and a 50 Hz pulse after it, the thrusters have stopped within 500 ms. */
const SILENCE_MS = 400;

const REASONS = {
  hidden: 'The driving page was hidden.',
  closed: 'The driving page was closed.',
  silent: 'The driving page went silent: check the Wi-Fi.',
};

interface Seat {
  readonly operator: Operator;
  /** Set while the page counts as present. */
  silence: NodeJS.Timeout | null;
}

/**
 * The pages, as operators of one craft. Silence is timed here, so that it holds when the child hangs, and on
 * the wall clock, since a page keeps its own pace however fast a simulation runs.
 */
export class Seats {
  private readonly seats = new Map<number, Seat>();

  constructor(private readonly craft: Craft) {}

  obey(number: number, request: DriveRequest): void {
    if (request.kind === 'leave') {
      this.leave(this.seats.get(number), REASONS[request.why]);
      return;
    }
    const seat = this.seats.get(number) ?? {
      operator: this.craft.addOperator(operatorName(number)),
      silence: null,
    };
    this.seats.set(number, seat);
    if (request.kind === 'move') seat.operator.move(request.controls);
    else if (request.kind === 'act') seat.operator.act(request.action);
    else seat.operator.act({ kind: 'stop', reason: `Stop was pressed in ${operatorName(number)}.` });

    if (seat.silence) clearTimeout(seat.silence);
    const silence = setTimeout(() => {
      // If it was this process that paused, the page's messages are waiting to be read. Read them first.
      setImmediate(() => {
        if (seat.silence === silence) this.leave(seat, REASONS.silent);
      });
    }, SILENCE_MS);
    seat.silence = silence;
  }

  leaveAll(reason: string): void {
    for (const seat of this.seats.values()) this.leave(seat, reason);
  }

  private leave(seat: Seat | undefined, reason: string): void {
    if (!seat?.silence) return;
    clearTimeout(seat.silence);
    seat.silence = null;
    seat.operator.leave(reason);
  }
}
