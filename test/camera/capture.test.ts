// Scripts stand in for the cameras. Their messages are those in the source of rpicam-apps and ffmpeg.
import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { drawFrame, y4mClip, y4mFrame, y4mHeader } from '../../src/benchmarks/clips.js';
import { capture } from '../../src/camera/capture.js';
import { monotonicS } from '../../src/camera/source.js';
import { scratchDir } from '../support/cli.js';
import { findProgram, testNeeding } from '../support/programs.js';
import { cameraWith, feedUntil, makePipe, scratchFile, setPath, standIn, WAIT, writerTo } from './support.js';

const SMALL = { widthPx: 128, heightPx: 64 };
const NOISY = Array.from({ length: 4 }, (_, noiseSeed) => ({ ...SMALL, noiseSeed }));
const noisyFrame = (index) => y4mFrame(NOISY[index % NOISY.length]);
const withFifo = testNeeding('mkfifo');

function start(keys) {
  const stop = new AbortController();
  const seen = { frames: [], problems: [], problem: null };
  const listener = {
    frame({ y, widthPx, fullRange }, exposedAtS, { name }) {
      seen.frames.push({
        level: y[0],
        firstRow: y.subarray(0, widthPx).join(),
        widthPx,
        fullRange,
        name,
        exposedAtS,
        ageS: monotonicS() - exposedAtS,
      });
      seen.problem = null;
    },
    problem: (problem) => seen.problems.push((seen.problem = problem)),
  };
  const ended = capture(cameraWith({ picture_px: [128, 64], ...keys }), listener, stop.signal);
  onTestFinished(() => (stop.abort(), ended));
  return Object.assign(seen, {
    says: (pattern) =>
      vi.waitFor(() => expect(seen.problems).toContainEqual(expect.stringMatching(pattern)), WAIT),
    async works() {
      const count = seen.frames.length + 4;
      await vi.waitFor(() => expect(seen.frames.length).toBeGreaterThan(count), WAIT);
      seen.problems.length = 0;
    },
  });
}

function setState(dir, state) {
  writeFileSync(join(dir, 'next'), `${state}\n`);
  renameSync(join(dir, 'next'), join(dir, 'state'));
}

