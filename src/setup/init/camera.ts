// The questions about a Pi camera or a webcam, and their lines of the rig file.
import type { Person } from '../person.js';
import { TAG_ON_A4_M } from '../marker/paper.js';
import { setting } from './setting.js';

export interface CameraLines {
  readonly tracker: readonly string[];
  readonly follow: readonly string[];
}

const MARKERS = {
  tag: 'printed by `twinhelm marker`; more reliable than a ball',
  ball: 'strongly coloured; it looks the same from every side',
};
const COLOURS = {
  magenta: 'the colour least likely to be confused outdoors',
  green: 'avoid it among green plants',
  blue: 'avoid it against a blue sky',
  yellow: 'avoid it near yellow buoys',
  orange: 'it must be vivid, because skin has a similar hue',
  red: 'it must be vivid',
};
const MARKER_ID = 1;

/** `ballM` is the size of ball that suits this kind of craft. */
export async function askCamera(person: Person, ballM: number): Promise<CameraLines> {
  const source = await person.text({
    flag: '--camera-source',
    text: 'Where is the camera? (auto, pi, or a device such as /dev/video0)',
    usual: 'auto',
    optional: true,
  });
  const marker = await person.choose(
    { flag: '--marker', text: 'What will it follow?', usual: 'tag', optional: true },
    MARKERS,
  );
  const isTag = marker === 'tag';
  const colour = isTag
    ? null
    : await person.choose(
        { flag: '--ball-colour', text: 'What colour is the ball?', usual: 'magenta', optional: true },
        COLOURS,
      );
  const size = isTag ? "the side of the tag's black square" : "the ball's diameter";
  const sizeM = await person.number(
    {
      flag: '--marker-size-m',
      text: `What is ${size}, in metres?`,
      usual: isTag ? Math.min(ballM, TAG_ON_A4_M) : ballM,
      optional: true,
    },
    0.02,
    1,
  );
  const print = `twinhelm marker --id ${MARKER_ID} --size-m ${sizeM} --out tag.pdf`;
  if (isTag) person.say(`Print the tag with: ${print}`);
  return {
    tracker: [
      setting(
        'source',
        source,
        'auto, pi, a device such as /dev/video0, a clip or a pipe; try it with `twinhelm camera`',
      ),
      setting('marker', marker, 'tag or ball'),
      ...(colour === null
        ? []
        : [
            setting(
              'ball_colour',
              colour,
              'or "#rrggbb"; tap the ball in the cockpit\'s video to pick its colour',
            ),
          ]),
    ],
    follow: [
      setting(
        'marker_id',
        MARKER_ID,
        isTag ? `the tag that \`${print}\` prints` : 'the id that you give the ball',
      ),
      setting('marker_size_m', sizeM, size),
    ],
  };
}
