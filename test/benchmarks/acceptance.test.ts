import { execFile } from 'node:child_process';
import { expect, test } from 'vitest';
import { AlarmWatch } from '../../src/benchmarks/acceptance/alarms.js';
import { runTrial } from '../../src/benchmarks/acceptance/run.js';
import { tabulate } from '../../src/benchmarks/acceptance/table.js';
import { TRIALS } from '../../src/benchmarks/acceptance/trials.js';
import { packagePath } from '../../src/package.js';
import { launchOnWorkbench } from '../../src/sim/launch.js';

function report(...args) {
  const main = packagePath('dist/benchmarks/acceptance/main.js');
  return new Promise((resolve) => {
    const child = execFile(process.execPath, [main, '--workers', '1', ...args], (_error, stdout) =>
      resolve({ status: child.exitCode, stdout }),
    );
  });
}

/** Runs the chosen trials on one seed, in this process, where the simulator is already compiled. */
async function tableOf(isChosen) {
  const tables = [];
  for (const [index, trial] of TRIALS.entries()) {
    if (isChosen(trial)) tables.push(tabulate(trial, [await runTrial({ trial: index, seed: 1 })]));
  }
  return { passed: tables.every(({ passed }) => passed), text: tables.map(({ text }) => text).join('\n') };
}

test('arriving, following, the turret and the path meet every limit on each craft', async () => {
  const { passed, text } = await tableOf(({ part }) => ['arrive', 'follow', 'turret', 'path'].includes(part));
  expect(passed, text).toBe(true);
  expect(text.match(/ 1\/1 .* pass$/gm)).toHaveLength(48);
}, 180_000);

test('the plain laws are shown beside them, and run the boat into the marker', async () => {
  const { text } = await tableOf(({ part, craft }) => part === 'plain' && craft === 'boat');
  expect(text.match(/plain .* law, boat .*1 touched the marker/g)).toHaveLength(4);
});

test('one outdoor row can be run alone, on a chosen seed', async () => {
  const { status, stdout } = await report('--only', 'outdoors/reversals', '--seed', '7', '--per-seed');
  expect(status, stdout).toBe(stdout.includes('Every limit that was run is met') ? 0 : 1);
  expect(stdout.match(/^outdoors/gm)).toHaveLength(1);
  expect(stdout).toMatch(/^ +seed 7: reversals \d/m);
});

test('every outdoor row can be set out, and has a check for each limit', async () => {
  const trials = TRIALS.filter(({ outdoors }) => outdoors);
  expect(trials.length).toBeGreaterThan(0);
  for (const trial of trials) {
    const sim = launchOnWorkbench({ rig: trial.rig(), scenario: trial.scenario(1) });
    const names = sim.result().checks.map(({ name }) => name);
    expect(names).toEqual(expect.arrayContaining(['away', ...trial.limits.map(({ check }) => check)]));
    await sim.close();
  }
});

test('an outdoor row fails on its median, on one run that goes away, and on one false failsafe', () => {
  const limits = [{ check: 'error', label: 'error', median: 0.5, atMost: 0.7 }];
  const table = (value, first = {}) => {
    const run = { measurements: [{ name: 'error', value, unit: 'm' }], endedEarly: null, alarms: [] };
    const runs = Array.from({ length: 20 }, (_, index) => ({
      ...run,
      seed: index + 1,
      ...(index === 0 && first),
    }));
    return tabulate({ title: 'row', craft: 'boat', outdoors: true, limits }, runs);
  };
  expect(table(0.4).passed).toBe(true);
  expect(table(0.6).passed).toBe(false);
  expect(table(0.4, { endedEarly: 'went away' }).passed).toBe(false);
  expect(table(0.4, { alarms: [{ code: 'stuck', atS: 9 }] }).text).toMatch(/failsafes: 1 .*FAIL.*1 stuck/);
});

test('a failsafe is noted with its code', async () => {
  const sim = launchOnWorkbench({ rig: 'boat', scenario: 'arrive' });
  const [outdoors, indoors] = [true, false].map((failsafes) => new AlarmWatch(sim, failsafes));
  sim.until('under way', ({ speedMps }) => speedMps > 0.1, { withinS: 10 });
  expect(outdoors.alarms).toEqual([]);
  sim.faults.set('link-cut');
  sim.advance(1);
  expect(outdoors.alarms.map(({ code }) => code)).toContain('link');
  expect(outdoors.interrupted).toBe(true);
  expect(indoors.alarms).toEqual([]);
  await sim.close();
});
