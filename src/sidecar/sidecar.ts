import { resolve } from 'node:path';
import { messageOf } from '../errors.js';
import { packagePath } from '../package.js';
import type { LogPlace } from '../recording/place.js';
import { checkReplaceable } from '../recording/replaceable.js';
import type { CraftRuntime, Outputs, Tick } from '../runtime/types.js';
import { type ChildSpec, ChildSupervisor } from '../child-supervisor.js';
import type { IpcMessageFromChild, IpcMessageToChild } from './ipc-messages.js';
import { Outbox } from './batch-lists.js';
import { Latest } from './latest.js';
import { CraftFeed } from './craft-feed.js';
import type { CockpitOptions } from '../cockpit/options.js';
import { FRAME_EVERY_MS } from '../cockpit/messages.js';
import type { Simulator } from '../cockpit/simulator.js';
import { writePreview } from './preview-pipe.js';
import type { VideoFeedListener } from './video-feed.js';

// This side runs in the control process. It must load no server, no MCAP and no page, and never wait.

/** With no page open there are only ticks to send, and fewer, larger messages cost less. */
const UNWATCHED_EVERY_MS = 200;

/** The slices of several of the longest routes. Beyond this, ticks are dropped as they are for a slow child. */
const MAX_BACKLOG = 400;

const CHILD: ChildSpec<IpcMessageToChild> = {
  script: packagePath('dist/sidecar/child.js'),
  // Its heap stays small, at the price of more collections.
  nodeFlags: ['--optimize-for-size'],
  hasPipe: true,
  // Messages and log entries: 20 s of a real craft, for a slow start on a Pi.
  maxUnsent: 5000,
  sizeOf: (message) => 1 + (message.kind === 'batch' ? message.entries.length : 0),
  closeMessage: { kind: 'close' },
  // Longer than a start and the child's own wait for the disk.
  closeWithinMs: 8000,
};

export interface SidecarOptions {
  /** Null serves no page. */
  readonly cockpit: CockpitOptions | null;
  /** Null keeps no log. */
  readonly log: LogPlace | null;
  /** Given the cockpit's address, the log's name and any warning, to show to the user. */
  readonly say: (text: string) => void;
}

export interface Sidecar extends Outputs {
  /** The craft's tick sink. */
  readonly onTick: (tick: Tick) => void;
  /** Call before the craft's first tick. A craft that was attached before must be closed; its log is ended. */
  attach(craft: CraftRuntime, simulator?: Simulator): void;
  /** The child's process id, while there is one. */
  pid(): number | undefined;
  /** Call after the craft has closed. Finishes the log, but does not wait long for a stalled disk. */
  close(): Promise<void>;
}

/** Starts the child process that serves the cockpit and writes the log, and starts another if it dies. */
export function startSidecar({ cockpit, log, say }: SidecarOptions): Sidecar {
  if (log && 'file' in log) checkReplaceable(log.file);
  let feed: CraftFeed | null = null;
  let listening: { port: number; token: string | null } | null = null;
  let logFiles = 0;
  let viewers = 0;
  let videoWatched = false;
  let timer: NodeJS.Timeout | undefined;
  let closing: Promise<void> | undefined;
  const found = { cockpit: new Latest<string | null>(), log: new Latest<string | null>() };
  if (!cockpit) found.cockpit.set(null);
  if (!log) found.log.set(null);

  const supervisor = new ChildSupervisor<IpcMessageToChild, IpcMessageFromChild>(CHILD, {
    started() {
      // The same port and token as before, so that open pages find their way back.
      const where = cockpit && { ...cockpit, port: listening?.port ?? cockpit.port };
      supervisor.send({ kind: 'start', cockpit: where, log, token: listening?.token ?? null, logFiles });
      outbox.reset();
      feed?.dropEntries();
      sendInitialState();
    },
    message: receive,
    died(cause) {
      giveUp('cockpit');
      giveUp('log');
      viewers = 0;
      watchVideo(false);
      feed?.operators.leaveAll('The cockpit stopped.');
      warn(
        `The process for the cockpit and the log ended: ${cause}. The craft runs on while another is started.`,
      );
    },
  });

  const outbox = new Outbox((message) => supervisor.send(message));

  const videoListener: VideoFeedListener = {
    preview: (preview) => supervisor.pipe && writePreview(supervisor.pipe, preview),
    save: (request) => supervisor.send({ kind: 'save-colour', request }),
    taught(taught) {
      if (taught.colour) say(taught.text);
      feed?.answerTap(taught);
    },
  };

  function giveUp(output: keyof typeof found): void {
    if (output === 'cockpit' ? !listening : logFiles === 0) found[output].set(null);
  }

  function watchVideo(watched: boolean): void {
    videoWatched = watched;
    feed?.video.setWatched(watched);
  }

  function warn(text: string): void {
    say(text);
    feed?.warn(text);
  }

  function sendInitialState(): void {
    if (!feed) return;
    outbox.send({ kind: 'log', header: feed.header });
    outbox.send({ kind: 'batch', updates: feed.initialUpdates(), entries: [] });
  }

  function receive(message: IpcMessageFromChild): void {
    switch (message.kind) {
      case 'listening':
        if (!listening) say(message.cockpitLink);
        listening = message;
        found.cockpit.set(message.url);
        return;
      case 'recording':
        logFiles++;
        found.log.set(resolve(message.path));
        say(`Log: ${message.path}`);
        return;
      case 'warning':
        if (message.failed) giveUp(message.failed);
        warn(message.text);
        return;
      case 'viewers':
        viewers = message.count;
        return;
      case 'video': {
        watchVideo(message.watched);
        return;
      }
      case 'taught': {
        videoListener.taught(message.taught);
        return;
      }
      case 'request':
        if (!closing)
          feed?.handle(message.pageId, message.request).catch((error: unknown) => warn(messageOf(error)));
    }
  }

  function flush(): void {
    if (!feed) return;
    if (!supervisor.hasRoom() || outbox.backlog > MAX_BACKLOG) {
      feed.dropEntries();
      return;
    }
    const updates = feed.takeUpdates(viewers > 0);
    const entries = feed.takeEntries();
    if (updates.length + entries.length > 0) outbox.send({ kind: 'batch', updates, entries });
  }

  function flushAll(): void {
    flush();
    outbox.drain();
  }

  function keepFlushing(): void {
    timer = setTimeout(keepFlushing, viewers > 0 ? FRAME_EVERY_MS : UNWATCHED_EVERY_MS);
    flush();
  }

  function detach(): void {
    flushAll();
    feed?.operators.leaveAll('The cockpit stopped.');
    feed?.video.setWatched(false);
    feed = null;
  }

  const wanted = cockpit !== null || log !== null;
  if (wanted) {
    supervisor.start();
    keepFlushing();
    // The ticks before a crash are the ones that will be wanted.
    process.on('exit', flushAll);
  }
  return {
    onTick: (tick) => feed?.onTick(tick),
    attach(craft, simulator) {
      if (!wanted) return;
      detach();
      feed = new CraftFeed(craft, simulator, log !== null, videoListener);
      sendInitialState();
      if (videoWatched) watchVideo(true);
    },
    cockpitUrl: () => found.cockpit.value,
    logPath: () => found.log.value,
    pid: () => supervisor.pid,
    close() {
      if (!closing) {
        clearTimeout(timer);
        process.off('exit', flushAll);
        detach();
        closing = supervisor.close().then(() => {
          giveUp('cockpit');
          giveUp('log');
        });
      }
      return closing;
    },
  };
}
