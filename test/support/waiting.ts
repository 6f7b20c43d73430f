import { vi } from 'vitest';

/** Repeats a check on real devices or processes until it passes. The limit allows for a loaded machine. */
export const eventually = (check) => vi.waitFor(check, { timeout: 30_000, interval: 5 });
