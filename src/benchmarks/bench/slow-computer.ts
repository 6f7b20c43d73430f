import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { Worker } from 'node:worker_threads';
import { loadRig } from '../../config/rig.js';
import { rms } from '../../control/math/statistics.js';
import { boardMessageParser, hostMessageParser } from '../../hardware/wire/index.js';
import { packagePath } from '../../package.js';
import type { Telemetry } from '../../runtime/types.js';
import { DrivenRun } from '../driven-run.js';
import { startUnobench, type Unobench } from '../unobench/index.js';
import { Pond } from './pond.js';
import type { ThrottleOrder } from './programs/throttle.js';
import type { BenchRow } from './report.js';

const SLOW_SHARE = 0.1;
// On a busy machine the throttle wakes late, and the process gets more than its share.
const MAX_SHARE = 0.105;
const BASELINE_S = 20;
const UPDATE_MS = 15;
const PRESS_EVERY_MS = 1000;
const START_WITHIN_MS = 90_000;
// As in the `follow` scenario.
const SETTLED_MS = 15_000;

/** The result lets go of the process, and gives the share of the time in which it could run. */
function throttle(pid: number, share: number): () => Promise<number> {
  if (share === 1) return () => Promise.resolve(1);
  const order: ThrottleOrder = { pid, share, done: new Int32Array(new SharedArrayBuffer(4)) };
  const worker = new Worker(packagePath('dist/benchmarks/bench/programs/throttle.js'), { workerData: order });
  const result = once(worker, 'message') as Promise<[number]>;
  return async () => {
    Atomics.store(order.done, 0, 1);
    return (await result)[0];
  };
}

/** From the board's own wires. Each trip changes the key in its status. */
function deadlines(events: Unobench['events']) {
  const trippedKeys = new Set<number>();
  const seen = { nowMs: 0, commandMs: Infinity, longestGapMs: 0, commands: 0 };
  const fromBoard = boardMessageParser((message) => {
    if (message.kind === 'status' && message.trip === 'deadline') trippedKeys.add(message.armKey);
  });
  const fromHost = hostMessageParser(({ kind }) => {
    if (kind !== 'command') return;
    seen.longestGapMs = Math.max(seen.longestGapMs, seen.nowMs - seen.commandMs);
    seen.commandMs = seen.nowMs;
    seen.commands++;
  });
  for (const { kind, text, timeMs } of events) {
    seen.nowMs = timeMs;
    if (kind === 'tx') fromBoard.push(Buffer.from(text, 'hex'));
    if (kind === 'rx') fromHost.push(Buffer.from(text, 'hex'));
  }
  return { missed: trippedKeys.size, longestGapMs: seen.longestGapMs, commands: seen.commands };
}

/** The operator shows that they are still there, and starts again after a stop so that the count goes on. */
function operate(run: DrivenRun, turn: number): void {
  const { armed, mode } = run.statuses.at(-1) ?? {};
  run.axis('leftX', 0);
  run.axis('leftY', 0);
  run.axis('rightX', (turn % 2) / 100);
  if (mode !== 'follow') run.press(armed ? 'a' : 'start');
}

async function follow(bench: Unobench, run: DrivenRun, seconds: number) {
  const rig = loadRig('boat');
  const pond = new Pond(bench, rig);
  let nowMs = await bench.send('noise 3');
  let turn = 0;
  async function pass(): Promise<void> {
    await sleep(UPDATE_MS);
    nowMs = await pond.update();
    if (nowMs / PRESS_EVERY_MS > turn) operate(run, (turn = Math.ceil(nowMs / PRESS_EVERY_MS)));
  }
  async function until(holds: (status: Telemetry) => boolean): Promise<void> {
    for (let last = run.statuses.at(-1); !last || !holds(last); last = run.statuses.at(-1)) {
      if (nowMs > START_WITHIN_MS)
        throw new Error(`The boat did not start to follow. It said:\n${run.stderr}`);
      await pass();
    }
  }

  await until(({ ready, armed }) => ready || armed);
  const tracedMs = await bench.send('trace on');
  await until(({ mode }) => mode === 'follow');
  pond.world.castOff();
  const [fromMs, wallMs, firstStatus] = [nowMs, performance.now(), run.statuses.length - 1];
  const standoffs: number[] = [];
  while (nowMs < fromMs + seconds * 1e3) {
    await pass();
    const rangeM = pond.world.truth().rangeM ?? NaN;
    if (nowMs - fromMs > SETTLED_MS) standoffs.push(rangeM / rig.control.follow.standoffM);
  }
  await bench.send('trace off');
  const emulatorPace = (nowMs - fromMs) / (performance.now() - wallMs);

  const statuses = run.statuses.slice(firstStatus);
  const stop = statuses.find(({ mode }) => mode !== 'follow');
  const { missed, longestGapMs, commands } = deadlines(bench.events);
  return {
    missed,
    longestGapMs,
    emulatorPace,
    commandHz: (1e3 * commands) / (nowMs - tracedMs),
    stop: stop && `after ${(stop.timeS - (statuses[0]?.timeS ?? NaN)).toFixed(0)} s: ${stop.reason}`,
    loopHz: statuses.at(-1)?.loopHz,
    warnings: run.stderr.match(/cannot keep up/g)?.length ?? 0,
    rangeError: standoffs.length > 0 ? rms(standoffs, 1) : null,
  };
}

/** `twinhelm run` as users start it, with its log and cockpit. It is slowed from its very start. */
async function followWith(share: number, seconds: number) {
  const bench = await startUnobench();
  const run = new DrivenRun(['--rig', 'boat', '--port', bench.port, '--cockpit-port', '0']);
  const release = throttle(run.child.pid ?? NaN, share);
  try {
    return { ...(await follow(bench, run, seconds)), seconds, share: await release() };
  } finally {
    await release();
    await run.close();
    await bench.close();
  }
}

export async function slowComputer(seconds: number): Promise<BenchRow[]> {
  const usual = await followWith(1, Math.min(seconds, BASELINE_S));
  const slow = await followWith(SLOW_SHARE, seconds);
  const row = (what: string, say: (result: typeof slow) => string): BenchRow => ({
    what,
    baseline: say(usual),
    ours: say(slow),
    target: null,
  });
  return [
    {
      ...row(
        `Missed deadlines, at full speed and running ${(100 * slow.share).toFixed(1)}% of the time`,
        ({ missed, seconds, stop }) =>
          `${missed} in ${seconds} s${stop ? `; it stopped following ${stop}` : ''}`,
      ),
      target: { text: 'none', met: slow.missed === 0 && slow.stop === undefined && slow.share < MAX_SHARE },
    },
    row('Longest gap between commands', ({ longestGapMs }) => `${longestGapMs.toFixed(0)} ms`),
    row(
      'Loop rate at the end',
      ({ loopHz, commandHz, warnings }) =>
        `${loopHz} Hz; ${commandHz.toFixed(0)} commands a second in all; warnings: ${warnings}`,
    ),
    row('Range RMS error after 15 s', ({ rangeError }) =>
      rangeError === null ? 'too short a run' : `${(100 * rangeError).toFixed(1)}% of the standoff`,
    ),
    // Below 100% the machine was busy, and the hull moved slower than the controller's clock.
    row('Pace of the emulated Uno', ({ emulatorPace }) => `${(100 * emulatorPace).toFixed(0)}% of real time`),
  ];
}
