import type { LinkFault } from '../faults.js';
import type { Firmata } from '../firmata.js';

// Longer than a question and its answer take, with the sensors' replies in the way.
const ANSWER_S = 0.06;
// Answers have no checksum, so one wrong one proves nothing.
const WRONG_ANSWERS = { toRefuse: 8, toLose: 2 };

export interface PinPlan {
  readonly pin: number;
  readonly mode: number;
  /** For a servo or an ESC, the width that `stage` writes. */
  readonly pulseUs?: number;
  /** Hands the pin's set-up to the client. It must be safe to repeat. */
  stage(): void;
}

export interface PinSetupListener {
  /** Writes what the client holds. */
  flush(): void;
  /** The board has confirmed every pin. */
  done(): void;
  failed(fault: LinkFault): void;
}

/**
 * StandardFirmata acknowledges nothing, and drops what overflows its 64-byte buffer. So pins are set up one at a
 * time, each until the board reports it back. Afterwards they are asked about in turn, since one flipped bit can
 * make a system reset of the byte that ends a message.
 */
export class PinSetup {
  private confirmed = 0;
  private turn = 0;
  private sentAtS = -Infinity;
  private readonly wrongAnswers = new Map<PinPlan, number>();
  private answers: { plan: PinPlan; mode: number; state: number }[] = [];

  constructor(
    private readonly io: Firmata,
    private readonly plans: readonly PinPlan[],
    private readonly listener: PinSetupListener,
  ) {
    for (const plan of plans) {
      io.on(`pin-state-${plan.pin}`, () => {
        const record = io.pins[plan.pin];
        if (!record) return;
        this.answers.push({ plan, mode: record.mode, state: record.state });
        // firmata-io believes the answer, and a damaged one would make it ignore the kill switch.
        record.mode = plan.mode;
      });
    }
  }

  /** Starts the set-up, or repeats the step that has not been confirmed. */
  retry(nowS: number): void {
    if (nowS - this.sentAtS > ANSWER_S) this.sendStep(nowS);
  }

  /** Hands the client a question about the next pin in turn. True at the start of each round. */
  askNext(): boolean {
    const index = this.turn++ % this.plans.length;
    const plan = this.plans[index];
    if (plan) this.ask(plan.pin);
    return index === 0;
  }

  /** Acts on the answers that the parser has just found, outside it, so that it cannot swallow an error. */
  takeAnswers(nowS: number): void {
    const { answers } = this;
    if (answers.length === 0) return;
    this.answers = [];
    for (const { plan, mode, state } of answers) {
      const step = this.plans[this.confirmed];
      if (step && plan !== step) continue;
      const right = mode === plan.mode && (!step || state === (plan.pulseUs ?? state));
      const wrong = right ? 0 : (this.wrongAnswers.get(plan) ?? 0) + 1;
      this.wrongAnswers.set(plan, wrong);
      if (wrong >= (step ? WRONG_ANSWERS.toRefuse : WRONG_ANSWERS.toLose)) {
        this.listener.failed(step ? pinRefused(plan.pin) : pinLost(plan.pin));
        return;
      }
      if (!step || !right) continue;
      if (++this.confirmed < this.plans.length) this.sendStep(nowS);
      else this.listener.done();
    }
  }

  close(): void {
    this.answers = [];
  }

  private sendStep(nowS: number): void {
    const step = this.plans[this.confirmed];
    if (!step) return;
    this.sentAtS = nowS;
    step.stage();
    this.ask(step.pin);
    this.listener.flush();
  }

  private ask(pin: number): void {
    const event = `pin-state-${pin}`;
    const unused = (): void => undefined;
    // Its own listener would pile up with each lost answer.
    this.io.queryPinState(pin, unused);
    this.io.removeListener(event, unused);
  }
}

const pinRefused = (pin: number): LinkFault => ({
  kind: 'settings-refused',
  reason:
    `StandardFirmata does not accept the set-up of pin ${pin}: ` +
    'check the board type and the pins in the rig file, or load our firmware with `twinhelm flash`.',
});

const pinLost = (pin: number): LinkFault => ({
  kind: 'reset',
  reason:
    `StandardFirmata lost the set-up of pin ${pin}, most often because of noise on the link: ` +
    'use a short, shielded USB cable, and load our firmware with `twinhelm flash`.',
});
