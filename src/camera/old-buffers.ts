// A frame arrives in many buffers. One that is still in use while the detector works may leave V8's nursery, and
// V8 then lets 64 MB of those pile up before it frees them.

const MAX_PILED_BYTES = 4e6;

let liveBytes = 0;

const hasPiledUp = (): boolean => process.memoryUsage().arrayBuffers > liveBytes + MAX_PILED_BYTES;

/** Needs Node's `--expose-gc`. The slow, full collection runs only if quick ones have not been enough. */
export function freeOldBuffers(): void {
  const collect = globalThis.gc as (options?: { type: 'minor' }) => void;
  // V8 frees what one collection found while the program runs on, and the next one waits for that.
  for (let round = 0; round < 2; round++) if (hasPiledUp()) collect({ type: 'minor' });
  if (!hasPiledUp()) return;
  collect();
  collect({ type: 'minor' });
  liveBytes = process.memoryUsage().arrayBuffers;
}
