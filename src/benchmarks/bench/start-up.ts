// The processor time that `twinhelm run` takes to reach the board.
import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { realpathSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { childrenOf, cpuS, endedChildrenCpuS, hasOpen } from '../processes.js';
import { startUnobench } from '../unobench/index.js';
import { OUR_CLI, releasedCli } from './release.js';
import { type BenchRow, percentile } from './report.js';
import { inScratch } from './scratch.js';

const STARTS = 9;
const MAX_SHARE = 0.5;

async function startCpuS(cli: string, port: string, dir: string): Promise<number> {
  const devices = ['--port', port, '--joystick', join(dir, 'no-pad')];
  const command = [cli, 'run', '--rig', 'boat', ...devices, '--cockpit-port', '0', '--log-dir', dir];
  const child = spawn(process.execPath, command, { stdio: 'ignore' });
  const exited = once(child, 'exit');
  const pid = child.pid ?? 0;
  const device = realpathSync(port);
  while (!hasOpen(pid, device)) {
    if (child.exitCode !== null) throw new Error(`${cli} ended before it had opened the port.`);
    await sleep(1);
  }
  const usedS = [pid, ...childrenOf(pid)].reduce((sum, each) => sum + cpuS(each), 0);
  child.kill();
  await exited;
  return usedS;
}

/** A mean, since the kernel counts the time of ended processes in hundredths of a second. */
function bareNodeCpuS(): number {
  const fromS = endedChildrenCpuS();
  for (let start = 0; start < STARTS; start++) spawnSync(process.execPath, ['-e', '0']);
  return (endedChildrenCpuS() - fromS) / STARTS;
}

export const startUp = (): Promise<BenchRow[]> =>
  inScratch(async (dir) => {
    const oldCli = releasedCli();
    const bareS = bareNodeCpuS();
    const timesS = { old: [] as number[], ours: [] as number[] };
    const bench = await startUnobench();
    try {
      for (let start = 0; start < STARTS; start++) {
        timesS.old.push(await startCpuS(oldCli, bench.port, dir));
        timesS.ours.push(await startCpuS(OUR_CLI, bench.port, dir));
      }
    } finally {
      await bench.close();
    }
    const [oldS, oursS] = [percentile(timesS.old, 0.5), percentile(timesS.ours, 0.5)];
    const text = (usedS: number) =>
      `${(1e3 * usedS).toFixed(0)} ms, ${(usedS / bareS).toFixed(1)} times that`;
    return [
      {
        what: `CPU from start to an open port, median of ${STARTS}`,
        baseline: `\`node -e 0\`: ${(1e3 * bareS).toFixed(0)} ms. Release 0.1.0: ${text(oldS)}`,
        ours: `${text(oursS)}, ${(oursS / oldS).toFixed(2)} of 0.1.0's`,
        target: { text: "half of 0.1.0's", met: oursS <= MAX_SHARE * oldS },
      },
    ];
  });