describe('a Pi camera', () => {
  function piCamera(state) {
    const dir = standIn(
      'rpicam-vid',
      `read state <$DIR/state
      if [ "$1" = --list-cameras ]; then
        [ $state = absent ] && echo 'No cameras available!' && exit
        echo '0 : imx708 [4608x2592 10-bit RGGB] (/base/soc/i2c0mux/i2c@1/imx708@1a)'
        echo "    Modes: 'SRGGB10_CSI2P' : 1536x864 [120.13 fps - (768, 432)/3072x1728 crop]"
        echo '                             2304x1296 [56.03 fps - (0, 0)/4608x2592 crop]'
        exit
      fi
      [ $state = busy ] && echo 'ERROR: *** failed to acquire camera /base/imx708@1a ***' >&2 && exit 255
      echo "$*" >$DIR/args; echo $$ >$DIR/pid
      while [ "$1" != --metadata ]; do shift; done
      exec 3>"$2"
      read firstNs <$DIR/clock
      for n in $(seq 0 999); do
        read state <$DIR/state
        [ $state = frozen ] && cat $DIR/0 || cat $DIR/$((n % 4))
        printf 'ExposureTime=1994\\nSensorTimestamp=%s\\n\\n' $((firstNs + n)) >&3
        sleep 0.05
      done`,
    );
    NOISY.forEach((drawing, index) => writeFileSync(join(dir, String(index)), drawFrame(drawing)));
    writeFileSync(join(dir, 'clock'), '0\n');
    setState(dir, state);
    return dir;
  }

  withFifo('is found by auto, asked for its whole view, and stamped by its sensor', async () => {
    const dir = piCamera('live');
    const stampS = monotonicS();
    writeFileSync(join(dir, 'clock'), `${Math.round(stampS * 1e9)}\n`);
    const camera = start({ shutter_s: 0.002 });
    await camera.works();
    expect(camera.frames.at(-1)).toMatchObject({ name: 'Pi camera imx708', widthPx: 128, fullRange: true });
    // Every stamp is from before the start, and a frame that beats its own goes by the one before.
    expect(camera.frames.at(-1).ageS).toBeGreaterThan(0.12);
    const args = readFileSync(join(dir, 'args'), 'utf8');
    for (const wanted of [
      '-t 0',
      '--codec yuv420',
      '--flush',
      '--mode 2304:1296',
      '--shutter 2000',
      '--lens-position',
    ]) {
      expect(args).toContain(wanted);
    }
  });

  withFifo('recovers from being absent, busy, frozen and stalled', async () => {
    const dir = piCamera('absent');
    const camera = start({ source: 'pi' });
    await camera.says(/^No Pi camera is found: .*ribbon cable/);
    setState(dir, 'busy');
    await camera.says(/^The Pi camera is busy: close the other program/);
    setState(dir, 'live');
    await camera.works();

    setState(dir, 'frozen');
    await camera.says(/^The Pi camera gives a frozen picture/);
    expect(camera.frames.at(-1).firstRow).not.toBe(camera.frames.at(-2).firstRow);
    setState(dir, 'live');
    await camera.works();

    const pid = Number(readFileSync(join(dir, 'pid'), 'utf8'));
    process.kill(pid, 'SIGSTOP');
    await camera.says(/^The Pi camera has stalled/);
    await camera.works();
    expect(() => process.kill(pid, 0)).toThrow(/ESRCH/);
  });

  test('says when its program is missing, or its rows would be padded', async () => {
    piCamera('live');
    await start({ source: 'pi', picture_px: [320, 240] }).says(/cannot give a picture 320 pixels wide/);
    setPath(scratchDir());
    await start({ source: 'pi' }).says(/^rpicam-vid is not installed: run "sudo apt install/);
  });
});

testNeeding('ffmpeg')(
  'a webcam recovers from being busy and unplugged, at the size that its driver chose',
  async () => {
    // Only the device is replaced. The real ffmpeg gets every option after it, and frames with the kernel's kind of stamp.
    const dir = standIn(
      'ffmpeg',
      `read state <$DIR/state
    [ $state = busy ] && echo '[video4linux2,v4l2 @ 0x1] [error] ioctl(VIDIOC_S_FMT): Device or resource busy' >&2 && exit 1
    while [ "$1" != -i ]; do shift; done; shift 2
    stamp=$('${process.execPath}' -p '(Number(process.hrtime.bigint()) / 1e9).toFixed(6)'); echo $stamp >>$DIR/stamps
    for n in $(seq 20); do head -c 38400 /dev/urandom; sleep 0.04; done |
      '${findProgram('ffmpeg')}' -loglevel level+info -probesize 32 -copyts -itsoffset $stamp \\
        -f rawvideo -pixel_format yuyv422 -video_size 160x120 -framerate 1000 -i - "$@"
    echo '[video4linux2,v4l2 @ 0x1] [error] ioctl(VIDIOC_DQBUF): No such device' >&2`,
    );
    setState(dir, 'busy');
    const camera = start({ source: '/dev/null' });
    await camera.says(/^The webcam \/dev\/null is busy/);
    setState(dir, 'free');
    await camera.works();
    const stampS = parseFloat(readFileSync(join(dir, 'stamps'), 'utf8'));
    expect(camera.frames.at(-1)).toMatchObject({
      widthPx: 160,
      fullRange: false,
      exposedAtS: expect.closeTo(stampS, 1),
    });
    await camera.says(/has been unplugged: check its cable/);
    await camera.works();
  },
);

describe('a pipe', () => {
  withFifo('may show a drawn scene that stands still, but a noisy one that repeats is frozen', async () => {
    const path = makePipe();
    const camera = start({ source: path, delay_s: 0.2 });
    const writer = await writerTo(path);
    writer.write(y4mHeader(SMALL));
    const drawn = (index) =>
      y4mFrame({ ...SMALL, markers: [{ id: 1, xPx: 30 + Math.min(index, 8), yPx: 32, sizePx: 24 }] });
    await feedUntil(writer, drawn, () => camera.frames.length > 25);
    expect(camera.problems.join()).not.toMatch(/frozen/);
    expect(Math.min(...camera.frames.map(({ ageS }) => ageS))).toBeGreaterThanOrEqual(0.2);

    await feedUntil(writer, noisyFrame, () => camera.frames.length > 40);
    await feedUntil(
      writer,
      () => noisyFrame(0),
      () => /frozen picture/.test(camera.problem),
    );
    await feedUntil(writer, noisyFrame, () => camera.problem === null);
  });

  withFifo('gives only the newest of a backlog, and outlives a stall and each bad writer', async () => {
    const path = makePipe();
    const camera = start({ source: path });
    const first = await writerTo(path);
    const flat = (level) => Buffer.concat([Buffer.from('FRAME\n'), Buffer.alloc(1.5 * 128 * 64, level)]);
    first.write(Buffer.concat([y4mHeader(SMALL), ...Array.from({ length: 30 }, (_, level) => flat(level))]));
    await camera.says(/has stalled, and sends no frames: check the program that writes to it/);
    expect(camera.frames.map(({ level }) => level)).toEqual([29]);

    first.end(flat(50).subarray(0, 999));
    await camera.says(/^The program that wrote to .* has ended/);
    (await writerTo(path)).end(`YUV4MPEG2 W2560 H1440\nFRAME\n`);
    await camera.says(/too large \(2560x1440 pixels; the limit is 1920x1080\)/);
    const last = await writerTo(path);
    last.write(y4mHeader());
    await feedUntil(
      last,
      () => y4mFrame({}),
      () => camera.problem === null,
    );
    expect(camera.frames.at(-1)).toMatchObject({ widthPx: 320, level: 128 });
    expect(camera.frames.map(({ level }) => level)).not.toContain(50);

    rmSync(path);
    await camera.says(/has been removed/);
  });
});

test('a clip of a still scene plays over and over, and one that is cut short waits to be replaced', async () => {
  const clip = y4mClip([SMALL, SMALL]);
  const path = scratchFile('still.y4m', clip.subarray(0, -5));
  const camera = start({ source: path });
  await camera.says(/cut short in frame 2/);
  writeFileSync(path, clip);
  await vi.waitFor(() => expect(camera.frames.length).toBeGreaterThan(20), WAIT);
  expect(camera.problems.join()).not.toMatch(/frozen/);
});
