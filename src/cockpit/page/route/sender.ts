import type { ModeName } from '../../../control/inputs.js';
import type { ControlEvent } from '../../../control/outputs.js';
import type { PageOperator } from '../input/page-operator.js';
import type { PageSession } from '../session.js';

/** With the heartbeat, this keeps well under the server's limit on messages. */
const PART_EVERY_MS = 25;
const ANSWER_WITHIN_MS = 3000;
const NO_ANSWER = 'The craft did not answer. Check the connection, and try again.';
const MODE_CHANGED = 'It was not started, because the mode changed while it was being sent.';

/** A path or a route, ready to be sent. */
export interface Drawing {
  /** The mode that drives it. The craft's answer to it is an event of the same name. */
  readonly mode: 'path' | 'mission';
  /** Each sends one message. There are none if the craft has it already, and it is only to be started. */
  readonly parts: readonly (() => void)[];
  /** Whether this is the one that the craft has. */
  isOnCraft(): boolean;
}

export interface SenderListener {
  /** The craft has the drawing. */
  taken?(): void;
  started(): void;
}

interface Sending {
  readonly drawing: Drawing;
  readonly timer: number;
  /** The mode from which to start it. Null if it is only to be sent. */
  readonly startFrom: ModeName | null;
  modeChanged: boolean;
  /** The craft has it, and has been told to start. */
  isStarting: boolean;
  eventBefore: ControlEvent | undefined;
  sentParts: number;
  sentAtMs: number;
}

/** Sends a drawing, and starts it only once the craft has it: after a refusal, the mode would drive the old one. */
export class DrawingSender {
  private sending: Sending | null = null;
  private failure: { readonly why: string; readonly circumstances: string } | null = null;

  constructor(
    private readonly session: PageSession,
    private readonly operator: PageOperator,
    private readonly listener: SenderListener,
  ) {
    session.onLost(() => this.fail(NO_ANSWER));
    session.onScene(() => this.cancel());
    session.onFrame(({ telemetry, pace }) => {
      if (this.failure?.circumstances !== this.circumstances) this.failure = null;
      const { sending } = this;
      if (!sending) return;
      // A stop, a takeover or a failsafe that came meanwhile must stand.
      sending.modeChanged ||= telemetry.mode !== sending.startFrom;
      if (pace?.paused) sending.sentAtMs = performance.now();
      if (sending.sentParts === sending.drawing.parts.length) this.readAnswer(sending);
    });
  }

  /** Why the last drawing was not taken, cannot be driven, or was not started. */
  get problem(): string | null {
    return this.failure?.why ?? null;
  }

  /** A problem is forgotten when these change, since they may have been its cause. */
  private get circumstances(): string {
    const { frame } = this.session;
    return [frame?.telemetry.armed, frame?.pace?.paused].join();
  }

  /** Of the drawing that is on its way, or null. */
  get sentShare(): number | null {
    return (
      this.sending &&
      (this.sending.isStarting ? 1 : this.sending.sentParts / this.sending.drawing.parts.length)
    );
  }

  send(drawing: Drawing, thenStart: boolean): void {
    this.cancel();
    const { events, frame } = this.session;
    this.sending = {
      drawing,
      timer: setInterval(() => this.advance(), PART_EVERY_MS),
      startFrom: thenStart && frame ? frame.telemetry.mode : null,
      modeChanged: false,
      isStarting: false,
      eventBefore: events.at(-1),
      sentParts: 0,
      sentAtMs: performance.now(),
    };
    if (drawing.parts.length === 0) this.start(this.sending);
  }

  cancel(): void {
    clearInterval(this.sending?.timer);
    this.sending = null;
    this.failure = null;
  }

  private advance(): void {
    const { sending } = this;
    if (!sending) return;
    const sendPart = sending.drawing.parts[sending.sentParts];
    if (performance.now() - sending.sentAtMs > ANSWER_WITHIN_MS) this.fail(NO_ANSWER);
    else if (sendPart && !this.session.isBackedUp) {
      sendPart();
      sending.sentParts++;
      sending.sentAtMs = performance.now();
    }
  }

  private readAnswer(sending: Sending): void {
    const { drawing, isStarting, eventBefore } = sending;
    const { events } = this.session;
    const news = events.slice(events.findLastIndex((event) => event === eventBefore) + 1);
    const answer = news.findLast((event) => (isStarting ? event.mode : event.kind) === drawing.mode);
    const refusal = news.findLast(({ kind }) => kind === 'refused');
    if (answer && isStarting) {
      this.cancel();
      this.listener.started();
    } else if (answer && drawing.isOnCraft()) this.onTaken(sending, answer);
    else if (refusal) this.fail(refusal.text);
  }

  private onTaken(sending: Sending, answer: ControlEvent): void {
    this.listener.taken?.();
    if (answer.level === 'warning') this.fail(answer.text);
    else if (sending.startFrom === null) this.cancel();
    else if (sending.modeChanged) this.fail(MODE_CHANGED);
    else this.start(sending);
  }

  private start(sending: Sending): void {
    sending.isStarting = true;
    sending.eventBefore = this.session.events.at(-1);
    sending.sentAtMs = performance.now();
    this.operator.act({ kind: 'mode', mode: sending.drawing.mode });
  }

  private fail(why: string): void {
    if (!this.sending) return;
    this.cancel();
    this.failure = { why, circumstances: this.circumstances };
  }
}
