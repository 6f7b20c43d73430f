import { expect, test } from 'vitest';
import { setKeys } from '../../src/config/edit.js';
import { loadRig, parseRig } from '../../src/config/rig.js';
import { rigWith } from '../support/rigs.js';

const tracker = (keys) => ({ tracker: { type: 'camera', ...keys } });
const textWith = (changes) => setKeys(loadRig('boat').text, changes);

test('the type alone gives a camera that follows a tag', () => {
  expect(rigWith(tracker({})).hardware.tracker.connection).toMatchObject({
    kind: 'camera',
    camera: { source: 'auto', widthPx: 640, heightPx: 480, marker: 'tag', markers: [{ id: 1, sizeM: 0.25 }] },
  });
});

test("a source is found from the rig file's folder, and the picture's shape gives the view's height", () => {
  const keys = { source: 'clips/a.y4m', picture_px: [640, 360], horizontal_fov_deg: 90 };
  const { hardware, control } = parseRig(textWith(tracker(keys)), '/rigs/boat.toml');
  expect(hardware.tracker.connection.camera.source).toBe('/rigs/clips/a.y4m');
  expect(Math.tan(control.camera.verticalFovRad / 2)).toBeCloseTo(9 / 16);
});

test.each(['red', 'orange', 'yellow', 'Green', 'blue', 'magenta', '#20C040'])(
  'a ball may be %s',
  (colour) => {
    const { camera } = rigWith(tracker({ marker: 'ball', ball_colour: colour })).hardware.tracker.connection;
    expect(camera.ballColour).toMatch(/^#[0-9a-f]{6}$/);
  },
);

test.each([
  [tracker({ ball_colour: '#e0ac69' }), /ball_colour.*skin/s],
  [tracker({ ball_colour: 'constructor' }), /ball_colour.*"magenta", or a colour such as/s],
  [tracker({ port: '/dev/video0' }), /tracker\.port.*name the camera with the source setting/s],
  [tracker({ picture_px: [4000, 3000] }), /picture_px/],
  [{ ...tracker({}), 'follow.marker_id': 587 }, /follow\.marker_id.*0 to 586/s],
  [{ position: { type: 'camera' } }, /position\.marker_size_m.*is missing/s],
  [{ position: { type: 'nmea' } }, /position\.port.*is missing/s],
  [{ ...tracker({}), position: { type: 'camera', marker_size_m: 0.1 } }, /position\.source.*of its own/s],
])('%j is refused', (changes, message) => {
  expect(() => rigWith(changes)).toThrow(message);
});

test("a program's own driver named camera keeps its port, and its logs open", () => {
  const text = textWith(tracker({ port: '/dev/ttyS1' }));
  expect(parseRig(text, null, { driverTypes: ['camera'] }).hardware.tracker.connection.kind).toBe('serial');
  expect(parseRig(text, null, { driverTypes: 'any' }).control.camera).not.toBeNull();
});
