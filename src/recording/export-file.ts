import { closeSync, openSync, writeFileSync } from 'node:fs';
import { UserError } from '../errors.js';
import { explainDiskError } from './disk-error.js';
import { holdsOtherData } from './replaceable.js';

const LINES_PER_WRITE = 500;

export interface ExportKind {
  /** Its flag, and the usual ending of its name. */
  readonly name: string;
  readonly startBytes: number;
  /** Whether a file's first `startBytes` are those of an earlier export. */
  readonly isOurs: (start: Buffer) => boolean;
}

export interface ExportFile {
  writeLine(line: string): void;
  close(): void;
}

/** A text file that is written as it grows. It replaces an earlier export of its kind, and no other file. */
export function createExportFile(path: string, { name, startBytes, isOurs }: ExportKind): ExportFile {
  const attempt = <Result>(exitStatus: 1 | 2, work: () => Result): Result => {
    try {
      return work();
    } catch (error) {
      throw new UserError(`${path} cannot be written: ${explainDiskError(error)}`, exitStatus);
    }
  };
  if (/\.mcap$/i.test(path) || holdsOtherData(path, startBytes, isOurs)) {
    throw new UserError(
      `--${name} ${path} would overwrite a log or some other file, and only an earlier export may be ` +
        `replaced. Give a new name that ends in .${name}.`,
    );
  }
  const fd = attempt(2, () => openSync(path, 'w'));
  const lines: string[] = [];
  const flush = () => attempt(1, () => writeFileSync(fd, lines.splice(0).join('')));
  return {
    writeLine(line) {
      if (lines.push(`${line}\n`) >= LINES_PER_WRITE) flush();
    },
    close() {
      flush();
      closeSync(fd);
    },
  };
}
