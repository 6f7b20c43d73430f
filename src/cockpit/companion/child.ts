// The process that serves the page and writes the log, so that neither can hold up the control loop.
import { getPriority, setPriority } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../errors.js';
import { LogWriter } from '../../recording/writer.js';
import { Audience } from '../audience.js';
import { invitation } from '../invitation.js';
import { serveCockpit } from '../server.js';
import type { FromChild, Start, ToChild } from './letters.js';

/** How long the disk is given to take the end of the log. */
const FINISH_MS = 2000;
/** A signal that was sent to both processes is the parent's to act on: its last ticks are still to come. */
const SIGNAL_GRACE_MS = 1500;
const NICER_BY = 5;
const NICEST = 19;

function tell(letter: FromChild): void {
  if (process.connected) process.send?.(letter, undefined, undefined, () => undefined);
}

const audience = new Audience({
  request: (seat, request) => tell({ kind: 'request', seat, request }),
  viewers: (count) => tell({ kind: 'viewers', count }),
});
let writer: LogWriter | null = null;
let finishing = false;

async function start({ cockpit, log, token, logFiles }: Start): Promise<void> {
  const listener = {
    opened: (path: string) => tell({ kind: 'recording', path }),
    warn: (text: string) => tell({ kind: 'warning', text }),
  };
  if (log) writer = new LogWriter(log, listener, logFiles);
  if (!cockpit) return;
  try {
    const server = await serveCockpit(cockpit, audience, token);
    tell({
      kind: 'listening',
      port: server.port,
      token: server.token,
      invitation: invitation(server, cockpit),
    });
  } catch (error) {
    tell({ kind: 'warning', text: `${messageOf(error)} The craft runs without it.` });
  }
}

async function finish(): Promise<void> {
  if (finishing) return;
  finishing = true;
  audience.close();
  await Promise.race([writer?.close(), sleep(FINISH_MS)]);
  if (process.connected) process.disconnect();
  // An ordinary exit waits for a file call that is stuck.
  setImmediate(() => process.kill(process.pid, 'SIGKILL'));
}

process.on('message', (letter: ToChild) => {
  switch (letter.kind) {
    case 'start':
      return void start(letter);
    case 'log':
      return writer?.begin(letter.header);
    case 'news':
      for (const update of letter.updates) audience.show(update);
      return writer?.add(letter.entries);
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
