import { InvalidArgumentError } from 'commander';

/** A parser for a flag's value. The usual limit is the largest seed. */
export const wholeNumber =
  (min: number, max = 2 ** 31 - 1) =>
  (text: string): number => {
    if (/^\d+$/.test(text) && Number(text) >= min && Number(text) <= max) return Number(text);
    throw new InvalidArgumentError(`Give a whole number from ${min} to ${max}.`);
  };
