// The built command follows a tag in a clip that the real ffmpeg decodes, judged at an emulated Uno's pins.
import { execFileSync } from 'node:child_process';
import { existsSync, readFileSync } from 'node:fs';
import { expect, vi } from 'vitest';
import { y4mClip } from '../../src/benchmarks/clips.js';
import { cameraProcessOf, childrenOf } from '../../src/benchmarks/processes.js';
import { UNOBENCH_NEEDS } from '../../src/benchmarks/unobench/index.js';
import { FOCAL_PX, scratchFile, WAIT } from '../camera/support.js';
import { testNeeding } from '../support/programs.js';
import { rigWith } from '../support/rigs.js';
import { drive, isStop, LEFT, onBench, RIGHT, steerUntil, widthUsOn } from './support.js';

const test = testNeeding(...UNOBENCH_NEEDS, 'mkfifo', 'ffmpeg');
const THRUST_ENDS_MS = 300;
// The board's own deadline for the next command.
const DEADLINE_MS = 160;

const isRunning = (pid) =>
  existsSync(`/proc/${pid}`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'));

test(
  "locks on to a tag in a clip, and stops when the camera's process is killed or stalled",
  { timeout: 180_000 },
  async () => {
    const drawings = [0, 1, 2, 3].map((noiseSeed) => ({
      noiseSeed,
      markers: [{ id: 1, xPx: 160, yPx: 120, sizePx: 24 }],
    }));
    const raw = scratchFile('clip.y4m', y4mClip(drawings));
    const source = `${raw}.avi`;
    execFileSync('ffmpeg', ['-v', 'error', '-i', raw, '-c:v', 'mjpeg', '-q:v', '2', source]);
    const rig = rigWith({ tracker: { type: 'camera', source }, 'thrusters.arming_s': 0 });
    const bench = await onBench();
    const run = drive(['--rig', scratchFile('rig.toml', rig.text), '--port', bench.port]);

    const approaching = ({ mode, marker, sensors }) =>
      mode === 'follow' &&
      marker &&
      sensors.camera.problem === null &&
      [LEFT, RIGHT].every((pin) => widthUsOn(bench, pin) > 1560);

    for (const [signal, reason] of [
      ['SIGKILL', /camera's process ended/],
      ['SIGSTOP', /camera's process has stalled/],
    ]) {
      const { marker } = await steerUntil(run, 'approaching the tag', { follow: true }, approaching);
      expect(marker.rangeM).toBeCloseTo((0.25 * FOCAL_PX) / 24, 0);
      const camera = cameraProcessOf(run.child.pid);
      const [ffmpeg] = childrenOf(camera);
      const from = run.statuses.length;
      // Taken before the signal, so that any delay in sending it counts against the craft.
      const signalMs = await bench.send('trace on');
      process.kill(camera, signal);
      await bench.wait(THRUST_ENDS_MS + 100);
      const endMs = await bench.send('trace off');

      for (const pin of [LEFT, RIGHT]) {
        const pulses = bench.pulsesOn(pin, signalMs, signalMs + THRUST_ENDS_MS);
        expect(pulses.at(-1)).toSatisfy(isStop);
      }
      const heardMs = bench.events
        .filter(({ kind, timeMs }) => kind === 'rx' && timeMs >= signalMs)
        .map(({ timeMs }) => timeMs);
      const gapsMs = [...heardMs, endMs].map((timeMs, index) => timeMs - (heardMs[index - 1] ?? signalMs));
      expect(Math.max(...gapsMs)).toBeLessThan(DEADLINE_MS);
      expect(run.statuses.slice(from).filter(({ armed }) => !armed)).toEqual([]);

      const told = ({ faults, sensors }) =>
        faults.includes('camera-late') && reason.test(sensors.camera.problem);
      await vi.waitFor(() => expect(run.statuses.slice(from).some(told)).toBe(true), WAIT);
      await run.until('seeing again', ({ sensors }) => sensors.camera.problem === null);
      expect([camera, ffmpeg].filter(isRunning)).toEqual([]);
    }

    const camera = cameraProcessOf(run.child.pid);
    const family = [camera, ...childrenOf(camera)];
    run.child.kill('SIGKILL');
    await vi.waitFor(() => expect(family.filter(isRunning)).toEqual([]), WAIT);
  },
);
