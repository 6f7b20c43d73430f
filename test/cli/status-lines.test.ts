import { expect, onTestFinished, test } from 'vitest';
import { printChanges } from '../../src/cli/status-lines.js';
import { launchOnWorkbench } from '../../src/sim/launch.js';

function watch(options) {
  const run = launchOnWorkbench({ rig: 'boat', ...options });
  onTestFinished(() => run.close());
  const lines = [];
  printChanges(run.craft, (line) => lines.push(line));
  return { run, lines };
}

test('each refused press is printed once', () => {
  const { run, lines } = watch();
  const program = run.craft.addOperator('program');
  run.until('ready to arm', () => run.craft.telemetry().ready, { withinS: 8 });
  program.act({ kind: 'arm' });
  run.advance(0.1);
  for (let press = 0; press < 2; press++) {
    program.act({ kind: 'mode', mode: 'seek' });
    run.advance(0.5);
  }
  expect(lines.filter((line) => line.includes('no home'))).toEqual([
    expect.stringMatching(/^refused: /),
    expect.stringMatching(/^refused: /),
  ]);
});

test('arriving home does not say so twice in one sentence', () => {
  const { run, lines } = watch({ scenario: 'fence' });
  run.until('the craft to hold at home', () => run.craft.telemetry().mode === 'hold', { withinS: 120 });
  run.advance(0.2);
  const holding = lines.filter((line) => line.startsWith('hold: '));
  expect(holding[0]).toBe('hold: The craft is home.');
  expect(holding[1]).toMatch(/^hold: The craft is home\. Holding/);
});
