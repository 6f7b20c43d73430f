import { type ChildProcess, spawn } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setKeys } from '../../config/edit.js';
import { loadRig } from '../../config/rig.js';
import { packagePath } from '../../package.js';
import { type Unobench, type UnobenchOptions, fetchStockFirmata, startUnobench } from '../unobench/index.js';
import { DrivenRun } from '../driven-run.js';
import { inScratch } from './scratch.js';

// The programs that are compared, each on an emulated Uno of its own.

export const LEFT_PIN = 9;
export const QUICK_BOAT = setKeys(loadRig('boat').text, {
  'thrusters.pwm_hz': 400,
  'thrusters.slew_per_s': 100,
  // The bench's hull never moves, which is what being stuck looks like.
  'safety.stuck_s': 600,
  // Nobody touches the pad, for up to an hour.
  'safety.unattended_s': 86_400,
});

type Measure<T> = (bench: Unobench, pid: number) => Promise<T>;

async function onBench<T>(options: UnobenchOptions, use: (bench: Unobench) => Promise<T>): Promise<T> {
  const bench = await startUnobench(options);
  try {
    await bench.send('noise 3', 'blocks 1 158 104 30 30 1');
    return await use(bench);
  } finally {
    await bench.close();
  }
}

/** `twinhelm run` as users start it, with its log and cockpit, armed and holding a heading. */
export const withTwinhelm = <T>(
  measure: (bench: Unobench, pid: number, run: DrivenRun) => Promise<T>,
  rig = QUICK_BOAT,
): Promise<T> =>
  onBench({}, (bench) =>
    inScratch(async (dir) => {
      writeFileSync(join(dir, 'rig.toml'), rig);
      const run = new DrivenRun([
        '--rig',
        join(dir, 'rig.toml'),
        '--port',
        bench.port,
        '--cockpit-port',
        '0',
      ]);
      try {
        await run.arm();
        run.press('y');
        await run.until('stabilized', ({ mode }) => mode === 'stabilized');
        const result = await measure(bench, run.child.pid ?? 0, run);
        await run.until('still stabilized', ({ mode }) => mode === 'stabilized');
        return result;
      } finally {
        await run.close();
      }
    }),
  );

const withProgram = <T>(
  name: string,
  flags: string[],
  options: UnobenchOptions,
  measure: Measure<T>,
): Promise<T> =>
  onBench(options, async (bench) => {
    const script = packagePath(`dist/benchmarks/bench/programs/${name}.js`);
    const child: ChildProcess = spawn(process.execPath, [script, bench.port, ...flags], { stdio: 'inherit' });
    try {
      await bench.nextPulse(({ pin }) => pin === LEFT_PIN);
      await bench.wait(1000);
      return await measure(bench, child.pid ?? 0);
    } finally {
      child.kill();
    }
  });

export const withStock = <T>(measure: Measure<T>): Promise<T> =>
  withProgram('stock', [], { hex: fetchStockFirmata() }, measure);

/** Through serialport's own stream, or through the port that twinhelm uses. */
export const withBareLoop = <T>(port: 'stream' | 'direct', measure: Measure<T>): Promise<T> =>
  withProgram('bare-loop', [port], {}, measure);
