import { Observable, repeat } from 'rxjs';
import type { Cancel, Host, PadIdentity, Pads, StreamProblem } from '../host.js';
import { wait$ } from '../wait.js';
import { type PadEvent, joydevParser } from './joydev.js';

const LOOK_AGAIN_S = 0.25;
// The motion sensors and touch pad of a PlayStation or Switch pad can appear as joysticks of their own.
const NOT_A_PAD = /motion sensors|touchpad|\bIMU\b|accelerometer|mouse|keyboard/i;

export interface PadWatcher {
  connected(path: string, identity: PadIdentity | null): void;
  /** All that one read brought, in order. Never empty. */
  events(events: readonly PadEvent[]): void;
  /** One sentence on why there is no pad. Called when that changes. */
  absent(reason: string): void;
}

function explain(path: string, { kind, detail }: StreamProblem): string {
  switch (kind) {
    case 'missing':
      return `Waiting for the gamepad at ${path}: plug it in or pair it.`;
    case 'unplugged':
      return `The gamepad at ${path} was disconnected: plug it in or pair it again.`;
    case 'forbidden':
      return `No permission to read the gamepad at ${path}: run "sudo usermod -aG input $USER" and log in again.`;
    case 'busy':
    case 'other':
      return `The gamepad at ${path} cannot be read (${detail}): give a joystick such as /dev/input/js0.`;
  }
}

const firstPad = (pads: Pads): string | undefined =>
  pads.list().find((path) => !NOT_A_PAD.test(pads.identify(path)?.name ?? ''));

/** Follows the pad at a path, or else the first that is plugged in, as it comes and goes. */
export function watchPad(wantedPath: string | null, { pads, clock }: Host, watcher: PadWatcher): Cancel {
  let lastReason: string | null = null;
  const absent = (reason: string): void => {
    if (reason !== lastReason) watcher.absent(reason);
    lastReason = reason;
  };

  const connection$ = new Observable<never>((subscriber) => {
    const end = (reason: string): void => {
      absent(reason);
      subscriber.complete();
    };
    const path = wantedPath ?? firstPad(pads);
    if (path === undefined) {
      end('No gamepad is connected: plug one in or pair it.');
      return;
    }
    const parse = joydevParser();
    return pads.open(path, {
      opened() {
        lastReason = null;
        watcher.connected(path, pads.identify(path));
      },
      data(bytes) {
        const events = parse(bytes);
        if (!events) end(explain(path, { kind: 'other', detail: 'what it sends are not joystick records' }));
        else if (events.length > 0) watcher.events(events);
      },
      failed: (problem) => end(explain(path, problem)),
    });
  });

  // A named pipe with no writer neither opens nor fails.
  if (wantedPath !== null) absent(explain(wantedPath, { kind: 'missing', detail: '' }));
  const subscription = connection$.pipe(repeat({ delay: () => wait$(clock, LOOK_AGAIN_S) })).subscribe();
  return () => subscription.unsubscribe();
}
