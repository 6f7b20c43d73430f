import type { ModeName } from '../../../control/inputs.js';
import type { ControlEvent } from '../../../control/outputs.js';
import type { Route } from '../../../control/paths/route.js';
import { packRoute, ROWS_PER_PART, type PackedRoute } from '../../packed-route.js';
import type { PageOperator } from '../input/page-operator.js';
import type { PageSession } from '../session.js';

/** With the heartbeat, this keeps well under the server's limit on messages. */
const PART_EVERY_MS = 25;
const ANSWER_WITHIN_MS = 3000;
const NOT_TAKEN = 'The craft did not get the route. Check the connection, and try again.';

interface Sending {
  readonly route: PackedRoute;
  readonly timer: number;
  readonly eventBefore: ControlEvent | undefined;
  /** The mode from which to start it. Null once that has changed, or if it is only to be sent. */
  startFrom: ModeName | null;
  sentRows: number;
  isTaken: boolean;
  sentAtMs: number;
}

/** Sends a route, and starts it only once the craft has it: after a refusal, `mission` would drive the old one. */
export class RouteSender {
  /** `problem` is the craft's word on a route that it keeps, and cannot drive. */
  onTaken: (started: boolean, problem?: string) => void = () => undefined;
  onFailed: (why: string) => void = () => undefined;
  private sending: Sending | null = null;

  constructor(
    private readonly session: PageSession,
    private readonly operator: PageOperator,
  ) {
    session.onRoute((route) => this.hear(route));
    session.onLost(() => this.fail(NOT_TAKEN));
    session.onFrame(({ telemetry, pace }) => {
      if (!this.sending) return;
      // A stop, a takeover or a failsafe that came meanwhile must stand.
      if (telemetry.mode !== this.sending.startFrom) this.sending.startFrom = null;
      if (pace?.paused) this.sending.sentAtMs = performance.now();
      // The events of the tick that took the route come after it, and before this frame.
      if (this.sending.isTaken) this.finish(this.sending);
    });
  }

  /** Of the route that is on its way, or null. */
  get sentShare(): number | null {
    return this.sending && this.sending.sentRows / this.sending.route.rows.length;
  }

  send(route: Route, thenStart: boolean): void {
    this.cancel();
    const { events, frame } = this.session;
    this.sending = {
      route: packRoute(route),
      timer: setInterval(() => this.advance(), PART_EVERY_MS),
      eventBefore: events.at(-1),
      startFrom: thenStart && frame ? frame.telemetry.mode : null,
      sentRows: 0,
      isTaken: false,
      sentAtMs: performance.now(),
    };
  }

  cancel(): void {
    clearInterval(this.sending?.timer);
    this.sending = null;
  }

  private advance(): void {
    const { sending, session } = this;
    if (!sending || sending.isTaken) return;
    const { route, sentRows: from } = sending;
    const count = route.rows.length;
    const refusal = from === count && this.eventsSince(sending).findLast(({ kind }) => kind === 'refused');
    if (refusal) this.fail(refusal.text);
    else if (performance.now() - sending.sentAtMs > ANSWER_WITHIN_MS) this.fail(NOT_TAKEN);
    else if (from < count && !session.isBackedUp) {
      const rows = route.rows.slice(from, from + ROWS_PER_PART);
      this.operator.sendRoutePart({ from, count, rows, end: route.end });
      sending.sentRows += rows.length;
      sending.sentAtMs = performance.now();
    }
  }

  private hear(route: PackedRoute | null): void {
    const { sending } = this;
    if (sending && JSON.stringify(route) === JSON.stringify(sending.route)) sending.isTaken = true;
  }

  private finish(sending: Sending): void {
    const verdict = this.eventsSince(sending).findLast(({ kind }) => kind === 'mission');
    const problem = verdict?.level === 'warning' ? verdict.text : undefined;
    const starts = sending.startFrom !== null && !problem;
    this.cancel();
    if (starts) this.operator.act({ kind: 'mode', mode: 'mission' });
    this.onTaken(starts, problem);
  }

  private eventsSince({ eventBefore }: Sending): readonly ControlEvent[] {
    const { events } = this.session;
    return events.slice(events.findLastIndex((event) => event === eventBefore) + 1);
  }

  private fail(why: string): void {
    if (!this.sending) return;
    this.cancel();
    this.onFailed(why);
  }
}
