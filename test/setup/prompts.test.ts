import { PassThrough } from 'node:stream';
import { afterEach, expect, test, vi } from 'vitest';
import { personAtTerminal } from '../../src/cli/prompts.js';

afterEach(() => vi.restoreAllMocks());

function atTerminal() {
  const terminal = () => Object.assign(new PassThrough(), { isTTY: true, columns: 80, rows: 24, raw: false });
  const stdin = Object.assign(terminal(), { setRawMode: (raw) => Object.assign(stdin, { raw }) });
  vi.spyOn(process, 'stdin', 'get').mockReturnValue(stdin);
  vi.spyOn(process, 'stderr', 'get').mockReturnValue(terminal());
  return stdin;
}

test('a key is heard with no Enter, Ctrl-C is still a signal, and the terminal is put back', async () => {
  const stdin = atTerminal();
  const kill = vi.spyOn(process, 'kill').mockReturnValue(true);
  const pressed = vi.fn();
  const stop = personAtTerminal({}).onKey(pressed);
  stdin.write(' ');
  await vi.waitFor(() => expect(pressed).toHaveBeenCalledOnce());
  expect([stdin.raw, kill.mock.calls]).toEqual([true, []]);
  stdin.write('\x03');
  await vi.waitFor(() => expect(kill).toHaveBeenCalledWith(process.pid, 'SIGINT'));
  stop();
  expect(stdin.raw).toBe(false);
});

test('--yes does not answer a question that has no usual answer, and Enter alone says no to it', async () => {
  const stdin = atTerminal();
  const answer = personAtTerminal({ yes: true }).confirm({ flag: '--run-thrusters', text: 'May they turn?' });
  await vi.waitFor(() => expect(stdin.raw).toBe(true), 30_000);
  stdin.write('\r');
  expect(await answer).toBe(false);
});
