import { fstatSync } from 'node:fs';
import { createServer, type Server } from 'node:net';

// Node has no file lock, and a lock file would outlive a power cut. A name in Linux's abstract socket namespace
// has one owner at a time, whatever the user, and the kernel frees it when that process ends. Nothing connects to it.

export type Unlock = () => void;

/** Claims an open file under all of its names. Null if a run is writing it. Other systems than Linux have no lock. */
export function lockFile(fd: number): Unlock | null {
  const stats = fstatSync(fd, { bigint: true });
  if (process.platform !== 'linux' || !stats.isFile()) return () => undefined;
  const server = listenAt(`\0twinhelm-log-${stats.dev}-${stats.ino}`);
  if (server) return () => void server.close();
  // A sandbox that forbids such sockets must not end the recording. It refuses a name that nobody has, too.
  const trial = listenAt(`\0twinhelm-trial-${crypto.randomUUID()}`);
  trial?.close();
  return trial ? null : () => undefined;
}

function listenAt(path: string): Server | null {
  const server = createServer((socket) => socket.destroy()).unref();
  // The name is bound at once. Only the news of a failure comes later.
  server.on('error', () => undefined).listen({ path, exclusive: true });
  return server.listening ? server : null;
}
