import { Audience } from './audience.js';
import type { CockpitOptions } from './flags.js';
import { FRAME_EVERY_MS } from './messages.js';
import type { Player } from './player.js';
import { serveCockpit, type CockpitServer } from './server.js';

/** A replay has no control loop to protect, so it needs no second process. */
export async function serveReplay(options: CockpitOptions, player: Player): Promise<CockpitServer> {
  const audience = new Audience({
    request: (_seat, request) => player.obey(request),
    viewers: () => player.refresh(),
  });
  for (const update of player.introduction()) audience.show(update);
  const server = await serveCockpit(options, audience);
  let lastMs = performance.now();
  const timer = setInterval(() => {
    const nowMs = performance.now();
    for (const update of player.advance((nowMs - lastMs) / 1000)) audience.show(update);
    lastMs = nowMs;
  }, FRAME_EVERY_MS);
  return {
    ...server,
    close() {
      clearInterval(timer);
      server.close();
      player.close();
    },
  };
}
