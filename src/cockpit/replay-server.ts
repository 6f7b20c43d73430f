import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf, UserError } from '../errors.js';
import { PageConnections } from './page-connections.js';
import type { CockpitOptions } from './options.js';
import { FRAME_EVERY_MS } from './messages.js';
import type { Player } from './player.js';
import { serveCockpit, type CockpitServer } from './server.js';

export interface ReplayServer extends CockpitServer {
  /** Settles when the server closes. It rejects if the log could no longer be read. */
  readonly ended: Promise<void>;
}

/** A replay has no control loop to protect, so it needs no second process. */
export async function serveReplay(options: CockpitOptions, player: Player): Promise<ReplayServer> {
  const pages = new PageConnections({
    request: (_pageId, request) => player.handle(request),
    viewers: () => player.refresh(),
  });
  for (const update of player.initialUpdates()) pages.broadcast(update);
  // A long log's events come to megabytes, and frames must not queue behind them on the socket.
  const server = await serveCockpit({ ...options, replayEvents: JSON.stringify(player.events) }, pages);
  let open = true;

  async function play(): Promise<void> {
    try {
      for (let lastMs = performance.now(); open;) {
        const nowMs = performance.now();
        for (const update of player.advance((nowMs - lastMs) / 1000)) pages.broadcast(update);
        lastMs = nowMs;
        await sleep(FRAME_EVERY_MS);
      }
    } catch (error) {
      throw new UserError(`The log can no longer be read (${messageOf(error)}). Start the replay again.`, 1);
    } finally {
      server.close();
      player.close();
    }
  }

  return { ...server, ended: play(), close: () => (open = false) };
}
