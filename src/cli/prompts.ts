import { listOf, matchName } from '../config/names.js';
import { UserError } from '../errors.js';
import type { Person, Question } from '../setup/person.js';

const CTRL_C = 0x03;

/** A decimal comma is taken too: no answer is large enough to have its thousands marked. */
const toNumber = (text: string): number => (text.trim() === '' ? NaN : Number(text.replace(',', '.')));

function listenForKeys(pressed: () => void): () => void {
  const { stdin } = process;
  if (!stdin.isTTY) return () => undefined;
  // In raw mode Ctrl-C is a key like any other, so it is turned back into its signal.
  const onData = (bytes: Buffer | string): void => {
    pressed();
    if (Buffer.from(bytes).includes(CTRL_C)) process.kill(process.pid, 'SIGINT');
  };
  stdin.setRawMode(true).on('data', onData).resume();
  return () => void stdin.setRawMode(false).off('data', onData).pause();
}

/** Answers each question from its flag, or else from `--yes`, or else at the terminal. */
export function personAtTerminal(flags: object, signal?: AbortSignal): Person {
  const flagged = (flag: string): unknown =>
    Reflect.get(
      flags,
      flag.slice(2).replace(/-(.)/g, (_, letter: string) => letter.toUpperCase()),
    );
  const streams = () => ({ input: process.stdin, output: process.stderr, signal });

  async function ask<Answer>(
    { flag, text, usual, optional }: Question<Answer>,
    read: (given: unknown) => Answer,
    prompt: (clack: typeof import('@clack/prompts')) => Promise<unknown>,
  ): Promise<Answer> {
    if (flagged(flag) !== undefined) return read(flagged(flag));
    const hasTerminal = process.stdin.isTTY && process.stderr.isTTY;
    if (usual !== undefined && (flagged('--yes') || (optional && !hasTerminal))) return usual;
    if (!hasTerminal) {
      const orYes = usual === undefined || flag === '--yes' ? '' : `, or take "${String(usual)}" with --yes`;
      throw new UserError(
        `There is no terminal in which to ask "${text}" Give the answer with ${flag}${orYes}.`,
      );
    }
    const answer = await prompt(await import('@clack/prompts'));
    if (typeof answer === 'symbol') throw new UserError('Stopped at your request.', 1);
    return read(answer);
  }

  return {
    say: (text) => console.error(text),
    onKey: listenForKeys,

    confirm: (question) =>
      ask(question, Boolean, ({ confirm }) =>
        confirm({ ...streams(), message: question.text, initialValue: question.usual ?? false }),
      ),

    choose<Name extends string>(question: Question<Name>, hints: Readonly<Record<Name, string>>) {
      const names = Object.keys(hints) as Name[];
      const read = (given: unknown): Name => {
        const name = matchName(String(given), names);
        if (name) return name;
        const problem = `${question.flag} is "${String(given)}", but must be ${listOf(names)}.`;
        throw new UserError(question.advice ? `${problem} ${question.advice}` : problem);
      };
      const options = Object.entries<string>(hints).map(([value, hint]) => ({ value, hint }));
      return ask(question, read, ({ select }) =>
        select<string>({ ...streams(), message: question.text, options, initialValue: question.usual }),
      );
    },

    number(question, min, max) {
      const fits = (given: unknown) => toNumber(String(given)) >= min && toNumber(String(given)) <= max;
      const read = (given: unknown): number => {
        if (fits(given)) return toNumber(String(given));
        throw new UserError(`${question.flag} is ${String(given)}, but must be from ${min} to ${max}.`);
      };
      const usual = question.usual?.toString();
      const validate = (typed?: string) =>
        fits(typed === undefined || typed === '' ? usual : typed)
          ? undefined
          : `Give a number from ${min} to ${max}.`;
      return ask(question, read, ({ text }) =>
        text({ ...streams(), message: question.text, placeholder: usual, defaultValue: usual, validate }),
      );
    },

    text: (question) =>
      ask(question, String, ({ text }) =>
        text({
          ...streams(),
          message: question.text,
          placeholder: question.usual,
          defaultValue: question.usual,
        }),
      ),
  };
}
