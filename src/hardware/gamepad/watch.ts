import { Observable, repeat } from 'rxjs';
import type { GamepadConfig } from '../config.js';
import type { Cancel, Host, PadIdentity, StreamProblem } from '../host.js';
import { wait$ } from '../wait.js';
import { choosePad } from './choose.js';
import { type PadEvent, joydevParser } from './joydev.js';
import { layoutFor } from './layouts.js';

const LOOK_AGAIN_S = 0.25;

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

/** Follows the pad at the rig's path, or else the likeliest that is plugged in, as it comes and goes. */
export function watchPad(config: GamepadConfig, { pads, clock }: Host, watcher: PadWatcher): Cancel {
  const wantedPath = config.path;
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
    const path = wantedPath ?? choosePad(pads, config);
    if (path === undefined) {
      end('No gamepad is connected: plug one in or pair it.');
      return;
    }
    // A device that cannot drive must not hide a pad that is plugged in later. One that can is never given up.
    const awaitBetter = (): void => {
      stopLooking = clock.after(LOOK_AGAIN_S, () => {
        if ((choosePad(pads, config) ?? path) === path) awaitBetter();
        else subscriber.complete();
      });
    };
    let stopLooking: Cancel | undefined;
    subscriber.add(() => stopLooking?.());
    const parse = joydevParser();
    return pads.open(path, {
      opened() {
        lastReason = null;
        const identity = pads.identify(path);
        if (wantedPath === null && layoutFor(identity, config).problem !== null) awaitBetter();
        watcher.connected(path, identity);
      },
      data(bytes) {
        const events = parse(bytes);
        if (!events)
          end(explain(path, { kind: 'other', detail: 'the data that it sends is not from a joystick' }));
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
