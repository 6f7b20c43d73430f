import { format } from 'node:util';
import { vi } from 'vitest';
import { runCommand } from '../../src/cli/program.js';

/**
 * Like `twinhelm` in cli.ts, but in this process, which has the simulator loaded and compiled already. That saves
 * up to two seconds a call. Use the real process for signals, the environment, the terminal and anything that stays open.
 */
export async function inProcess(args, { cwd = process.cwd() } = {}) {
  const output = { stdout: '', stderr: '' };
  const streams = { log: 'stdout', info: 'stdout', warn: 'stderr', error: 'stderr' };
  const spies = [
    ...Object.entries(streams).map(([level, stream]) =>
      vi.spyOn(console, level).mockImplementation((...parts) => (output[stream] += `${format(...parts)}\n`)),
    ),
    ...Object.keys(output).map((stream) =>
      vi.spyOn(process[stream], 'write').mockImplementation((text) => Boolean((output[stream] += text))),
    ),
  ];
  const before = process.cwd();
  try {
    process.chdir(cwd);
    await runCommand(args);
    return { status: process.exitCode ?? 0, ...output };
  } finally {
    process.exitCode = undefined;
    process.chdir(before);
    for (const spy of spies) spy.mockRestore();
  }
}
