import type { Cancel, Clock } from '../hardware/host.js';
import { LOOP_HZ, type LoopRate } from '../hardware/loop-rate.js';

// A loop that makes this share of its ticks is keeping up.
export const MIN_TICK_SHARE = 0.9;
// The fallback timer ticks sooner than this, whatever the board does. So a longer gap is this computer's own.
const STALL_S = 0.04;
// No gap counts for more than this, so that it takes several to lower the rate, however long each is.
const MAX_GAP_S = 0.05;
// Disarmed there is no deadline to miss, so code that is still being compiled gets longer to catch up.
const MAX_BEHIND_S = { armed: 0.12, disarmed: 0.5 };
// One tick takes several samples more cheaply than a tick for each would, but not many more.
const MAX_SAMPLES_PER_TICK = 4;
const BACKLOG = { growth: 1.15, times: 3, minS: 0.025 };
const PROBE_S = 0.001;

/** Lowers the loop's rate when this computer cannot keep up, before commands come late enough to trip the board. */
export class OverloadMonitor {
  /** Grows while ticks are missed, and drains while they are not. */
  private behindS = 0;
  private sinceSamplesS = 0;
  private lastSpanS = 0;
  private growths = 0;
  private timerWasLate = false;
  private cancelProbe: Cancel | null = null;
  private wasArmed = false;
  private warned = false;

  constructor(
    private readonly clock: Clock,
    private readonly rate: LoopRate,
    private readonly warn: (text: string) => void,
  ) {}

  /** Call it as each tick ends, with the time since the last and how many of the IMU's samples it took. */
  observe(gapS: number, samples: number, armed: boolean): void {
    const hz = this.rate.value;
    if (hz <= LOOP_HZ.min) return;
    if (armed !== this.wasArmed) this.behindS = 0;
    this.wasArmed = armed;
    const stalled = gapS > STALL_S;
    this.sinceSamplesS += gapS;
    if (samples === 0 && !stalled) return;
    const spanS = this.sinceSamplesS;
    this.sinceSamplesS = 0;

    const batched = samples > 1 && MIN_TICK_SHARE * spanS > 1 / hz;
    const overloaded = stalled || (batched && this.timerWasLate);
    if (batched) this.probe();
    const countedS = Math.min(spanS, MAX_GAP_S);
    const missedS = stalled ? countedS : Math.min((samples - 1) / hz, countedS);
    this.behindS = Math.max(this.behindS + (overloaded ? missedS : 0) - (1 - MIN_TICK_SHARE) * countedS, 0);

    const isRunningAway = this.backlogGrows(spanS, batched) && this.timerWasLate && armed;
    if (isRunningAway || this.behindS > (armed ? MAX_BEHIND_S.armed : MAX_BEHIND_S.disarmed))
      this.stepDown(hz, countedS);
  }

  close(): void {
    this.cancelProbe?.();
  }

  // A USB adapter also delivers samples in batches. Only on a computer that is overloaded is a timer late as well.
  private probe(): void {
    if (this.cancelProbe) return;
    const fromS = this.clock.nowS();
    this.cancelProbe = this.clock.after(PROBE_S, () => {
      this.timerWasLate = this.clock.nowS() - fromS > 1 / this.rate.value;
      this.cancelProbe = null;
    });
  }

  /** When samples come faster than they can be read, each batch is longer than the last, and the deadline is near. */
  private backlogGrows(spanS: number, batched: boolean): boolean {
    const grew = batched && spanS > BACKLOG.growth * this.lastSpanS;
    this.growths = grew ? this.growths + 1 : 0;
    this.lastSpanS = spanS;
    return this.growths >= BACKLOG.times && spanS > BACKLOG.minS;
  }

  private stepDown(fromHz: number, gapS: number): void {
    let hz = fromHz / 2;
    while (hz * gapS > MAX_SAMPLES_PER_TICK) hz /= 2;
    hz = Math.max(Math.round(hz), LOOP_HZ.min);
    this.behindS = this.growths = 0;
    this.rate.next(hz);
    if (this.warned) return;
    this.warned = true;
    const further = hz > LOOP_HZ.min ? ', and will go lower if it must' : '';
    this.warn(
      `This computer cannot keep up with a control loop of ${fromHz} Hz, so the loop has slowed to ${hz} Hz${further}. ` +
        'Close busy programs. If that does not help, lower board.loop_hz in the rig file.',
    );
  }
}
