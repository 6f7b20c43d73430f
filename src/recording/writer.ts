import { open } from 'node:fs/promises';
import { dirname } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { codeOf } from '../errors.js';
import { explainDiskError } from './disk-error.js';
import { LogEncoder } from './encoder.js';
import { pruneLogs } from './folder.js';
import type { Entry, LogHeader } from './format.js';
import { createLogFile, type LogFile } from './log-file.js';
import type { LogPlace } from './place.js';

/** With the 0.2 s for which the control process gathers ticks, this leaves the card 0.4 s to take a chunk. */
const FLUSH_MS = 400;
/** Over a minute of compressed ticks at 200 Hz. */
const MAX_QUEUED_BYTES = 2 * 2 ** 20;
const STALLED_MS = 3000;
const RETRY_MS = 1000;
/** A disk that comes and goes is one trouble, with one warning. */
const RECOVERED_MS = 60_000;
/** A long run is split, so that the cap can remove its beginning, and its index stays small. */
const FILES_PER_CAP = 8;
const MAX_FILE_BYTES = 256 * 2 ** 20;

export interface WriterListener {
  opened(path: string): void;
  warn(text: string): void;
}

type Job =
  | { readonly kind: 'open' | 'close' }
  | { readonly kind: 'write'; bytes: Uint8Array; readonly isIndex?: boolean };

/**
 * Writes logs without ever making its caller wait. A full disk is treated as a stalled one: the same write is
 * tried until it succeeds, so the file stays valid, and ticks are dropped once the queue is full.
 */
export class LogWriter {
  private readonly jobs: Job[] = [];
  private readonly timer = setInterval(() => this.flush(), FLUSH_MS);
  private working: Promise<void> | null = null;
  private queuedBytes = 0;
  private header: LogHeader | null = null;
  private encoder: LogEncoder | null = null;
  private file: (LogFile & { sizeBytes: number; othersBytes: number }) | null = null;
  private troubleAtMs = -Infinity;
  private closing = false;

  /** `filesBefore` is how many files an earlier writer made in this run, which must not be overwritten. */
  constructor(
    private readonly place: LogPlace,
    private readonly listener: WriterListener,
    private filesBefore = 0,
  ) {}

  /** Ends the log in hand. The next entries go to a new file. */
  begin(header: LogHeader): void {
    this.endFile();
    this.header = header;
  }

  add(entries: readonly Entry[]): void {
    if (!this.header || this.queuedBytes > MAX_QUEUED_BYTES) return;
    const { place } = this;
    const fullBytes = 'dir' in place ? Math.min(place.capBytes / FILES_PER_CAP, MAX_FILE_BYTES) : Infinity;
    for (const entry of entries) {
      if (entry.topic === '/checkpoint' && (this.encoder?.sizeBytes ?? 0) > fullBytes) this.endFile();
      if (!this.encoder) {
        this.encoder = new LogEncoder(this.header);
        this.queue({ kind: 'open' });
      }
      this.encoder.add(entry);
    }
  }

  /** Resolves once all is on the disk or has failed. With a stalled disk that is never. */
  async close(): Promise<void> {
    clearInterval(this.timer);
    this.closing = true;
    this.endFile();
    this.header = null;
    await this.working;
    // It is still open if a write failed.
    await this.file?.close().catch(() => undefined);
  }

  private flush(): void {
    if (this.encoder?.waitingBytes) this.queue({ kind: 'write', bytes: this.encoder.take() });
  }

  private endFile(): void {
    if (!this.encoder) return;
    this.flush();
    this.queue({ kind: 'write', bytes: this.encoder.finish(), isIndex: true });
    this.queue({ kind: 'close' });
    this.encoder = null;
  }

  private queue(job: Job): void {
    // A full file's index is larger than the limit, and must not cost the next file its first ticks.
    if (job.kind === 'write' && !job.isIndex) this.queuedBytes += job.bytes.length;
    this.jobs.push(job);
    this.working ??= this.work();
  }

  private async work(): Promise<void> {
    for (let job = this.jobs[0]; job; job = this.jobs[0]) {
      const watch = setTimeout(
        () => this.trouble('the disk has stalled. Check the SD card or drive.'),
        STALLED_MS,
      );
      const failure = await this.attempt(job).then(() => null, explainDiskError);
      clearTimeout(watch);
      if (failure === null) {
        this.jobs.shift();
        continue;
      }
      this.trouble(failure);
      if (this.closing) break;
      await sleep(RETRY_MS);
    }
    this.working = null;
  }

  private async attempt(job: Job): Promise<void> {
    if (job.kind === 'open') return this.open();
    const { file, place } = this;
    if (!file) return;
    if (job.kind !== 'write') {
      this.file = null;
      return file.close();
    }
    const roomBytes = 'dir' in place ? place.capBytes - file.sizeBytes - job.bytes.length : Infinity;
    if (file.othersBytes > roomBytes)
      file.othersBytes = await pruneLogs(dirname(file.path), roomBytes, file.path);
    while (job.bytes.length > 0) {
      const { bytesWritten } = await file.handle.write(job.bytes);
      job.bytes = job.bytes.subarray(bytesWritten);
      file.sizeBytes += bytesWritten;
      if (!job.isIndex) this.queuedBytes -= bytesWritten;
    }
    // When the disk is behind, one sync after the backlog lets it catch up.
    if (this.jobs[1]?.kind !== 'write') await file.handle.datasync().catch(unlessPipe);
  }

  private async open(): Promise<void> {
    const file = await createLogFile(this.place, this.filesBefore === 0);
    const { path } = file;
    this.filesBefore++;
    this.file = { ...file, sizeBytes: 0, othersBytes: Infinity };
    this.listener.opened(path);
    // A power cut would otherwise lose the file's name. Not every system can do this.
    await syncFolder(dirname(path)).catch(() => undefined);
  }

  private trouble(cause: string): void {
    const nowMs = performance.now();
    if (nowMs - this.troubleAtMs > RECOVERED_MS) {
      const place = 'dir' in this.place ? `in ${this.place.dir}` : this.place.file;
      this.listener.warn(
        `The log ${place} cannot be written: ${cause} The craft keeps running, but the log may have a gap.`,
      );
    }
    this.troubleAtMs = nowMs;
  }
}

function unlessPipe(error: unknown): void {
  if (codeOf(error) !== 'EINVAL') throw error;
}

async function syncFolder(dir: string): Promise<void> {
  const folder = await open(dir, 'r');
  await folder.sync().finally(() => folder.close());
}
