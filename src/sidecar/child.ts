// The process that serves the page and writes the log, so that neither can hold up the control loop.
import { getPriority, setPriority } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../errors.js';
import { LogWriter } from '../recording/writer.js';
import { PageConnections } from '../cockpit/page-connections.js';
import { cockpitLink, cockpitUrls } from '../cockpit/link.js';
import { serveCockpit } from '../cockpit/server.js';
import { ListStore } from './batch-lists.js';
import type { IpcMessageFromChild, StartMessage, IpcMessageToChild } from './ipc-messages.js';
import { VideoRelay } from './video-relay.js';

/** How long the disk is given to take the end of the log. */
const FINISH_MS = 2000;
/** A signal that was sent to both processes is the parent's to act on: its last ticks are still to come. */
const SIGNAL_GRACE_MS = 1500;
const NICER_BY = 5;
const NICEST = 19;

function sendToParent(message: IpcMessageFromChild): void {
  if (process.connected) process.send?.(message, undefined, undefined, () => undefined);
}

const pages = new PageConnections({
  request: (pageId, request) => sendToParent({ kind: 'request', pageId, request }),
  viewers: (count) => sendToParent({ kind: 'viewers', count }),
});
const video = new VideoRelay({
  watched: (watched) => sendToParent({ kind: 'video', watched }),
  taught: (taught) => sendToParent({ kind: 'taught', taught }),
  failed: (problem) => sendToParent({ kind: 'warning', text: `The cockpit has no video: ${problem}` }),
});
const lists = new ListStore();
let writer: LogWriter | null = null;
let finishing = false;

async function start({ cockpit, log, token, logFiles }: StartMessage): Promise<void> {
  const listener = {
    opened: (path: string) => sendToParent({ kind: 'recording', path }),
    warn: (text: string) => sendToParent({ kind: 'warning', text, failed: 'log' }),
  };
  if (log) writer = new LogWriter(log, listener, logFiles);
  if (!cockpit) return;
  try {
    const server = await serveCockpit(cockpit, pages, token, video.viewers);
    sendToParent({
      kind: 'listening',
      port: server.port,
      token: server.token,
      url: cockpitUrls(server)[0] ?? null,
      cockpitLink: cockpitLink(server, cockpit),
    });
  } catch (error) {
    sendToParent({
      kind: 'warning',
      text: `${messageOf(error)} The craft runs without it.`,
      failed: 'cockpit',
    });
  }
}

async function finish(): Promise<void> {
  if (finishing) return;
  finishing = true;
  pages.close();
  video.viewers.close();
  await Promise.race([writer?.close(), sleep(FINISH_MS)]);
  if (process.connected) process.disconnect();
  // An ordinary exit waits for a file call that is stuck.
  setImmediate(() => process.kill(process.pid, 'SIGKILL'));
}

process.on('message', (message: IpcMessageToChild) => {
  switch (message.kind) {
    case 'start':
      return void start(message);
    case 'log':
      return writer?.begin(message.header);
    case 'slice': {
      lists.add(message);
      return;
    }
    case 'batch': {
      const { updates, entries } = lists.unpack(message);
      for (const update of updates) pages.broadcast(update);
      return writer?.add(entries);
    }
    case 'save-colour': {
      video.save(message.request);
      return;
    }
    case 'close':
      return void finish();
  }
});
process.on('disconnect', () => void finish());
for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) {
  process.on(signal, () => setTimeout(() => void finish(), SIGNAL_GRACE_MS));
}
if (!process.connected) void finish();
setPriority(Math.min(getPriority() + NICER_BY, NICEST));
