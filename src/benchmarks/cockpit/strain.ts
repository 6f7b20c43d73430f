import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream, createWriteStream, mkdtempSync, readdirSync, rmSync, symlinkSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import { WebSocket } from 'ws';
import { loggedRig } from '../../recording/logged-rig.js';
import { openLog } from '../../recording/reader.js';
import { checkLog, type ReplayReport } from '../../recording/report.js';
import { startUnobench, type Unobench } from '../unobench/index.js';
import { DrivenRun } from '../driven-run.js';
import { childrenOf, residentMb } from '../processes.js';
import { watchForStalls } from './stalls.js';

const [LEFT_PIN, RIGHT_PIN] = [9, 10];
/** Well above the boat's stop pulse, and well below what the stick asks. */
const DRIVING_US = 1600;
const MAX_ARM_ATTEMPTS = 5;
const STEP_MS = 500;
const KILL_EVERY_MS = 10_000;

export interface Strain {
  /** The first of them never reads. */
  readonly pages: number;
  /** A stalled disk takes nothing until the drive is over. */
  readonly disk: 'healthy' | 'full' | 'stalled';
  readonly killsCockpit: boolean;
}

export interface StrainResult {
  readonly pulses: number;
  /** A missed deadline latches the stop pulse, so with none of these none was missed. */
  readonly stopPulses: number;
  readonly longestLoopMs: number;
  /** The longest that the machine itself kept the run waiting for a processor. */
  readonly longestStallMs: number;
  /** Resident, halfway through and at the end. */
  readonly controlMb: readonly number[];
  readonly cockpitMb: readonly number[];
  readonly kills: number;
  readonly diskWarnings: number;
  readonly logs: readonly ReplayReport[];
}

/** Opens pages, and opens again each that has closed, as a browser does. */
function refill(pages: (WebSocket | undefined)[], port: string): void {
  for (const [at, page] of pages.entries()) {
    if (page && page.readyState !== WebSocket.CLOSED) continue;
    const socket = new WebSocket(`ws://127.0.0.1:${port}/socket`).on('error', () => undefined);
    if (at === 0) socket.on('open', () => socket.pause());
    pages[at] = socket;
  }
}

function replayAll(dir: string): ReplayReport[] {
  return readdirSync(dir)
    .filter((name) => name.endsWith('.mcap'))
    .map((name) => openLog(join(dir, name)))
    .map((log) => checkLog(log, log.header && loggedRig(log.header).control));
}

/** Gives the time of the first driving pulse. A machine that stalls rightly disarms the craft, so it is armed again. */
async function getUnderWay(bench: Unobench, run: DrivenRun): Promise<number> {
  const lastPulses = () => [LEFT_PIN, RIGHT_PIN].map((pin) => bench.pulsesOn(pin, 0).at(-1));
  const driving = () => lastPulses().every((pulse) => pulse && pulse.widthUs > DRIVING_US + 50);
  for (let attempt = 0; attempt < MAX_ARM_ATTEMPTS; attempt++) {
    await run.arm();
    run.axis('leftY', -0.8);
    const { armed } = await run.until('under way', ({ armed }) => !armed || driving());
    if (armed) return Math.max(...lastPulses().map((pulse) => pulse?.timeMs ?? 0));
  }
  throw new Error(`twinhelm run kept disarming. It said:\n${run.stderr}`);
}

async function drive(bench: Unobench, run: DrivenRun, strain: Strain, durationS: number) {
  const pid = run.child.pid ?? NaN;
  const pages = Array.from<WebSocket | undefined>({ length: strain.pages });
  await run.until('serving its cockpit', () => run.stderr.includes('Cockpit: '));
  const port = /Cockpit: http:\S+:(\d+)/.exec(run.stderr)?.[1] ?? '';
  const fromMs = await getUnderWay(bench, run);
  const stalls = watchForStalls(pid);
  const firstStatus = run.statuses.length;
  const [controlMb, cockpitMb]: [number[], number[]] = [[], []];
  const steps = 2 * Math.ceil((durationS * 500) / STEP_MS);
  let kills = 0;
  try {
    for (let step = 1; step <= steps; step++) {
      refill(pages, port);
      run.axis('leftY', -0.8 - 0.1 * (step % 2));
      await sleep(STEP_MS);
      const [child] = childrenOf(pid);
      if (strain.killsCockpit && (step * STEP_MS) % KILL_EVERY_MS === 2 * STEP_MS && child) {
        kills++;
        process.kill(child, 'SIGKILL');
      } else if (step % (steps / 2) === 0) {
        controlMb.push(residentMb(pid));
        cockpitMb.push(child ? residentMb(child) : NaN);
      }
    }
  } finally {
    stalls.stop();
    for (const page of pages) page?.terminate();
  }
  const pulses = [LEFT_PIN, RIGHT_PIN].flatMap((pin) => bench.pulsesOn(pin, fromMs));
  return {
    pulses: pulses.length,
    stopPulses: pulses.filter(({ widthUs }) => widthUs < DRIVING_US).length,
    longestLoopMs: 1000 * Math.max(...run.statuses.slice(firstStatus).map(({ loopS }) => loopS)),
    longestStallMs: stalls.longestMs(),
    controlMb,
    cockpitMb,
    kills,
  };
}

/** Drives the real `twinhelm run` by gamepad on an emulated Uno, in real time, and judges it at the pins. */
export async function underStrain(strain: Strain, durationS: number): Promise<StrainResult> {
  const dir = mkdtempSync(join(tmpdir(), 'twinhelm-strain-'));
  const disk = join(dir, 'disk');
  if (strain.disk === 'full') symlinkSync('/dev/full', disk);
  // A pipe that nobody reads holds up its writer, as a bad card does.
  if (strain.disk === 'stalled') execFileSync('mkfifo', [disk]);
  const bench = await startUnobench();
  const record = strain.disk === 'healthy' ? join(dir, 'run.mcap') : disk;
  const run = new DrivenRun([
    '--rig',
    'boat',
    '--port',
    bench.port,
    '--cockpit-port',
    '0',
    '--record',
    record,
  ]);
  try {
    await bench.send('noise 3', 'blocks 1 158 104 30 30 1');
    const driven = await drive(bench, run, strain, durationS);
    const reader = strain.disk === 'stalled' ? createReadStream(disk) : null;
    const copied = reader && pipeline(reader, createWriteStream(join(dir, 'copy.mcap')));
    if (reader) await once(reader, 'data');
    run.child.kill();
    await Promise.all([run.exited, copied]);
    return {
      ...driven,
      diskWarnings: run.stderr.split('cannot be written').length - 1,
      logs: replayAll(dir),
    };
  } finally {
    await run.close();
    await bench.close();
    rmSync(dir, { recursive: true, force: true });
  }
}
