import { messageOf } from '../errors.js';
import type { LogPlace } from '../recording/place.js';
import { checkReplaceable } from '../recording/signature.js';
import type { Craft, Tick } from '../runtime/types.js';
import { Keeper } from './companion/keeper.js';
import type { FromChild } from './companion/letters.js';
import { Station } from './companion/station.js';
import type { CockpitOptions } from './flags.js';
import { FRAME_EVERY_MS } from './messages.js';
import type { Simulator } from './simulator.js';

// This side runs in the control process. It must load no server, no MCAP and no page, and never wait.

/** With no page open there are only ticks to send, and fewer, larger letters cost less. */
const UNWATCHED_EVERY_MS = 200;

export interface CompanionOptions {
  /** Null serves no page. */
  readonly cockpit: CockpitOptions | null;
  /** Null keeps no log. */
  readonly log: LogPlace | null;
  /** Given the cockpit's address, the log's name and any warning, to show to the user. */
  readonly say: (text: string) => void;
}

export interface Companion {
  /** The craft's tick sink. */
  readonly onTick: (tick: Tick) => void;
  /** Call before the craft's first tick. A craft that was attached before must be closed; its log is ended. */
  attach(craft: Craft, simulator?: Simulator): void;
  /** The child's process id, while there is one. */
  pid(): number | undefined;
  /** Call after the craft has closed. Finishes the log, but does not wait long for a stalled disk. */
  close(): Promise<void>;
}

/** Starts the child process that serves the cockpit and writes the log, and starts another if it dies. */
export function startCompanion({ cockpit, log, say }: CompanionOptions): Companion {
  if (log && 'file' in log) checkReplaceable(log.file);
  let station: Station | null = null;
  let listening: { port: number; token: string | null } | null = null;
  let logFiles = 0;
  let viewers = 0;
  let timer: NodeJS.Timeout | undefined;
  let closing: Promise<void> | undefined;

  const keeper = new Keeper({
    started() {
      // The same port and token as before, so that open pages find their way back.
      const where = cockpit && { ...cockpit, port: listening?.port ?? cockpit.port };
      keeper.send({ kind: 'start', cockpit: where, log, token: listening?.token ?? null, logFiles });
      station?.dropEntries();
      introduce();
    },
    letter: read,
    died(cause) {
      viewers = 0;
      station?.seats.leaveAll('The cockpit stopped.');
      warn(
        `The process for the cockpit and the log ended: ${cause}. The craft runs on while another is started.`,
      );
    },
  });

  function warn(text: string): void {
    say(text);
    station?.warn(text);
  }

  function introduce(): void {
    if (!station) return;
    keeper.send({ kind: 'log', header: station.header });
    keeper.send({ kind: 'news', updates: station.introduction(), entries: [] });
  }

  function read(letter: FromChild): void {
    switch (letter.kind) {
      case 'listening':
        if (!listening) say(letter.invitation);
        listening = letter;
        return;
      case 'recording':
        logFiles++;
        say(`Log: ${letter.path}`);
        return;
      case 'warning':
        warn(letter.text);
        return;
      case 'viewers':
        viewers = letter.count;
        return;
      case 'request':
        if (!closing)
          station?.obey(letter.seat, letter.request).catch((error: unknown) => warn(messageOf(error)));
    }
  }

  function post(): void {
    if (!station) return;
    if (!keeper.hasRoom()) {
      station.dropEntries();
      return;
    }
    const updates = station.takeUpdates(viewers > 0);
    const entries = station.takeEntries();
    if (updates.length + entries.length > 0) keeper.send({ kind: 'news', updates, entries });
  }

  function keepPosting(): void {
    timer = setTimeout(keepPosting, viewers > 0 ? FRAME_EVERY_MS : UNWATCHED_EVERY_MS);
    post();
  }

  function detach(): void {
    post();
    station?.seats.leaveAll('The cockpit stopped.');
    station = null;
  }

  const wanted = cockpit !== null || log !== null;
  if (wanted) {
    keeper.start();
    keepPosting();
    // The ticks before a crash are the ones that will be wanted.
    process.on('exit', post);
  }
  return {
    onTick: (tick) => station?.onTick(tick),
    attach(craft, simulator) {
      if (!wanted) return;
      detach();
      station = new Station(craft, simulator, log !== null);
      introduce();
    },
    pid: () => keeper.pid,
    close() {
      if (!closing) {
        clearTimeout(timer);
        process.off('exit', post);
        detach();
        closing = keeper.close();
      }
      return closing;
    },
  };
}
