// How often a drawn marker is found, and how well it is ranged.
import type { Random } from '../../sim/random.js';
import type { Frame } from '../../vision/index.js';
import { type BenchRow, percentile } from '../bench/report.js';
import { askOracle } from './oracle.js';
import { AFLOAT, ballFinderFor, ballTrial, findTag, FULL_SIZE, type TagCase, tagTrial } from './trials.js';

export interface Draws {
  readonly random: Random;
  readonly trials: number;
  /** For backgrounds. */
  readonly photographs: readonly Frame[];
}

const percent = (share: number, digits = 1): string => `${(100 * share).toFixed(digits)}%`;

const FINDS: readonly (readonly [string, 'search' | 'track', TagCase, number | null])[] = [
  ['Searching, 20 px', 'search', { sidePx: 20 }, 0.99],
  ['Searching, 20 px, blurred after gamma', 'search', { sidePx: 20, blurLevels: true }, 0.99],
  ['Searching, 32 px', 'search', { sidePx: 32 }, 0.99],
  ['Tracking, 16 px', 'track', { sidePx: 16 }, 0.98],
  ['Tracking, 32 px, tilted 60 degrees', 'track', { sidePx: 32, tiltDeg: 60 }, 0.98],
  ['Tracking, 32 px, smeared 5 px', 'track', { sidePx: 32, smearPx: 5 }, 0.98],
  ['Tracking, 46 px, half in shadow', 'track', { sidePx: 46, shadow: 0.17 }, null],
  ['Tracking, 32 px, in a tenth of the light round it', 'track', { sidePx: 32, dim: 0.1 }, null],
];

export function* findRows({ random, trials, photographs }: Draws): Generator<BenchRow> {
  for (const [what, how, tag, least] of FINDS) {
    const draws = random.fork(what);
    // A search has the whole frame's clutter to get past.
    const size = how === 'search' ? FULL_SIZE : undefined;
    let found = 0;
    const drawn = Array.from({ length: trials }, () => {
      const trial = tagTrial(tag, draws, photographs, size);
      if (findTag(trial, how)) found++;
      return { id: trial.id, frame: trial.frame };
    });
    const theirs = askOracle(
      drawn.map(({ frame }) => frame),
      how === 'search' ? 'defaults' : 'full size',
    ).filter(({ tags }, index) => tags.some(({ id }) => id === drawn[index]?.id)).length;
    yield {
      what: `${what}: found, of ${trials}`,
      baseline: percent(theirs / trials),
      ours: percent(found / trials),
      target: least === null ? null : { text: percent(least, 0), met: found / trials >= least },
    };
  }
}

export function* rangeRows({ random, trials, photographs }: Draws): Generator<BenchRow> {
  const row = (what: string, limit: number, measure: (draws: Random) => number | undefined): BenchRow => {
    const draws = random.fork(what);
    // A marker that is not found counts as the worst error.
    const errors = Array.from({ length: trials }, () => Math.abs((measure(draws) ?? Infinity) - 1));
    const [worst, missed] = [percentile(errors, 0.95), errors.filter((error) => error === Infinity).length];
    return {
      what: `Range error, p95 of ${trials}: ${what}`,
      baseline: '',
      ours: percent(worst, 2) + (missed > 0 ? `, ${missed} not found` : ''),
      target: { text: percent(limit), met: worst <= limit },
    };
  };
  for (const [sidePx, limit] of [
    [92, 0.015],
    [24, 0.04],
  ] as const) {
    yield row(`tag, ${sidePx} px`, limit, (draws) => {
      const trial = tagTrial(
        { sidePx, tiltDeg: draws.between(0, 45), gain: draws.between(0.5, 3) },
        draws,
        photographs,
      );
      return (findTag(trial, 'track')?.rangeM ?? Infinity) / trial.rangeM;
    });
  }
  for (const [diameterPx, limit] of [
    [92, 0.02],
    [28, 0.06],
  ] as const) {
    yield row(`ball, ${diameterPx} px`, limit, (draws) => {
      const trial = ballTrial(diameterPx, AFLOAT, draws);
      return (ballFinderFor(trial).find(trial.frame)[0]?.rangeM ?? Infinity) / trial.rangeM;
    });
  }
}
