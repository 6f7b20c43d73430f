import { printable } from './printable.js';

/** A problem that the user can fix. Its message names the cause and the fix, and needs no stack trace. */
export class UserError extends Error {
  override readonly name: string = 'UserError';
  /** 1 for a failed run or check, 2 for a wrong call or file. */
  readonly exitStatus: 1 | 2;

  constructor(message: string, exitStatus: 1 | 2 = 2) {
    // It may quote a file or a device, and a user's program may print it.
    super(printable(message));
    this.exitStatus = exitStatus;
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** The system's code for a failed call, such as ENOENT. */
export const codeOf = (error: unknown): string | undefined =>
  error instanceof Error && 'code' in error && typeof error.code === 'string' ? error.code : undefined;
