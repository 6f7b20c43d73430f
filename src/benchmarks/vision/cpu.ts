// Process CPU time for a frame, in rounds that alternate with libapriltag on the same frames.
import { mean } from '../../control/math/statistics.js';
import type { Random } from '../../sim/random.js';
import { createMarkerFinder, type Frame, type MarkerFinder } from '../../vision/index.js';
import { type BenchRow, percentile } from '../bench/report.js';
import { background } from './backgrounds.js';
import { lightOf } from './canvas.js';
import { drawBall, drawTag, placeAt, sheetAt } from './markers.js';
import { askOracle } from './oracle.js';
import { AFLOAT, ballFinderFor, FULL_SIZE, lensFor, OPTICS, SIZE_M } from './trials.js';

const SCENES = 24;
const FRAMES_OF_A_SCENE = 5;
const WARM_UP_ROUNDS = 8;
const ROUNDS = 9;
const ID = 7;
const COLOUR = '#20b040';

/** A tag and a ball, both 92 px across, that drift over changing backgrounds and come back to where they began. */
function drawClip(random: Random, photographs: readonly Frame[]): Frame[] {
  const rangeM = (SIZE_M * OPTICS.focalPx) / 92;
  return Array.from({ length: SCENES }, (_, index) => {
    const canvas = background(FULL_SIZE, random, photographs);
    const phaseRad = (2 * Math.PI * index) / SCENES;
    const place = (xPx: number) =>
      placeAt(
        canvas,
        OPTICS,
        { xPx: xPx + 40 * Math.cos(phaseRad), yPx: 240 + 20 * Math.sin(phaseRad) },
        rangeM,
      );
    drawTag(canvas, OPTICS, sheetAt(place(220), { rollRad: 0.3 * Math.sin(phaseRad) }), {
      id: ID,
      sizeM: SIZE_M,
    });
    drawBall(canvas, OPTICS, place(420), SIZE_M, { ...AFLOAT, colour: lightOf(COLOUR) });
    return canvas.expose(random);
  });
}

function timeFinder(finder: MarkerFinder, frames: readonly Frame[]) {
  let found = 0;
  const before = process.cpuUsage();
  for (const frame of frames) found += finder.find(frame).length;
  const { user, system } = process.cpuUsage(before);
  return { cpuMs: (user + system) / 1000 / frames.length, foundShare: found / frames.length };
}

export function cpuRows(random: Random, photographs: readonly Frame[]): BenchRow[] {
  const clip = drawClip(random, photographs);
  const frames = Array.from({ length: FRAMES_OF_A_SCENE }, () => clip).flat();
  const lens = lensFor(FULL_SIZE);
  const tagFinder = (id: number, everyTag = false) =>
    createMarkerFinder({ marker: 'tag', lens, markers: [{ id, sizeM: SIZE_M }], everyTag });
  const jobs = [
    // It wants an id that is not there, so it reads the tag that is, and goes on to do all that a search can.
    { what: 'searching', limit: 0.6, finder: tagFinder(ID + 1), finds: 0 },
    { what: 'tracking a tag', limit: 0.2, finder: tagFinder(ID), finds: 1 },
    { what: 'finding a ball', limit: 0.25, finder: ballFinderFor({ lens, colour: COLOUR }), finds: 1 },
    { what: 'finding every tag at full size', limit: null, finder: tagFinder(ID, true), finds: 1 },
  ];
  for (let round = 0; round < WARM_UP_ROUNDS; round++)
    for (const { finder } of jobs) timeFinder(finder, frames);
  const rounds = Array.from({ length: ROUNDS }, () => ({
    baselineMs: mean(askOracle(frames, 'defaults').map(({ cpuMs }) => cpuMs)),
    times: jobs.map(({ finder }) => timeFinder(finder, frames)),
  }));
  const median = (read: (round: (typeof rounds)[number]) => number) => percentile(rounds.map(read), 0.5);
  return jobs.map(({ what, limit, finds }, job) => {
    const ratio = median(({ baselineMs, times }) => (times[job]?.cpuMs ?? NaN) / baselineMs);
    // Speed counts only if the job was done.
    const worked = Math.abs(median(({ times }) => times[job]?.foundShare ?? NaN) - finds) < 0.1;
    return {
      what: `CPU for a frame, ${what}`,
      baseline: `${median(({ baselineMs }) => baselineMs).toFixed(2)} ms`,
      ours: `${median(({ times }) => times[job]?.cpuMs ?? NaN).toFixed(2)} ms, ${ratio.toFixed(2)} times${worked ? '' : ', but it missed the marker'}`,
      target: limit === null ? null : { text: `${limit} times`, met: worked && ratio <= limit },
    };
  });
}
