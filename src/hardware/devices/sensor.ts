import { NEVER, Observable, type Subscription, concat, defer, repeat, switchMap } from 'rxjs';
import type { SensorInput } from '../../control/inputs.js';
import { UserError, messageOf } from '../../errors.js';
import type { Connection } from '../config.js';
import type { Host } from '../host.js';
import type { I2cBus } from '../i2c.js';
import type { LoopRate } from '../loop-rate.js';
import { portAdvice } from '../port-advice.js';
import { wait$ } from '../wait.js';
import { hex } from './bytes.js';
import type { Driver } from './driver.js';
import { NoAnswer, i2cContext } from './i2c-context.js';
import { DriverRun } from './run.js';
import type { SampleRules } from './samples.js';
import { explainPort, port$, serialContext } from './serial-context.js';
import type { Steps } from './steps.js';

const RETRY_S = 0.25;
const DEFAULT_SILENCE_S = 0.5;

export interface SensorDescription {
  /** As the rig file gives it. */
  readonly type: string;
  /** The part that answered; null while none has. */
  readonly name: string | null;
  /** Where it answered, if on I2C. */
  readonly address: number | null;
  /** Its serial port or pipe, if it has one. */
  readonly path: string | null;
  readonly problem: string | null;
  /** Since the start, so that a rate can be worked out. */
  readonly sampleCount: number;
}

export interface SensorOptions<Config, Sample> {
  readonly config: Config;
  readonly driver: Driver<Config, Sample>;
  readonly rules: SampleRules<Sample>;
  readonly host: Host;
  readonly bus$: Observable<I2cBus | null>;
  readonly loopRate: LoopRate;
  readonly onSample?: () => void;
  /** Sees each sample that passes the rules, as the driver gave it. */
  readonly onAccepted?: (raw: Sample) => void;
}

interface RunPlan<Config, Sample> {
  readonly start: (run: DriverRun<Config, Sample>) => Steps | undefined;
  /** The problem, should no samples come. */
  readonly silent: string;
  readonly onFound?: () => void;
  readonly onFault: (error: unknown) => void;
}

/** A driver's own sentence stands as it is. A slip in its code must not pass for a fault of the device. */
const explainError = (name: string, error: unknown): string =>
  error instanceof Error && (error.name === 'Error' || error instanceof UserError)
    ? error.message
    : `The ${name} driver failed (${messageOf(error)}): correct the driver.`;

export const NO_SAMPLES: SensorInput<never> = { problem: null, samples: [] };

/** Keeps one driver running through every fault, and holds its samples until the next tick. */
export class Sensor<Config extends { readonly type: string; readonly connection: Connection }, Sample> {
  /** For a driver that polls at the loop's rate: what its bus and its chip allow of that. */
  pollHz = Infinity;
  private samples: Sample[] = [];
  private sampleCount = 0;
  private lateAtS = -Infinity;
  private problem: string | null;
  private name: string | null = null;
  private address: number | null = null;
  private subscription: Subscription | null = null;
  private readonly runs$: Observable<unknown>;

  constructor(private readonly options: SensorOptions<Config, Sample>) {
    const { connection } = options.config;
    this.problem = `Waiting for the ${options.driver.name} to start.`;
    this.runs$ =
      connection.kind === 'i2c'
        ? this.onI2c$(connection.address)
        : this.onSerial$(connection.path, connection.baud);
  }

  start(): void {
    this.subscription = this.runs$.subscribe();
  }

  drain(): SensorInput<Sample> {
    const { problem, samples } = this;
    if (samples.length === 0) return problem === null ? NO_SAMPLES : { problem, samples: NO_SAMPLES.samples };
    this.samples = [];
    return { problem, samples };
  }

  describe(): SensorDescription {
    const { type, connection } = this.options.config;
    const { name, address, problem, sampleCount } = this;
    const path = connection.kind === 'serial' ? connection.path : null;
    return { type, name, address, path, problem, sampleCount };
  }

  close(): void {
    this.subscription?.unsubscribe();
  }

