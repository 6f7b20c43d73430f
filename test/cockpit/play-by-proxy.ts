import { expect } from 'vitest';
import { play } from './play.js';

/** A page whose connection can go bad, and a second viewer with a good one that sees what really happens. */
export async function playByProxy(screen, args = []) {
  const game = await play(screen, args, { proxied: true });
  const { page, pointer, watcher, shows, world, setUp, armIfDisarmed } = game;
  await shows('#driver', 'Demo');
  return {
    ...game,
    /** Leaves the stick held ahead. */
    drive: () =>
      setUp(async () => {
        await pointer.release();
        await armIfDisarmed(() => pointer.press('#arm'), pointer.release);
        await pointer.press('#drive-stick');
        await pointer.moveBy(0, -35);
        await shows('#driver', 'You are driving');
        await world(({ leftN, rightN }) => expect(leftN + rightN).toBeGreaterThan(1));
      }),
    /** Checks every frame for longer than a hold to arm takes. */
    async always(check) {
      const untilS = watcher.frame.telemetry.timeS + 1.5;
      while (watcher.frame.telemetry.timeS < untilS) {
        check(watcher.frame);
        await new Promise((resolve) => watcher.socket.once('message', resolve));
      }
    },
    async claimsNothing() {
      await shows('#mode', 'unknown');
      const said = await page.evaluate(() => document.body.innerText);
      expect(said).not.toMatch(/You are driving|^Armed$|Locked [\d.]+ m/m);
      expect(await page.locator('#modes [aria-pressed="true"], .chip[data-tone="good"]').count()).toBe(0);
    },
  };
}

export const isDisarmed = ({ telemetry }) => expect(telemetry.armed).toBe(false);
