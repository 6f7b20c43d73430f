import type { InputDevice } from './phrases.js';

// An operator's name is for programs, which find it in the telemetry. These are the project's own operators.

const KNOWN = new Map<string | null, { readonly title: string; readonly device?: InputDevice }>([
  ['gamepad', { title: 'the gamepad', device: 'gamepad' }],
  ['real gamepad', { title: 'the gamepad', device: 'gamepad' }],
  ['radio', { title: 'the radio', device: 'radio' }],
  ['keyboard', { title: "the terminal's keyboard", device: 'terminal' }],
  ['scenario', { title: 'the demonstration' }],
]);

export const isPage = (name: string): boolean => /^browser \d+$/.test(name);

/** What an operator is called in the middle of a sentence. */
export const titleOf = (name: string): string =>
  isPage(name) ? 'a cockpit page' : (KNOWN.get(name)?.title ?? `the ${name}`);

/** Null for a program, and for a page, which alone knows what its user holds. */
export const deviceOf = (name: string | null): InputDevice | null => KNOWN.get(name)?.device ?? null;