  private onI2c$(givenAddress: number | null): Observable<unknown> {
    const { driver, bus$, host, loopRate } = this.options;
    const { i2c, name } = driver;
    if (!i2c) throw new UserError(`The ${name} cannot be on I2C: give its serial port in the rig file.`);
    const addresses = givenAddress === null ? i2c.addresses : [givenAddress];
    const absent = this.withHint(
      `The ${name} does not answer at I2C address ${addresses.map(hex).join(' or ')}: check its power, SDA and SCL.`,
    );
    const silent = `The ${name} answers but gives no readings: check its power and wiring, or lower board.i2c_khz in the rig file.`;

    const tryEachAddress$ = (bus: I2cBus): Observable<unknown> => {
      // An empty address must not hide what is wrong with the chip at the other one.
      let answered = false;
      let found = false;
      const tryAddress$ = (address: number, index: number): Observable<unknown> =>
        this.run$({
          start: (run) => i2c.run(i2cContext(run, bus, address, loopRate, (hz) => (this.pollHz = hz))),
          silent,
          onFound: () => {
            found = true;
            this.address = address;
          },
          onFault: (error) => {
            if (!(error instanceof NoAnswer)) {
              answered = true;
              this.problem = explainError(name, error);
            } else if (found || (!answered && index === addresses.length - 1)) this.lose(absent);
          },
        });
      return concat(...addresses.map((address, i) => defer(() => (found ? [] : tryAddress$(address, i)))));
    };

    return bus$.pipe(
      switchMap((bus) => {
        this.lose(
          bus ? `Waiting for the ${name} to start.` : `The ${name} cannot be read until the board connects.`,
        );
        if (!bus) return NEVER;
        return defer(() => tryEachAddress$(bus)).pipe(repeat({ delay: () => wait$(host.clock, RETRY_S) }));
      }),
    );
  }

  private onSerial$(path: string, givenBaud: number | null): Observable<unknown> {
    const { driver, host } = this.options;
    const { serial, name } = driver;
    if (!serial)
      throw new UserError(`The ${name} cannot be on a serial port: remove its port from the rig file.`);
    const baud = givenBaud ?? serial.baud;
    const silent =
      this.withHint(
        `Nothing readable comes from the ${name} at ${path}: check its wiring, and that it is set to ${baud} baud.`,
      ) + portAdvice(path, 'silent');

    // The port stays open between runs: closing it would reset some devices, and break a pipe's writer.
    return port$(host, path, baud).pipe(
      switchMap((port) => {
        if ('kind' in port) {
          this.lose(explainPort(name, path, port));
          return NEVER;
        }
        return this.run$({
          start: (run) => serial.run(serialContext(run, port, name)),
          silent,
          onFault: (error) => (this.problem = explainError(name, error)),
        }).pipe(repeat({ delay: () => wait$(host.clock, RETRY_S) }));
      }),
    );
  }

  /** Completes when the run fails. */
  private run$({ start, silent, onFound, onFault }: RunPlan<Config, Sample>): Observable<never> {
    const { config, driver, host } = this.options;
    const silenceS = driver.silenceS ?? DEFAULT_SILENCE_S;
    return new Observable((subscriber) => {
      let named = false;
      const found = (name: string): void => {
        named = true;
        this.name = name;
        onFound?.();
      };
      const run = new DriverRun<Config, Sample>(host.clock, config, silenceS, {
        found,
        sample: (sample) => {
          if (!named) found(driver.name);
          return this.accept(sample);
        },
        delivered: () => this.options.onSample?.(),
        problem: (problem) => (this.problem = problem),
        silent: (isSequence) => {
          const late =
            `The ${driver.name}'s readings are too old to steer by: ` +
            'speed the sensor up, or raise its delay_s in the rig file.';
          onFault(new Error(host.clock.nowS() - this.lateAtS < silenceS ? late : silent));
          // A driver that only listens has nothing to set up again, and needs its memory to know a backlog.
          if (isSequence || config.connection.kind === 'i2c') subscriber.complete();
        },
        failed(error) {
          onFault(error);
          subscriber.complete();
        },
      });
      run.start(() => start(run));
      return () => run.end();
    });
  }

  private accept(raw: Sample): boolean {
    const { rules, host, driver } = this.options;
    const sample = rules.clean(raw, host.clock.nowS());
    if (sample === 'late') {
      this.lateAtS = host.clock.nowS();
      return false;
    }
    if (sample === 'not-finite') {
      throw new Error(
        `The ${driver.name} driver gave a value that is not a finite number: correct the driver.`,
      );
    }
    if (this.samples.push(sample) > rules.maxKept) this.samples.shift();
    this.sampleCount++;
    this.problem = null;
    this.options.onAccepted?.(raw);
    return true;
  }

  private lose(problem: string): void {
    this.problem = problem;
    this.name = this.address = null;
  }

  private withHint(problem: string): string {
    const { hint } = this.options.driver;
    return hint ? `${problem} ${hint}` : problem;
  }
}
