// The camera's real process, behind the sensors that the controller reads.
import { NEVER } from 'rxjs';
import { expect, onTestFinished, test, vi } from 'vitest';
import { y4mClip, y4mFrame, y4mHeader } from '../../src/benchmarks/clips.js';
import { cameraProcessOf } from '../../src/benchmarks/processes.js';
import { startSensors } from '../../src/hardware/devices/sensors.js';
import { nodeHost } from '../../src/hardware/node/host.js';
import { doctor } from '../../src/setup/doctor/doctor.js';
import { testNeeding } from '../support/programs.js';
import { rigWith } from '../support/rigs.js';
import { feedUntil, FOCAL_PX, makePipe, scratchFile, WAIT, writerTo } from './support.js';

function start(changes) {
  const host = nodeHost();
  const sensors = startSensors(rigWith({ 'imu.type': 'none', ...changes }).hardware, { host, bus$: NEVER });
  onTestFinished(async () => {
    sensors.close();
    await vi.waitFor(() => expect(cameraProcessOf(process.pid)).toBeUndefined(), WAIT);
  });
  return { host, sensors };
}

testNeeding('mkfifo')(
  "a killed process leaves the pipe's writer alive, and its successor knows the ball's colour",
  async () => {
    const path = makePipe();
    const { host, sensors } = start({
      tracker: { type: 'camera', source: path, marker: 'ball', ball_colour: 'green', delay_s: 0.1 },
      home: { marker_id: 9 },
    });
    const frame = y4mFrame({
      markers: [
        { xPx: 160, yPx: 120, sizePx: 60 },
        { id: 9, xPx: 50, yPx: 50, sizePx: 40 },
      ],
    });
    const writer = await writerTo(path);
    writer.write(y4mHeader());
    let sample;
    const sees = (ids) =>
      feedUntil(
        writer,
        () => frame,
        () => {
          [sample] = sensors.drain().camera.samples;
          return sample?.sightings.map(({ id }) => id).join() === ids;
        },
      );
    await sees('9');
    expect(host.clock.nowS() - sample.capturedAtS).toSatisfy((ageS) => ageS >= 0.1 && ageS < 1);

    const [taught, previews] = [[], []];
    sensors.view.preview((preview) => previews.push(preview));
    sensors.view.teach(0.5, 0.5, (result) => taught.push(result));
    await sees('1,9');
    expect(taught).toEqual([{ colour: expect.stringMatching(/^#[0-9a-f]{6}$/) }]);
    expect(sample.sightings[0].rangeM).toBeCloseTo((0.25 * FOCAL_PX) / 60, 1);

    process.kill(cameraProcessOf(process.pid), 'SIGKILL');
    await feedUntil(
      writer,
      () => frame,
      () => /^The camera's process ended/.test(sensors.drain().camera.problem),
    );
    previews.length = 0;
    await sees('1,9');
    await feedUntil(
      writer,
      () => frame,
      () => previews.length > 0,
    );
    expect(previews[0]).toMatchObject({ widthPx: 320, markers: [{ id: 1 }, { id: 9 }] });
    expect(writer.destroyed).toBe(false);
  },
);

testNeeding('mkfifo')(
  'an overhead camera gives fixes, and says when it has lost the tag or sees two',
  async () => {
    const path = makePipe();
    const position = { type: 'camera', source: path, marker_id: 3, marker_size_m: 0.1 };
    const { sensors } = start({ 'tracker.type': 'none', position });
    const writer = await writerTo(path);
    writer.write(y4mHeader());
    let input;
    const show = (markers, holds) => {
      const frame = y4mFrame({ markers });
      return feedUntil(
        writer,
        () => frame,
        () => holds((input = sensors.drain().position)),
      );
    };
    const tag = { id: 3, xPx: 210, yPx: 70, sizePx: 50, turnRad: -Math.PI / 2 };
    await show([tag], ({ samples }) => samples.length > 0);
    const tenth = expect.closeTo(0.1, 2);
    expect(input).toMatchObject({
      problem: null,
      samples: [{ kind: 'metres', positionM: { x: tenth, y: tenth }, headingRad: expect.closeTo(0, 1) }],
    });
    await show([{ ...tag, id: 4 }], ({ problem }) => /does not see tag 3/.test(problem));
    await show([tag, { ...tag, xPx: 80 }], ({ problem }) => /more than one tag 3/.test(problem));
  },
);

test('doctor names a camera that is missing, and warns of a recording', async () => {
  const source = scratchFile('clip.y4m', y4mClip([{ markers: [{ id: 1, xPx: 160, yPx: 120, sizePx: 46 }] }]));
  const rig = rigWith({
    'board.port': `${source}.no-board`,
    tracker: { type: 'camera', source },
    position: { type: 'camera', source: '/dev/video999', marker_size_m: 0.1 },
  });
  const { checks } = await doctor(rig, nodeHost());
  expect(Object.fromEntries(checks.map((check) => [check.name, check]))).toMatchObject({
    camera: {
      verdict: 'warning',
      detail: expect.stringMatching(/^Recording at .*, \d+ Hz; tag 1 is 1\.5 m away/),
    },
    position: {
      verdict: 'fail',
      detail: 'There is no camera at /dev/video999.',
      fix: "Plug it in, or correct the camera's source setting.",
    },
  });
  await vi.waitFor(() => expect(cameraProcessOf(process.pid)).toBeUndefined(), WAIT);
});
