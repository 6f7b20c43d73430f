import { spawn } from 'node:child_process';
import { createInterface } from 'node:readline';
import { buildUnobench } from '../unobench/index.js';
import type { StartEmulator } from './emulator.js';

const CYCLES_PER_US = 16;

export const onUnobench: StartEmulator = (hexPath, listener) => {
  const child = spawn(buildUnobench(), [hexPath, '--lockstep'], { stdio: ['pipe', 'pipe', 'inherit'] });
  child.stdin.on('error', () => undefined); // If it has died, `settle` says so.
  let script = ['trace on'];
  let overruns = 0;
  let failure: Error | null = null;
  let onSettled = (): void => undefined;

  function fail(why: string): void {
    failure ??= new Error(`unobench stopped: ${why}`);
    onSettled();
  }

  child.once('close', (status) => fail(`its exit status was ${status}`));
  createInterface({ input: child.stdout }).on('line', (line) => {
    const [kind, timeMs, first = '', second] = line.split(' ');
    if (kind === 'pulse') listener.pulse(Number(first), Number(second), Number(timeMs) * 1e3);
    else if (kind === 'level') listener.level?.(Number(first));
    else if (kind === 'tx') listener.bytes(Buffer.from(first, 'hex'));
    else if (kind === 'stats') overruns = Number(/overrun=(\d+)/.exec(line)?.[1]);
    else if (kind === 'mark') onSettled();
    else if (kind === 'error') fail(line);
  });

  function settle(): Promise<void> {
    child.stdin.write([...script, 'mark settled\n'].join('\n'));
    script = [];
    return new Promise((resolve, reject) => {
      onSettled = () => (failure ? reject(failure) : resolve());
      if (failure) onSettled();
    });
  }

  return {
    send: (bytes) => script.push(`send ${Buffer.from(bytes).toString('hex')}`),
    run: (durationUs) => script.push(`run ${Math.round(durationUs * CYCLES_PER_US)}`),
    settle,
    async overruns() {
      script.push('stats');
      await settle();
      return overruns;
    },
    close: () => child.stdin.end(),
  };
};
