import type { Cancel, Clock } from '../host.js';
import type { DeviceContext } from './driver.js';
import { type Steps, waitFor } from './steps.js';

// The slowest starter is the Pixy2, which boots in 1 to 2 s.
const FIRST_SAMPLE_S = 3;

export interface DriverRunListener<Sample> {
  found(name: string): void;
  /** False when the sample was unfit for the controller, and so is no sign of life. */
  sample(sample: Sample): boolean;
  /** Called once the driver's own code has returned, so that an error in it is not taken for the driver's. */
  delivered(): void;
  problem(problem: string): void;
  /** No sample has come for too long. `isSequence` is true if the driver is a generator. */
  silent(isSequence: boolean): void;
  failed(error: unknown): void;
}

/** One run of a driver, from set-up to its first fault. It owns all that the driver starts. */
export class DriverRun<Config, Sample> {
  readonly context: DeviceContext<Config, Sample>;
  private steps: Steps | undefined;
  private ended = false;
  private undelivered = false;
  /** How many of the driver's callbacks are under way, one inside another. */
  private depth = 0;
  private readonly cleanups = new Set<Cancel>();
  private deadlineS: number;

  constructor(
    private readonly clock: Clock,
    config: Config,
    private readonly silenceS: number,
    private readonly listener: DriverRunListener<Sample>,
  ) {
    this.deadlineS = clock.nowS() + Math.max(FIRST_SAMPLE_S, silenceS);
    this.context = {
      config,
      nowS: () => clock.nowS(),
      sleep: (durationS) => this.sleep(durationS),
      after: (delayS, callback) => this.after(delayS, this.guard(callback)),
      found: (name) => listener.found(name),
      emit: this.guard((sample: Sample) => {
        if (!listener.sample(sample)) return;
        this.deadlineS = clock.nowS() + silenceS;
        this.undelivered = true;
      }),
      report: (problem) => {
        if (this.ended) return;
        this.deadlineS = Math.max(this.deadlineS, clock.nowS() + silenceS);
        listener.problem(problem);
      },
    };
  }

  start(driver: () => Steps | undefined): void {
    this.watch();
    const resume = this.guard(() => {
      this.steps ??= driver();
      const step = this.steps?.next();
      if (step && !step.done) step.value(resume);
    });
    resume();
  }

  /** Wraps a driver's callback: it is not called after the run, and what it throws ends the run. */
  guard<Argument = void>(callback: (argument: Argument) => void): (argument: Argument) => void {
    return (argument) => {
      if (this.ended) return;
      this.depth++;
      try {
        callback(argument);
      } catch (error) {
        this.fail(error);
      }
      this.depth--;
      if (!this.undelivered || this.depth > 0) return;
      this.undelivered = false;
      this.listener.delivered();
    };
  }

  own(cleanup: Cancel): void {
    if (this.ended) cleanup();
    else this.cleanups.add(cleanup);
  }

  private after(delayS: number, callback: () => void): Cancel {
    if (this.ended) return () => undefined;
    const cancel = this.clock.after(delayS, () => {
      this.cleanups.delete(cancel);
      callback();
    });
    this.cleanups.add(cancel);
    return () => {
      this.cleanups.delete(cancel);
      cancel();
    };
  }

  end(): void {
    this.ended = true;
    for (const cleanup of this.cleanups) cleanup();
    this.cleanups.clear();
  }

  private fail(error: unknown): void {
    if (this.ended) return;
    this.end();
    this.listener.failed(error);
  }

  private *sleep(durationS: number): Steps {
    yield* waitFor<undefined>((done) => this.after(durationS, () => done(undefined)));
  }

  // Looking twice keeps a pause of this process from being blamed on the device: timers run before input is read.
  private watch(wasOverdue = false): void {
    this.after(this.silenceS / 4, () => {
      const overdue = this.clock.nowS() > this.deadlineS;
      if (overdue && wasOverdue) this.listener.silent(this.steps !== undefined);
      this.watch(overdue);
    });
  }
}
