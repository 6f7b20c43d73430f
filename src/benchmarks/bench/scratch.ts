import { mkdtempSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export async function inScratch<T>(use: (dir: string) => Promise<T>): Promise<T> {
  const dir = mkdtempSync(join(tmpdir(), 'twinhelm-bench-'));
  try {
    return await use(dir);
  } finally {
    // A log's process may outlive its parent by a moment.
    rmSync(dir, { recursive: true, maxRetries: 5 });
  }
}
