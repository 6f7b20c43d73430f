import type { Term } from '../config.js';
import { TURN_RAD } from '../math/scalar.js';
import type { Vec2 } from '../math/vector.js';
import type { Derivatives, Piece, TimedPath } from './parametric.js';

export interface CyclicLaw {
  readonly x: readonly Term[];
  readonly y: readonly Term[];
  readonly offset: Vec2;
  readonly speedModifier: number;
}

// Eight pieces to the quickest wave leave one bend at most in each.
const PIECES_PER_WAVE = 8;
const MAX_WAVES = 2500;
const MAX_DECIMALS = 6;

/** A sum of sines and cosines on each axis. `period` is the shortest time after which it repeats. */
export function cyclicPath(law: CyclicLaw): TimedPath {
  checkLaw(law);
  return {
    period: periodOf(law),
    at(t) {
      const { position, first } = derivativesAt(law, t);
      return { position, velocity: first };
    },
  };
}

/** One lap of the path, cut up for measuring. */
export function cyclicPieces(law: CyclicLaw): Piece[] {
  const { period } = cyclicPath(law);
  const quickest = Math.max(...movingTerms(law).map((term) => Math.abs(frequencyOf(term, law))));
  const waves = Math.round((period * quickest) / TURN_RAD);
  if (waves > MAX_WAVES) {
    throw new RangeError(
      `The path closes only after ${waves} waves, and the limit is ${MAX_WAVES}. Use simpler fractions, such as 2/3.`,
    );
  }
  const count = waves * PIECES_PER_WAVE;
  const at = (t: number) => derivativesAt(law, t);
  return Array.from({ length: count }, (_, i) => ({
    from: (period * i) / count,
    to: (period * (i + 1)) / count,
    at,
  }));
}

const frequencyOf = (term: Term, law: CyclicLaw): number =>
  (term.numerator / term.denominator) * law.speedModifier;

const movingTerms = (law: CyclicLaw): Term[] =>
  [...law.x, ...law.y].filter((term) => term.numerator !== 0 && term.amplitude !== 0);

function derivativesAt(law: CyclicLaw, t: number): Derivatives {
  const x = sumTerms(law.x, law, t);
  const y = sumTerms(law.y, law, t);
  return {
    position: { x: law.offset.x + x.value, y: law.offset.y + y.value },
    first: { x: x.first, y: y.first },
    second: { x: x.second, y: y.second },
  };
}

function sumTerms(terms: readonly Term[], law: CyclicLaw, t: number) {
  let value = 0;
  let first = 0;
  let second = 0;
  for (const term of terms) {
    const frequency = frequencyOf(term, law);
    const angle = frequency * t + term.phase;
    const sin = term.amplitude * Math.sin(angle);
    const cos = term.amplitude * Math.cos(angle);
    const height = term.wave === 'sin' ? sin : cos;
    value += height;
    first += frequency * (term.wave === 'sin' ? cos : -sin);
    second -= frequency * frequency * height;
  }
  return { value, first, second };
}

const gcd = (a: number, b: number): number => (b === 0 ? a : gcd(b, a % b));

function periodOf(law: CyclicLaw): number {
  let numerators = 0;
  let denominators = 1;
  for (const term of movingTerms(law)) {
    const [numerator, denominator] = lowestTerms(term);
    numerators = gcd(numerators, numerator);
    denominators *= denominator / gcd(denominators, denominator);
  }
  return (TURN_RAD * denominators) / numerators / Math.abs(law.speedModifier);
}

/** Decimals are fractions too: 1.5 over 2 is 3 over 4. */
function lowestTerms({ numerator, denominator }: Term): [number, number] {
  const isWhole = (value: number) => Math.abs(value - Math.round(value)) < 1e-12 * value;
  for (let decimals = 0; decimals <= MAX_DECIMALS; decimals++) {
    const top = Math.abs(numerator) * 10 ** decimals;
    const bottom = Math.abs(denominator) * 10 ** decimals;
    if (!isWhole(top) || !isWhole(bottom)) continue;
    const common = gcd(Math.round(top), Math.round(bottom));
    return [Math.round(top) / common, Math.round(bottom) / common];
  }
  throw new RangeError(
    `A term's fraction is ${numerator}/${denominator}, so the path would not close. Use whole numbers.`,
  );
}

function checkLaw(law: CyclicLaw): void {
  if (!Number.isFinite(law.speedModifier) || law.speedModifier === 0) {
    throw new RangeError(
      `speedModifier is ${law.speedModifier}, but must be a number other than zero. Try 1.`,
    );
  }
  if (!Number.isFinite(law.offset.x + law.offset.y)) {
    throw new RangeError('The offset of the path needs a finite x and y. Use 0 for none.');
  }
  for (const axis of ['x', 'y'] as const) {
    law[axis].forEach((term, i) => {
      const name = `Term ${i + 1} of ${axis}`;
      if (!['sin', 'cos'].includes(term.wave))
        throw new RangeError(`${name} needs a wave of "sin" or "cos".`);
      for (const key of ['amplitude', 'numerator', 'denominator', 'phase'] as const) {
        if (!Number.isFinite(term[key])) throw new RangeError(`${name} needs a finite number as its ${key}.`);
      }
      if (term.denominator === 0) throw new RangeError(`${name} has a denominator of zero. Try 1.`);
    });
  }
  if (movingTerms(law).length === 0) {
    throw new RangeError('The path never moves. Give a term an amplitude and a numerator other than zero.');
  }
}
