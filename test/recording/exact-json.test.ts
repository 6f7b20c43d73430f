import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseExact, stringifyExact } from '../../src/recording/exact-json.js';

test('every number comes back as it went in, from text that is plain JSON', () => {
  const number = fc.oneof(fc.double(), fc.constantFrom(-0, NaN, Infinity, -Infinity));
  const value = fc.record(
    { number, list: fc.array(fc.oneof(number, fc.constant(null))), text: fc.string() },
    { noNullPrototype: true },
  );
  fc.assert(
    fc.property(value, (before) => {
      const text = stringifyExact(before);
      expect(() => JSON.parse(text)).not.toThrow();
      expect(parseExact(text)).toStrictEqual(before);
    }),
    { seed: 1, numRuns: 300 },
  );
});
