import type { Random } from '../../sim/random.js';
import { createMarkerFinder, type Frame, TAG_COUNT } from '../../vision/index.js';
import type { BenchRow } from '../bench/report.js';
import { addLookalikes, background } from './backgrounds.js';
import { askOracle } from './oracle.js';
import { FULL_SIZE, lensFor } from './trials.js';

const VIEWS_OF_A_SCENE = 25;
const LOOKALIKES = 12;

/** The scene as it looks after the camera has turned, moved nearer and changed its exposure. */
function viewOf(scene: Frame, random: Random): Frame {
  const { widthPx, heightPx, y } = scene;
  const [angleRad, zoom] = [random.between(0, 7), random.between(0.5, 1.1)];
  const [cos, sin] = [zoom * Math.cos(angleRad), zoom * Math.sin(angleRad)];
  const [centreX, centreY] = [widthPx * random.between(4, 5), heightPx * random.between(4, 5)];
  const [gain, noise] = [random.between(0.3, 1.5), random.between(0, 4.5) ** 2];
  const view = new Uint8ClampedArray(y.length);
  for (let row = 0, at = 0; row < heightPx; row++) {
    for (let column = 0; column < widthPx; column++) {
      const fromX = ((centreX + column * cos - row * sin) | 0) % widthPx;
      const fromY = ((centreY + column * sin + row * cos) | 0) % heightPx;
      view[at++] = gain * (y[fromY * widthPx + fromX] ?? 0) + noise * (random.next() - 0.5);
    }
  }
  return { ...scene, y: new Uint8Array(view.buffer) };
}

/** Every frame is searched for one id, as on a craft, and also for every tag, as the `camera` command does. */
export function falseTagRow(count: number, random: Random, photographs: readonly Frame[]): BenchRow {
  let [searching, everywhere, theirs] = [0, 0, 0];
  for (let done = 0; done < count; done += VIEWS_OF_A_SCENE) {
    const canvas = background(FULL_SIZE, random, photographs);
    addLookalikes(canvas, random, LOOKALIKES);
    const scene = canvas.expose(random, { blurPx: random.between(0.5, 1.5) });
    const frames = Array.from({ length: Math.min(VIEWS_OF_A_SCENE, count - done) }, () =>
      viewOf(scene, random),
    );
    const markers = [{ id: Math.floor(random.next() * TAG_COUNT), sizeM: 1 }];
    const settings = { marker: 'tag', lens: lensFor(FULL_SIZE), markers } as const;
    const [search, every] = [
      createMarkerFinder(settings),
      createMarkerFinder({ ...settings, everyTag: true }),
    ];
    for (const frame of frames) {
      searching += search.find(frame).length;
      everywhere += every.find(frame).length;
    }
    for (const { tags } of askOracle(frames, 'defaults')) theirs += tags.length;
  }
  return {
    what: `False tags in ${count} frames`,
    baseline: `${theirs}`,
    ours: `${searching} searching, ${everywhere} of any id at full size`,
    target: { text: 'none', met: searching + everywhere === 0 },
  };
}
