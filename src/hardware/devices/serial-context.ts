import { Observable, Subject, retry } from 'rxjs';
import type { Framing, Host, Port, StreamListener, StreamProblem } from '../host.js';
import { portAdvice } from '../port-advice.js';
import { wait$ } from '../wait.js';
import type { SerialContext } from './driver.js';
import { MAX_LINE_BYTES, splitLines } from './lines.js';
import type { DriverRun } from './run.js';

const REOPEN_S = 0.5;

export interface OpenPort {
  readonly baud: number;
  setBaud(baud: number): void;
  readonly bytes$: Observable<Uint8Array>;
  readonly write: Port['write'];
}

/** The port each time that it opens, and the problem each time that it cannot or is lost. */
export function port$(
  host: Host,
  path: string,
  baud: number,
  framing?: Framing,
): Observable<OpenPort | StreamProblem> {
  return new Observable<OpenPort | StreamProblem>((subscriber) => {
    const bytes$ = new Subject<Uint8Array>();
    let failed = false;
    const open = {
      baud,
      bytes$,
      write: (bytes: Uint8Array, sent?: () => void) => port.write(bytes, sent),
      setBaud: (next: number) => port.setBaud((open.baud = next)),
    };
    const listener: StreamListener = {
      opened: () => subscriber.next(open),
      data: (bytes) => bytes$.next(bytes),
      failed(problem) {
        failed = true;
        subscriber.next(problem);
        subscriber.error(problem);
      },
    };
    const port: Port = host.ports.open(path, baud, listener, framing);
    return () => {
      if (!failed) port.close();
    };
  }).pipe(retry({ delay: () => wait$(host.clock, REOPEN_S) }));
}

export const explainPort = (name: string, path: string, problem: StreamProblem): string =>
  describeProblem(name, path, problem) + portAdvice(path, problem.kind);

function describeProblem(name: string, path: string, { kind, detail }: StreamProblem): string {
  switch (kind) {
    case 'missing':
      return `Waiting for the ${name} at ${path}: plug it in, or correct its port in the rig file.`;
    case 'unplugged':
      return `The ${name} at ${path} has been disconnected: check its cable, or the program that writes there.`;
    case 'busy':
      return `Another program holds the ${name}'s port ${path}: stop it (often gpsd or a serial console).`;
    case 'forbidden':
      return `No permission to open the ${name} at ${path}: run "sudo usermod -aG dialout $USER" and log in again.`;
    case 'other':
      return `The ${name} at ${path} cannot be opened (${detail}): check its port in the rig file.`;
  }
}

export function serialContext<Config, Sample>(
  run: DriverRun<Config, Sample>,
  port: OpenPort,
  name: string,
): SerialContext<Config, Sample> {
  const onBytes = (each: (bytes: Uint8Array) => void): void => {
    const subscription = port.bytes$.subscribe(run.guard(each));
    run.own(() => subscription.unsubscribe());
  };
  const tooLong = (): void =>
    run.context.report(
      `The ${name} sent a line of over ${MAX_LINE_BYTES / 1024} KB: ` +
        'check its baud rate, and that it ends each line.',
    );
  return {
    ...run.context,
    get baud() {
      return port.baud;
    },
    setBaud: (baud) => port.setBaud(baud),
    write: (bytes) => port.write(Uint8Array.from(bytes)),
    onBytes,
    onLine(each) {
      const split = splitLines(each, tooLong);
      onBytes((bytes) => split(bytes, run.context.nowS()));
    },
  };
}
